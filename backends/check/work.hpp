// Work for the emulated device: described when it is asked for, and run later.
#pragma once

#include <cstddef>
#include <memory>

#include <heddle/backends/check/device.hpp>
#include <heddle/backends/gpu/driver.hpp>

namespace heddle::detail::check {

/// The most in a grid.
unsigned grid_blocks();

inline Stream& queue_of(gpu::driver::GpuStream stream) { return *static_cast<Stream*>(stream.handle); }

std::shared_ptr<char> snapshot(gpu::Bytes bytes);

// The rest needs a Hold.

DeviceOperation describe(const Call& call, int on_device);
/// For an operation that is about to be queued.
void announce(DeviceOperation& operation, const Stream& stream);

/// A launch, with copies of its parameters.
struct KernelWork {
  /// Fails unless the device can launch such a grid.
  KernelWork(const Call& call, int on_device, const gpu::GpuKernel& kernel, const gpu::Grid& grid,
             const gpu::KernelArguments& arguments);
  /// As `launch`, which is a copy of `operation`.
  void run(DeviceOperation launch) const;

  DeviceOperation operation;
  std::size_t offset, functor_bytes;  ///< The functor follows the body.
};

}  // namespace heddle::detail::check
