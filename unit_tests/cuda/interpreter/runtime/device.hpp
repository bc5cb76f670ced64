// The state behind the CUDA runtime's functions, and how each of them reports an error.
#pragma once

// The library exports what these headers declare, and nothing else.
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

#include <functional>

#include "machine/fault.hpp"
#include "runtime/streams.hpp"

namespace heddle::interpreter {

struct Device {
  Device();

  RandomSource random;
  Streams streams{random};
  bool launches_block;             ///< CUDA_LAUNCH_BLOCKING.
  cudaError_t lost = cudaSuccess;  ///< The fault of a kernel, which every later call returns.
};

/// Runs the body of a runtime function under the one lock, and gives the code of the Fault that it throws, if any.
cudaError_t serve(const std::function<void(Device&)>& body);

/// The calling thread's last error.
cudaError_t& last_error();

inline void require(bool valid, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!valid) throw Fault{otherwise};
}

}  // namespace heddle::interpreter
