// What the back end keeps for each GPU that it has opened.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <unordered_set>

#include <heddle/backends/gpu/driver.hpp>

namespace heddle::detail::cuda {

struct OpenDevice {
  cudaDeviceProp properties = {};
  /// For the back end's own set-up. It waits for no other stream, so it can be used during a capture.
  cudaStream_t stream = nullptr;
  void* locks = nullptr;     ///< Behind atomics on large types.
  void* measured = nullptr;  ///< Room for a size, in the same allocation.
  /// The source files whose kernels know the locks. The engine loads one kernel at a time on a device.
  std::unordered_set<const void*> modules;
  std::size_t lock_users_seen = 0;
};

OpenDevice& opened(int device);

inline cudaStream_t typed(gpu::driver::GpuStream stream) { return static_cast<cudaStream_t>(stream.handle); }

}  // namespace heddle::detail::cuda
