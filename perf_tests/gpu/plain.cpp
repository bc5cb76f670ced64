#include "plain.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

namespace heddle::perf::plain {
namespace {

__global__ void empty_kernel() {}

__global__ void triad_kernel(double* a, const double* b, const double* c, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) a[i] = b[i] + 3 * c[i];
}

}  // namespace

void empty(cudaStream_t stream) {
  empty_kernel<<<1, 32, 0, stream>>>();
  check(cudaGetLastError());
}

void triad(cudaStream_t stream, double* a, const double* b, const double* c, int n) {
  triad_kernel<<<(n + 255) / 256, 256, 0, stream>>>(a, b, c, n);
  check(cudaGetLastError());
}

void sum(cudaStream_t stream, Workspace workspace, const double* values, int n, double* on_device, double* on_host) {
  check(cub::DeviceReduce::Sum(workspace.data, workspace.bytes, values, on_device, n, stream));
  check(cudaMemcpyAsync(on_host, on_device, sizeof(double), cudaMemcpyDeviceToHost, stream));
}

void exclusive_scan(cudaStream_t stream, Workspace workspace, const int* values, int* prefixes, int n) {
  check(cub::DeviceScan::ExclusiveSum(workspace.data, workspace.bytes, values, prefixes, n, stream));
}

}  // namespace heddle::perf::plain
