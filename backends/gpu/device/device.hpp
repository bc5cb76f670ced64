// The running device: its instances and its memory.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>

#include <heddle/backends/gpu/driver.hpp>
#include <heddle/backends/gpu/space.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::detail::gpu {

/// Memory that only grows, so that a launch does not allocate.
struct GpuBuffer {
  /// Returns whether the memory is new.
  bool reserve(const Call& call, std::size_t wanted, const GpuInstance& user);
  void clear();

  MemoryKind kind = MemoryKind::device;
  char* data = nullptr;
  std::size_t bytes = 0;
};

struct GpuInstance {
  driver::Stream stream = nullptr;
  bool owns_stream = true;
  std::uint32_t id = 1;
  std::atomic<int> owners{1};

  std::mutex launching{};                 ///< Guards what follows.
  GpuBuffer scratch{};                    ///< Holds nothing from one launch to the next.
  GpuBuffer counter{};                    ///< Zero between launches.
  GpuBuffer tagged{};                     ///< A scan's words, each stamped with the `epoch` in which it was written.
  GpuBuffer mailbox{MemoryKind::pinned};  ///< Where a kernel leaves a result for the host.
  std::uint32_t epoch = 0;
};

/// Fails, naming the call and the cause, unless the device can be used from here.
const driver::Properties& require_device(const Call& call);
/// The same, and gives the instance, or the default one for null.
GpuInstance& require_instance(const Call& call, GpuInstance* instance);
/// To be called after anything is queued, so that host memory is not freed under it.
void note_work();

/// What tools know the instance by.
std::uint32_t device_word(GpuInstance* instance);

const Lifecycle& lifecycle();

}  // namespace heddle::detail::gpu
