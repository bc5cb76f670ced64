// The same work in plain CUDA and CUB. Each function only queues it, on the stream given.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <stdexcept>

namespace heddle::perf::plain {

inline void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

/// Memory that CUB works in. It is allocated beforehand, so that CUB is timed at its best.
struct Workspace {
  void* data;
  std::size_t bytes;
};

void empty(cudaStream_t stream);
void triad(cudaStream_t stream, double* a, const double* b, const double* c, int n);
/// The total is copied to `on_host`, which is pinned.
void sum(cudaStream_t stream, Workspace workspace, const double* values, int n, double* on_device, double* on_host);
void exclusive_scan(cudaStream_t stream, Workspace workspace, const int* values, int* prefixes, int n);

}  // namespace heddle::perf::plain
