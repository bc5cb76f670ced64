// What the core needs to know of a device back end, whose work goes on after a launch returns.
#pragma once

#include <heddle/base/label.hpp>

namespace heddle::detail {

/// All null unless a device back end is running.
struct DeviceHooks {
  /// Waits for the work that Heddle has queued, and costs nothing if there is none.
  void (*wait)() noexcept;
  /// Also waits for the kernels that a program or another library launched, which Heddle does not see.
  void (*wait_for_all)() noexcept;
  /// The device whose own memory holds an address, or else the default one.
  int (*home_of)(const void* data);
  /// Takes over calling `::operator delete` on an allocation's record, whose label queued work may still read.
  void (*retire)(void* record, const void* data) noexcept;
  /// Show a region to the device's own profiler.
  void (*push_region)(Label name);
  void (*pop_region)();
};

extern constinit DeviceHooks device_hooks;

}  // namespace heddle::detail
