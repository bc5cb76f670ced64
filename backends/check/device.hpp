// The state of the emulated device.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include <heddle/backends/check/machine/machine.hpp>
#include <heddle/backends/check/queues.hpp>
#include <heddle/backends/check/watch/detector.hpp>
#include <heddle/memory/pages.hpp>
#include <heddle/space/settings.hpp>

namespace heddle::detail::check {

inline constexpr unsigned multiprocessors = 4, threads_per_multiprocessor = 1024;

/// What it takes to check a program's accesses.
struct Watch {
  explicit Watch(Reporter& reporter) : host(heap, history, reporter), kernels(heap, history, host, reporter) {}

  /// Adds an operation that is about to run to the history.
  DeviceOperation& begin(DeviceOperation operation);

  Heap heap;
  History history;
  HostSide host;
  Detector kernels;
};

struct EmulatedMemory {
  std::size_t bytes;
  int device;  ///< -1 if every device can touch it.
  gpu::MemoryKind kind;
  bool is_user_allocated = false;  ///< The program allocated it, through CUDA's runtime.
};

/// Stands for both devices, which differ only in the memory that their kernels may touch.
struct EmulatedDevice {
  explicit EmulatedDevice(const InitializationSettings& settings);
  /// For `initialize`, whose settings may differ from the environment's.
  void configure(const InitializationSettings& settings);

  void free(void* data, Trace freed_at);
  /// Whether the address is in memory that a GPU could read at any later time.
  bool knows(const void* address) const;
  const EmulatedMemory* allocation_at(const void* address) const;

  std::recursive_mutex mutex;  ///< Recursive, since a graph's host node runs while it is locked.
  int seed = 1;
  bool detects;
  RandomSource random{1};
  Reporter reporter;
  Machine machine{random, reporter};
  Queues queues{random};
  std::unique_ptr<Watch> watch;  ///< Null in the plain emulator.
  std::map<const char*, EmulatedMemory> allocations;
  std::atomic<const DeviceOperation*> host_node = nullptr;  ///< The one that is running.
  std::size_t bytes_left = physical_memory_bytes();
  std::uint64_t launches = 0, blocks = 0, fences = 0;
};

/// Never destroyed: a static object may free its memory.
extern constinit EmulatedDevice* device;

/// Starts the device, or gives it new settings if it is running.
void start_device(const InitializationSettings& settings);
/// A program may call CUDA's runtime before `initialize`.
void start_device_early(InitializationSettings (*read_settings)());

/// The device of this thread's calls of CUDA's runtime, which is the one that `initialize` chose unless it is set.
extern constinit thread_local int chosen_device;
int current_device();

/// Guards all of the device, so one host thread at a time runs its work.
class DeviceLock {
  Unwatched unwatched_;
  std::scoped_lock<std::recursive_mutex> lock_{device->mutex};
};

/// For an access by host code that is in the arena, or near memory that a copy has yet to fill.
void on_host_access(Extent extent, Use use, std::uintptr_t code);

}  // namespace heddle::detail::check
