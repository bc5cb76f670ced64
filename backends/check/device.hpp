// The state of the emulated device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include <heddle/backends/check/machine.hpp>
#include <heddle/backends/check/queues.hpp>
#include <heddle/backends/check/watch/detector.hpp>
#include <heddle/memory/pages.hpp>
#include <heddle/space/settings.hpp>

namespace heddle::detail::check {

/// What it takes to check a program's accesses.
struct Watch {
  explicit Watch(Reporter& reporter) : host(heap, history, reporter), kernels(heap, history, host, reporter) {}

  /// Puts an operation that is about to run on record.
  DeviceOperation& begin(DeviceOperation operation);

  Heap heap;
  History history;
  HostSide host;
  Detector kernels;
};

struct EmulatedDevice {
  EmulatedDevice(std::uint64_t seed, const InitializationSettings& settings);

  /// Whether the address is in memory that a GPU could read at any later time.
  bool knows(const void* address) const;

  std::mutex mutex;
  RandomSource random;
  Reporter reporter;
  Machine machine{random, reporter};
  Queues queues{random};
  std::unique_ptr<Watch> watch;  ///< Null in the plain emulator.
  std::map<const char*, std::size_t> allocations;
  std::size_t bytes_left = physical_memory_bytes();
  std::uint64_t launches = 0, blocks = 0, fences = 0;
};

/// Never destroyed: a static object may free its memory.
extern constinit EmulatedDevice* device;

/// Guards all of the device, so one host thread at a time runs its work.
class Hold {
  Unwatched unwatched_;
  std::scoped_lock<std::mutex> lock_{device->mutex};
};

/// For an access by host code that is in the arena, or near memory that a copy has yet to fill.
void on_host_access(Extent extent, Use use, std::uintptr_t code);

}  // namespace heddle::detail::check
