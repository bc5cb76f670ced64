// The runtime's functions that choose and describe the devices, which are all alike.
#include <cstdio>
#include <map>

#include "machine/grid.hpp"
#include "runtime/runtime.hpp"

using namespace heddle::interpreter;

namespace {

cudaDeviceProp properties() {
  cudaDeviceProp own = {};
  std::snprintf(own.name, sizeof(own.name), "Heddle's PTX interpreter");
  own.major = 9;
  own.warpSize = warp_size;
  own.multiProcessorCount = gpu::multiprocessors;
  own.maxThreadsPerMultiProcessor = gpu::threads_per_multiprocessor;
  own.maxBlocksPerMultiProcessor = gpu::blocks_per_multiprocessor;
  own.maxThreadsPerBlock = own.maxThreadsDim[0] = gpu::largest_block.x;
  own.maxThreadsDim[1] = gpu::largest_block.y;
  own.maxThreadsDim[2] = gpu::largest_block.z;
  own.maxGridSize[0] = gpu::largest_grid.x;
  own.maxGridSize[1] = gpu::largest_grid.y;
  own.maxGridSize[2] = gpu::largest_grid.z;
  own.regsPerBlock = own.regsPerMultiprocessor = 1 << 16;
  own.sharedMemPerBlock = gpu::shared_per_block;
  own.sharedMemPerBlockOptin = gpu::shared_per_block_on_request;
  own.sharedMemPerMultiprocessor = gpu::shared_per_multiprocessor;
  own.reservedSharedMemPerBlock = gpu::reserved_shared_per_block;
  own.totalGlobalMem = GlobalMemory::capacity;
  own.totalConstMem = 1 << 16;
  own.unifiedAddressing = own.canMapHostMemory = own.managedMemory = own.concurrentManagedAccess = 1;
  return own;
}

int attribute(cudaDeviceAttr which) {
  const cudaDeviceProp own = properties();
  const std::map<cudaDeviceAttr, Word> known = {
      {cudaDevAttrComputeCapabilityMajor, own.major},
      {cudaDevAttrComputeCapabilityMinor, own.minor},
      {cudaDevAttrWarpSize, own.warpSize},
      {cudaDevAttrMultiProcessorCount, own.multiProcessorCount},
      {cudaDevAttrMaxThreadsPerMultiProcessor, own.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, own.maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxThreadsPerBlock, own.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, own.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, own.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, own.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, own.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, own.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, own.maxGridSize[2]},
      {cudaDevAttrMaxRegistersPerBlock, own.regsPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlock, own.sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, own.sharedMemPerBlockOptin},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, own.sharedMemPerMultiprocessor},
      {cudaDevAttrUnifiedAddressing, own.unifiedAddressing},
      {cudaDevAttrManagedMemory, own.managedMemory},
      {cudaDevAttrConcurrentManagedAccess, own.concurrentManagedAccess},
      {cudaDevAttrPageableMemoryAccess, own.pageableMemoryAccess},
  };
  const auto found = known.find(which);
  if (found == known.end()) fail(cudaErrorNotSupported, "the device attribute number ", int{which}, " is unknown");
  return static_cast<int>(found->second);
}

/// Stores what a function was asked for.
template <class T, class Ask>
cudaError_t answer(int device, T* result, const Ask& ask) {
  return serve([&](Runtime& runtime) {
    runtime.require_device(device);
    require(result != nullptr);
    *result = ask();
  });
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  if (count != nullptr) *count = 0;
  return serve([&](Runtime& runtime) {
    require(count != nullptr);
    *count = runtime.devices;
  });
}
cudaError_t cudaGetDevice(int* device) { return answer(0, device, current_device); }
cudaError_t cudaSetDevice(int device) {
  return serve([&](Runtime& runtime) {
    runtime.require_device(device);
    current_device() = device;
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  return answer(device, prop, [&] {
    cudaDeviceProp own = properties();
    own.pciDeviceID = device;
    own.uuid.bytes[0] = static_cast<char>(device);
    return own;
  });
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  return answer(device, value, [&] { return attribute(attr); });
}
cudaError_t cudaDeviceGetPCIBusId(char* pciBusId, int len, int device) {
  return serve([&](Runtime& runtime) {
    runtime.require_device(device);
    std::snprintf(pciBusId, static_cast<std::size_t>(len), "0000:00:%02x.0", static_cast<unsigned>(device));
  });
}

cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
  return answer(0, runtimeVersion, [] { return CUDART_VERSION; });
}
cudaError_t cudaDriverGetVersion(int* driverVersion) { return cudaRuntimeGetVersion(driverVersion); }

/// The stack and the heap grow as they are needed.
cudaError_t cudaDeviceSetLimit(cudaLimit /*limit*/, size_t /*value*/) { return cudaDeviceSynchronize(); }

cudaError_t cudaDeviceSynchronize() {
  return serve([](Runtime& runtime) {
    runtime.captures.require_none_on(current_device(), "cudaDeviceSynchronize");
    runtime.streams.wait_for_device(current_device());
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice) {
  return serve([&](Runtime& runtime) {
    runtime.require_device(device);
    runtime.require_device(peerDevice);
    *canAccessPeer = device != peerDevice ? 1 : 0;
  });
}
cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags) {
  return serve([&](Runtime& runtime) {
    runtime.require_device(peerDevice);
    require(peerDevice != current_device(), cudaErrorInvalidDevice);
    require(flags == 0);
    require(!global_memory().peers.contains({current_device(), peerDevice}), cudaErrorPeerAccessAlreadyEnabled);
    runtime.streams.wait_for_device(current_device());  // Earlier kernels must not gain by running late.
    global_memory().peers.emplace(current_device(), peerDevice);
  });
}
cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
  return serve([&](Runtime& runtime) {
    runtime.require_device(peerDevice);
    runtime.streams.wait_for_device(current_device());
    require(global_memory().peers.erase({current_device(), peerDevice}) != 0, cudaErrorPeerAccessNotEnabled);
  });
}
