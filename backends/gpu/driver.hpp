// What the engine asks of a device. The enabled back end defines these functions, which any thread may call.
//
// Those that take a Call fail with its name and label.
#pragma once

#include <cstddef>
#include <string>

#include <heddle/backends/gpu/kernel.hpp>
#include <heddle/backends/gpu/memory_space.hpp>
#include <heddle/base/call.hpp>
#include <heddle/space/settings.hpp>

namespace heddle::detail::gpu::driver {

struct Properties {
  std::string description;  ///< Names the space and the device.
  std::string unavailable;  ///< Why there is no device; empty if there is one. Nothing more is asked of it then.
  int device = -1, devices = 0;
  unsigned multiprocessors = 0, threads_per_multiprocessor = 0;
  unsigned block_threads = 0, grid_blocks = 0;  ///< The most of each.
  std::size_t shared_bytes = 0;                 ///< The most for a block.
  std::size_t memory_bytes = 0;
  bool reuses_memory = true;  ///< Whether freed memory may be kept for the next allocation.
  bool survives_fork = true;  ///< Whether the child of a fork() can go on using the device.
};

Properties open(const InitializationSettings& settings);
void close();

/// Null if there is not enough. Aligned to `allocation_alignment`.
void* allocate(const Call& call, MemoryKind kind, std::size_t bytes);
/// Says which bytes of an allocation are now in use, and for what.
void note_use(Label label, void* data, std::size_t bytes, bool by_engine);
void free(MemoryKind kind, void* data) noexcept;
inline constexpr std::size_t allocation_alignment = 256;

/// Work runs in the order of its stream.
using Stream = void*;
Stream create_stream(const Call& call);
/// Fails unless a user's stream can be used.
void check_stream(const Call& call, Stream stream);
void destroy_stream(Stream stream) noexcept;
void wait_for_stream(const Call& call, Stream stream);
void wait_for_device(const Call& call);

/// Complete when the work that was in its stream is. `record` gives null if there is none.
using Event = void*;
Event record(const Call& call, Stream stream);
bool is_complete(const Call& call, Event event);
void wait_for_event(const Call& call, Event event);
void release(Event event) noexcept;

/// Between any two memories. A source in ordinary host memory may be changed as soon as this returns.
void copy(const Call& call, Stream stream, void* to, const void* from, std::size_t bytes);
void zero(const Call& call, Stream stream, void* data, std::size_t bytes);

struct KernelLimits {
  unsigned threads;          ///< The largest block that its bounds and registers allow.
  std::size_t shared_bytes;  ///< The most that a launch may add to its own.
};
/// Called once for each kernel, before any of the next two.
KernelLimits load(const Call& call, const GpuKernel& kernel);
/// How many such blocks fit on one multiprocessor.
unsigned resident_blocks(const Call& call, const GpuKernel& kernel, unsigned threads, std::size_t shared_bytes);
void launch(const Call& call, Stream stream, const GpuKernel& kernel, const Grid& grid,
            const KernelArguments& arguments);

}  // namespace heddle::detail::gpu::driver
