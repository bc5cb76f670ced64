// What the engine asks of a device. The enabled back end defines these functions, which any thread may call.
//
// Those that take a Call fail with its name and label. None disturbs a program's capture of a stream, unless it is
// given that stream or says otherwise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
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
  unsigned block_threads = 0, grid_blocks = 0, grid_layers = 0;  ///< The most of each.
  std::size_t shared_bytes = 0;                                  ///< The most for a block.
  std::size_t memory_bytes = 0;
  std::size_t team_scratch_bytes = 0;  ///< The most that one launch takes for level 1, unless one team needs more.
  bool reuses_memory = true;           ///< Whether freed memory may be kept for the next allocation.
  bool survives_fork = true;           ///< Whether the child of a fork() can go on using the device.
};

/// Chooses the default device, and opens it.
Properties open(const InitializationSettings& settings);
/// Called once for any other device, before its first use.
Properties open_device(const Call& call, int device);
void close();

/// Null if there is not enough. Aligned to `allocation_alignment`.
void* allocate(const Call& call, int device, MemoryKind kind, std::size_t bytes);
/// Says which bytes of an allocation are now in use, and for what.
void note_use(Label label, void* data, std::size_t bytes, bool by_engine);
/// May wait for the device, so it is not called during a capture.
void free(int device, MemoryKind kind, void* data) noexcept;
inline constexpr std::size_t allocation_alignment = 256;
/// The one device whose kernels can touch an address; -1 unless it is in device memory.
int device_of(const Call& call, const void* data);
/// Copies from the host, or with no source fills with zeros. It is done on return, and waits for no other work.
void write_now(const Call& call, int device, void* to, const void* from, std::size_t bytes);

/// Work runs in the order of its stream.
struct GpuStream {
  void* handle = nullptr;
  int device = -1;
};
GpuStream create_stream(const Call& call, int device);
/// Finds the device of a program's stream.
GpuStream identify_stream(const Call& call, void* handle);
void destroy_stream(GpuStream stream) noexcept;
void wait_for_stream(const Call& call, GpuStream stream);
/// False if a capture forbids it, which this then spoils.
[[nodiscard]] bool wait_for_device(const Call& call, int device);

/// While a program captures a stream, its work is recorded in a graph instead of running, and nothing can wait for it.
struct StreamCapture {
  bool is_on = false;
  std::uint64_t id = 0;
  void* graph = nullptr;  ///< Null if the stream can take no work until the capture ends.
};
StreamCapture capture_of(const Call& call, GpuStream stream);
/// Sees the captures of all streams from `create_stream`, and perhaps of others.
bool has_capture(const Call& call, int device);
/// Has any thread call done(context) once the captured graph and all that is made from it are gone. That must not call
/// the driver.
void watch_graph(const Call& call, int device, void* graph, void (*done)(void*), void* context);

/// Complete when the work that was in its stream is. `record` gives null if there is none.
using Event = void*;
Event record(const Call& call, GpuStream stream);
bool is_complete(const Call& call, Event event);
void wait_for_event(const Call& call, Event event);
void release(Event event) noexcept;

/// Between any two memories, of any devices. A source in ordinary host memory may be changed as soon as this returns.
void copy(const Call& call, GpuStream stream, void* to, const void* from, std::size_t bytes);
void zero(const Call& call, GpuStream stream, void* data, std::size_t bytes);

struct KernelLimits {
  unsigned threads;          ///< The largest block that its bounds and registers allow.
  std::size_t shared_bytes;  ///< The most that a launch may add to its own.
};
/// Called once for each kernel and device, before any other use of the kernel there.
KernelLimits load(const Call& call, int device, const GpuKernel& kernel);
/// How many such blocks fit on one multiprocessor.
unsigned resident_blocks(const Call& call, int device, const GpuKernel& kernel, unsigned threads,
                         std::size_t shared_bytes);
void launch(const Call& call, GpuStream stream, const GpuKernel& kernel, const Grid& grid,
            const KernelArguments& arguments);

/// Where a new node goes: it runs on the device once the nodes in `after`, which all differ, have run.
struct NodePlace {
  void* graph;
  int device;
  std::span<void* const> after;
};
void* create_graph(const Call& call, int device);
void destroy_graph(void* graph) noexcept;
// Each of these gives the new node.
void* add_empty(const Call& call, const NodePlace& place);
void* add_kernel(const Call& call, const NodePlace& place, const GpuKernel& kernel, const Grid& grid,
                 const KernelArguments& arguments);
/// Any thread may call run(context), which must not call the driver.
void* add_host(const Call& call, const NodePlace& place, void (*run)(void*), void* context);

/// Gives the graph's executable form. Its launches run one after another, whatever their streams.
void* instantiate(const Call& call, int device, void* graph);
void launch_graph(const Call& call, GpuStream stream, void* executable);
void destroy_executable(void* executable) noexcept;

}  // namespace heddle::detail::gpu::driver
