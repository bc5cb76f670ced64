// Work for the emulated device: described when it is asked for, and run later.
#pragma once

#include <cstddef>
#include <functional>

#include <heddle/backends/check/device.hpp>
#include <heddle/backends/gpu/driver.hpp>

namespace heddle::detail::check {

/// The most blocks that a grid may have.
unsigned grid_blocks();

// The caller of any function below must hold a DeviceLock.

/// Fails if the stream does not exist.
Stream& queue_of(const Call& call, gpu::driver::GpuStream stream);

/// The call's name, label and backtrace, for reports. `on_device` is -1 for a copy.
DeviceOperation describe(const Call& call, int on_device);
/// Gives an operation that is about to be queued its stream, its position there and its time.
void announce(DeviceOperation& operation, Stream& stream);

/// For work that touches no memory of the program.
void enqueue(Stream& stream, std::function<void()> run);
/// As gpu::driver::copy.
void enqueue_copy(const Call& call, Stream& stream, void* to, const void* from, std::size_t bytes);
void enqueue_fill(const Call& call, Stream& stream, void* data, int byte, std::size_t bytes);

/// These run the work that the host waits for, and tell the detector of the wait.
void wait_for(const Frontier& frontier);
void wait_for(Stream& stream);
void wait_for_all();

/// A launch, with copies of its parameters.
struct KernelWork {
  /// Fails unless the device can launch such a grid.
  KernelWork(const Call& call, int on_device, const gpu::GpuKernel& kernel, const gpu::Grid& grid,
             const gpu::KernelArguments& arguments);
  /// Runs the kernel. `launch` is a copy of `operation`, to which a graph may have added its submission.
  void run(DeviceOperation launch) const;

  DeviceOperation operation;
  std::size_t offset, functor_bytes;  ///< The functor follows the body.
};

}  // namespace heddle::detail::check
