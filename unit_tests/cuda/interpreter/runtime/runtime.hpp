// The state behind the CUDA runtime's functions, and how each of them reports an error.
#pragma once

// The library exports what these headers declare, and nothing else.
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

#include <functional>
#include <memory>

#include "machine/fault.hpp"
#include "runtime/captures.hpp"
#include "runtime/graphs.hpp"
#include "runtime/streams.hpp"

// CUDA 13 gave several functions a parameter for the data of edges.
#if CUDART_VERSION >= 13000
#define HEDDLE_SINCE_CUDA_13(...) __VA_ARGS__
#else
#define HEDDLE_SINCE_CUDA_13(...)
#endif

namespace heddle::interpreter {

struct Runtime {
  Runtime();

  void require_device(int device) const { require(device >= 0 && device < devices, cudaErrorInvalidDevice); }
  /// The stream, unless a capture forbids giving it work.
  const std::shared_ptr<Stream>& usable(cudaStream_t handle);
  /// Queues the work and gives true, or makes it a node if the stream is being captured.
  bool submit(cudaStream_t handle, Work work);

  int devices;
  SeededRandom random;
  Streams streams{random};
  Graphs graphs;
  Captures captures{graphs};
  bool launches_block;             ///< CUDA_LAUNCH_BLOCKING.
  cudaError_t lost = cudaSuccess;  ///< The fault of a kernel, which every later call returns.
};

/// Runs the body of a runtime function under the one lock, and gives the code of the Fault that it throws, if any.
cudaError_t serve(const std::function<void(Runtime&)>& body);

/// The calling thread's last error.
cudaError_t& last_error();

}  // namespace heddle::interpreter
