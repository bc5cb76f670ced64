// Scope guards that set the calling thread's state in the CUDA runtime, and then restore the program's own.
#pragma once

#include <cuda_runtime_api.h>

#include <heddle/backends/cuda/current_device.hpp>
#include <heddle/backends/cuda/errors.hpp>
#include <heddle/base/call.hpp>

/// For the back end: calls a function of the CUDA runtime, and fails with its name if it returns an error.
#define HEDDLE_CUDA(call, function, ...) ::heddle::detail::cuda::check(call, #function, function(__VA_ARGS__))

namespace heddle::detail::cuda {

/// Clears an error without reporting it, for calls that release something. A fault of the device is reported by the
/// next call that needs the device.
void forget(cudaError_t error);

/// The device that `initialize` chose.
extern constinit int default_device;

/// Allows what CUDA refuses while any stream is being captured, since a replay would lack it: allocating, freeing and
/// waiting for other streams.
class BesideCaptures {
 public:
  BesideCaptures() { forget(cudaThreadExchangeStreamCaptureMode(&mode_)); }
  BesideCaptures(const BesideCaptures&) = delete;
  BesideCaptures& operator=(const BesideCaptures&) = delete;
  ~BesideCaptures() { forget(cudaThreadExchangeStreamCaptureMode(&mode_)); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

/// A CurrentDevice and a BesideCaptures, for calls that are not queued in an instance's stream. The device comes first,
/// since a new thread's first call may make a context on whichever is current.
struct DirectUse {
  DirectUse(const Call& call, int device) : current(call, device) {}
  CurrentDevice current;
  BesideCaptures beside;
};

void push_range(Label label);

/// Names what is queued in its scope, for a profiler.
struct ProfilerRange {
  explicit ProfilerRange(const Call& call) { push_range(call.label.size() != 0 ? call.label : call.name); }
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange();
};

}  // namespace heddle::detail::cuda
