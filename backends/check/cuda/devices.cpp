// The runtime's calls that ask about a device, or set it up.
#include <array>
#include <cstdio>
#include <map>

#include <heddle/backends/check/backend.hpp>
#include <heddle/backends/check/cuda/calls.hpp>

namespace heddle::detail::check {
namespace {

/// Settings that have no effect here, and are kept only to be read back.
struct Preferences {
  std::array<std::size_t, 3> limits = {1 << 10, 1 << 20, 8 << 20};
  cudaFuncCache cache = cudaFuncCachePreferNone;
};
constinit std::array<Preferences, device_count> preferences{};

bool is_limit(cudaLimit limit) { return static_cast<std::size_t>(limit) < Preferences().limits.size(); }

/// Check has no registers, caches or clocks. Programs divide by those figures, so they are a small GPU's.
cudaDeviceProp describe_as_cuda(int number) {
  cudaDeviceProp gpu{};
  std::snprintf(gpu.name, sizeof gpu.name, "Heddle Check");
  gpu.totalGlobalMem = physical_memory_bytes();
  gpu.totalConstMem = 64 << 10;
  gpu.sharedMemPerBlock = 48 << 10;
  gpu.sharedMemPerBlockOptin = gpu.sharedMemPerMultiprocessor = most_shared_bytes;
  gpu.major = HEDDLE_DETAIL_CHECK_CAPABILITY / 10;
  gpu.minor = HEDDLE_DETAIL_CHECK_CAPABILITY % 10;
  gpu.warpSize = warp_width;
  gpu.multiProcessorCount = multiprocessors;
  gpu.maxThreadsPerBlock = gpu.maxThreadsDim[0] = gpu.maxThreadsDim[1] = most_block_threads;
  gpu.maxThreadsDim[2] = 64;
  gpu.maxThreadsPerMultiProcessor = threads_per_multiprocessor;
  gpu.maxBlocksPerMultiProcessor = static_cast<int>(threads_per_multiprocessor) / warp_width;
  gpu.maxGridSize[0] = static_cast<int>(grid_blocks());
  gpu.maxGridSize[1] = gpu.maxGridSize[2] = 65535;
  gpu.regsPerBlock = gpu.regsPerMultiprocessor = 64 << 10;
  gpu.l2CacheSize = 4 << 20;
  gpu.clockRate = gpu.memoryClockRate = 1'000'000;
  gpu.memoryBusWidth = 256;
  gpu.pciBusID = number + 1;
  gpu.unifiedAddressing = gpu.managedMemory = gpu.concurrentManagedAccess = gpu.canMapHostMemory = 1;
  gpu.concurrentKernels = gpu.asyncEngineCount = 1;
  return gpu;
}

}  // namespace
}  // namespace heddle::detail::check

namespace check = heddle::detail::check;

const cudaDeviceProp& heddle::Cuda::cuda_device_prop() const {
  const int number = device_number();
  static const std::array<cudaDeviceProp, check::device_count> all = {check::describe_as_cuda(0),
                                                                      check::describe_as_cuda(1)};
  return all[number];
}

cudaError_t cudaGetDeviceCount(int* count) { return check::answer(count, check::device_count); }
cudaError_t cudaGetDevice(int* device) { return check::answer(device, check::current_device()); }

cudaError_t cudaSetDevice(int device) {
  if (!check::is_device(device)) return check::failed_with(cudaErrorInvalidDevice);
  check::chosen_device = device;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  const check::RuntimeCall runtime("cudaGetDeviceProperties");
  if (!check::is_device(device)) return check::failed_with(cudaErrorInvalidDevice);
  return check::answer(properties, check::describe_as_cuda(device));
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  cudaDeviceProp gpu{};
  if (const cudaError_t error = cudaGetDeviceProperties(&gpu, device); error != cudaSuccess) return error;
  const check::Unwatched unwatched;
  const std::map<cudaDeviceAttr, std::size_t> values = {
      {cudaDevAttrMaxThreadsPerBlock, gpu.maxThreadsPerBlock},
      {cudaDevAttrMaxGridDimX, gpu.maxGridSize[0]},
      {cudaDevAttrMaxSharedMemoryPerBlock, gpu.sharedMemPerBlock},
      {cudaDevAttrWarpSize, gpu.warpSize},
      {cudaDevAttrMaxRegistersPerBlock, gpu.regsPerBlock},
      {cudaDevAttrMultiProcessorCount, gpu.multiProcessorCount},
      {cudaDevAttrL2CacheSize, gpu.l2CacheSize},
      {cudaDevAttrMaxThreadsPerMultiProcessor, gpu.maxThreadsPerMultiProcessor},
      {cudaDevAttrUnifiedAddressing, gpu.unifiedAddressing},
      {cudaDevAttrComputeCapabilityMajor, gpu.major},
      {cudaDevAttrComputeCapabilityMinor, gpu.minor},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, gpu.sharedMemPerMultiprocessor},
      {cudaDevAttrManagedMemory, gpu.managedMemory},
      {cudaDevAttrPageableMemoryAccess, gpu.pageableMemoryAccess},
      {cudaDevAttrConcurrentManagedAccess, gpu.concurrentManagedAccess},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu.sharedMemPerBlockOptin}};
  if (!values.contains(attribute)) return check::failed_with(cudaErrorInvalidValue);
  return check::answer(value, static_cast<int>(values.at(attribute)));
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int room, int device) {
  if (!check::is_device(device)) return check::failed_with(cudaErrorInvalidDevice);
  if (text == nullptr || room < 1) return check::failed_with(cudaErrorInvalidValue);
  std::snprintf(text, static_cast<std::size_t>(room), "0000:%02X:00.0", static_cast<unsigned>(device) + 1);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  const check::RuntimeCall runtime("cudaDeviceGetLimit");
  if (!check::is_limit(limit)) return check::failed_with(cudaErrorInvalidValue);
  return check::answer(value, check::preferences[check::current_device()].limits[limit]);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  const check::RuntimeCall runtime("cudaDeviceSetLimit");
  if (!check::is_limit(limit)) return check::failed_with(cudaErrorInvalidValue);
  if (limit == cudaLimitStackSize && value > check::Stack::bytes) return check::failed_with(cudaErrorInvalidValue);
  check::preferences[check::current_device()].limits[limit] = value;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* choice) {
  const check::RuntimeCall runtime("cudaDeviceGetCacheConfig");
  return check::answer(choice, check::preferences[check::current_device()].cache);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache choice) {
  const check::RuntimeCall runtime("cudaDeviceSetCacheConfig");
  check::preferences[check::current_device()].cache = choice;
  return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  if (!check::is_device(device) || !check::is_device(peer)) return check::failed_with(cudaErrorInvalidDevice);
  return check::answer(can, 0);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  return check::failed_with(check::is_device(peer) ? cudaErrorPeerAccessUnsupported : cudaErrorInvalidDevice);
}

cudaError_t cudaRuntimeGetVersion(int* version) { return check::answer(version, CUDART_VERSION); }
cudaError_t cudaDriverGetVersion(int* version) { return check::answer(version, CUDA_VERSION); }

// As where no profiler is attached.
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
