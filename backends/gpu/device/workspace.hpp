// The device memory that launches work in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <heddle/backends/gpu/memory_space.hpp>
#include <heddle/base/call.hpp>

namespace heddle::detail::gpu {

struct GpuInstance;

struct MemoryBlock {
  MemoryKind kind;
  void* data;
};

/// Memory that only grows, so that a launch does not allocate.
struct GpuBuffer {
  /// Frees it behind the work that is queued on `user`.
  void clear(const GpuInstance& user) noexcept;

  MemoryKind kind = MemoryKind::device;
  char* data = nullptr;
  std::size_t bytes = 0;
};

/// The working memory of launches that run one after another.
struct Workspace {
  /// Grows one of its buffers to `wanted` bytes, or fails. Returns whether the buffer now has different memory.
  bool reserve(const Call& call, GpuBuffer& buffer, std::size_t wanted, const GpuInstance& user);
  /// The same, but it does not fail: it returns whether there was enough memory.
  bool try_reserve(const Call& call, GpuBuffer& buffer, std::size_t wanted, const GpuInstance& user);
  /// Memory that no later launch gets. For a workspace that is replayed.
  char* set_aside(const Call& call, std::size_t bytes, const GpuInstance& user);
  /// Copies from the host, or with no source fills with zeros, before the launch that is being planned runs.
  void write(const Call& call, void* to, const void* from, std::size_t bytes, const GpuInstance& user) const;
  /// Hands over all of its memory.
  std::vector<MemoryBlock> take_blocks();

  /// Its launches are recorded, to run any number of times on any instance. So it is prepared at once, and keeps the
  /// buffers that it outgrows.
  bool is_replayed = false;
  GpuBuffer scratch{};  ///< Holds nothing from one launch to the next.
  GpuBuffer counter{};  ///< Zero between launches.
  GpuBuffer tagged{};   ///< A scan's ticket, and words that are stamped with the scan that wrote them.
  GpuBuffer mailbox{MemoryKind::pinned};  ///< Where a kernel leaves a result for the host.
  std::uint32_t scans = 0;                ///< Those planned since `tagged` was cleared.
  std::vector<MemoryBlock> kept{};
};

}  // namespace heddle::detail::gpu
