#include "runtime.hpp"

#include <cstdlib>
#include <cstring>

heddle::test::FakeRuntime& heddle::test::fake() {
  static auto* const only = new FakeRuntime;
  return *only;
}

namespace {

using heddle::test::fake;

/// Runs the action, unless the function is to fail.
template <class Action>
cudaError_t call(const char* function, const Action& action) {
  ++fake().calls[function];
  if (const auto found = fake().errors.find(function); found != fake().errors.end()) return found->second;
  action();
  return cudaSuccess;
}
cudaError_t call(const char* function) {
  return call(function, [] {});
}

cudaError_t allocate(const char* function, void** data, std::size_t bytes) {
  if (bytes > fake().memory_left) return cudaErrorMemoryAllocation;
  return call(function, [&] {
    *data = std::aligned_alloc(256, (bytes + 255) / 256 * 256);
    fake().allocations[*data] = bytes;
    fake().memory_left -= bytes;
  });
}

cudaError_t release(const char* function, void* data) {
  return call(function, [&] {
    fake().memory_left += fake().allocations.extract(data).mapped();
    std::free(data);
  });
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-named-parameter)
extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  return call(__func__, [&] { *count = fake().devices; });
}
cudaError_t cudaSetDevice(int device) {
  return call(__func__, [&] { fake().current_device = device; });
}
cudaError_t cudaGetDevice(int* device) {
  return call(__func__, [&] { *device = fake().current_device; });
}
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode*) {
  fake().devices_used.insert(fake().current_device);
  return cudaSuccess;
}
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize() { return call(__func__); }
cudaError_t cudaDeviceGetPCIBusId(char* text, int, int) {
  return call(__func__, [&] { *text = 0; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  return call("cudaGetDeviceProperties", [&] {
    *properties = {};
    properties->major = 8;
    properties->minor = 6;
    properties->multiProcessorCount = 10;
    properties->maxThreadsPerMultiProcessor = 1536;
    properties->maxThreadsPerBlock = 1024;
    properties->maxGridSize[0] = 0x7FFFFFFF;
    properties->maxGridSize[1] = 0xFFFF;
    properties->sharedMemPerBlockOptin = 99 << 10;
    properties->totalGlobalMem = std::size_t{1} << 30;
  });
}

cudaError_t cudaMalloc(void** data, size_t bytes) { return allocate(__func__, data, bytes); }
cudaError_t cudaMallocManaged(void** data, size_t bytes, unsigned) { return allocate(__func__, data, bytes); }
cudaError_t cudaHostAlloc(void** data, size_t bytes, unsigned) { return allocate(__func__, data, bytes); }
cudaError_t cudaFree(void* data) { return release(__func__, data); }
cudaError_t cudaFreeHost(void* data) { return release(__func__, data); }

cudaError_t cudaMemsetAsync(void*, int, size_t, cudaStream_t) { return call(__func__); }
cudaError_t cudaMemcpyToSymbolAsync(const void*, const void*, size_t, size_t, cudaMemcpyKind, cudaStream_t) {
  return call(__func__);
}
cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind, cudaStream_t stream) {
  return call(__func__, [&] { fake().stream = stream; });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return call(__func__, [&] { fake().streams.insert(*stream = static_cast<cudaStream_t>(std::malloc(1))); });
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) { return cudaStreamCreate(stream); }
#if CUDART_VERSION >= 13000
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t, cudaStreamCaptureStatus*, unsigned long long*, cudaGraph_t*,
                                     const cudaGraphNode_t**, const cudaGraphEdgeData**, size_t*) {
#else
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t, cudaStreamCaptureStatus*, unsigned long long*, cudaGraph_t*,
                                     const cudaGraphNode_t**, size_t*) {
#endif
  return call(__func__);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call(__func__, [&] { std::free(fake().streams.extract(stream).value()); });
}
cudaError_t cudaStreamSynchronize(cudaStream_t) { return call(__func__); }
cudaError_t cudaStreamQuery(cudaStream_t) { return fake().events_complete ? call(__func__) : cudaErrorNotReady; }
cudaError_t cudaStreamGetDevice(cudaStream_t, int* device) {
  return call(__func__, [&] { *device = fake().device_of_streams; });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  return call(__func__, [&] { *event = reinterpret_cast<cudaEvent_t>(&fake()); });
}
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) {
  return fake().current_device == fake().device_of_streams ? call(__func__) : cudaErrorInvalidResourceHandle;
}
cudaError_t cudaEventQuery(cudaEvent_t) { return fake().events_complete ? call(__func__) : cudaErrorNotReady; }
cudaError_t cudaEventSynchronize(cudaEvent_t) { return call(__func__); }
cudaError_t cudaEventDestroy(cudaEvent_t) { return call(__func__); }

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void*) {
  return call(__func__, [&] { attributes->maxThreadsPerBlock = fake().threads_by_registers; });
}
// With no kernel to ask, it leaves the size as the caller expects it.
#if CUDART_VERSION >= 12040
cudaError_t cudaFuncGetParamInfo(const void*, size_t, size_t*, size_t*) { return call(__func__); }
#endif
cudaError_t cudaFuncSetAttribute(const void*, cudaFuncAttribute, int) { return call(__func__); }
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void*, int threads, size_t) {
  return call(__func__, [&] { *blocks = fake().threads_by_registers / threads; });
}
cudaError_t cudaLaunchKernel(const void*, dim3 grid, dim3 block, void**, size_t shared_bytes, cudaStream_t stream) {
  return call(__func__, [&] {
    fake().launch_device = fake().current_device;
    fake().grid = grid;
    fake().block = block;
    fake().shared_bytes = shared_bytes;
    fake().stream = stream;
  });
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-named-parameter)
