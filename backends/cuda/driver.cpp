// The engine's driver interface on the CUDA runtime: memory, streams and events.
#include <heddle/backends/gpu/driver.hpp>

#include <heddle/backends/cuda/devices.hpp>
#include <heddle/backends/cuda/scopes.hpp>
#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/memory/pages.hpp>

namespace heddle::detail::gpu::driver {
namespace {

bool is_done(const Call& call, const char* function, cudaError_t state) {
  if (state == cudaErrorNotReady) return false;
  cuda::check(call, function, state);
  return true;
}

/// With the default device current. `likely` is the one to try next.
int device_of_stream(const Call& call, cudaStream_t stream, int likely) {
  int device = cuda::default_device;
#if CUDART_VERSION >= 12080
  if (cuda::check_if_offered(call, "cudaStreamGetDevice", cudaStreamGetDevice(stream, &device))) return device;
#endif
  // A stream takes only the events of its own device.
  const auto owns_stream = [&](int candidate) {
    const cuda::CurrentDevice current(call, candidate);
    cudaEvent_t event = nullptr;
    HEDDLE_CUDA(call, cudaEventCreateWithFlags, &event, cudaEventDisableTiming);
    const cudaError_t error = cudaEventRecord(event, stream);
    cuda::forget(error);
    release(event);
    return error == cudaSuccess;
  };
  if (owns_stream(device)) return device;
  if (owns_stream(likely)) return likely;
  for (device = 0; !owns_stream(device); ++device) {
    if (device + 1 == require_device(call).devices)
      cuda::check(call, "cudaEventRecord", cudaErrorInvalidResourceHandle);
  }
  return device;
}

}  // namespace

void* allocate(const Call& call, int device, MemoryKind kind, std::size_t bytes) {
  const cuda::DirectUse use(call, device);
  // Managed memory is not refused when there is too little, but fails when it is touched.
  if (kind == MemoryKind::shared && bytes > cuda::opened(device).properties.totalGlobalMem + physical_memory_bytes())
    return nullptr;
  void* data = nullptr;
  const cudaError_t error = kind == MemoryKind::device ? cudaMalloc(&data, bytes)
                            : kind == MemoryKind::shared
                                ? cudaMallocManaged(&data, bytes, cudaMemAttachGlobal)
                                : cudaHostAlloc(&data, bytes, cudaHostAllocMapped | cudaHostAllocPortable);
  if (error == cudaErrorMemoryAllocation) {
    cuda::forget(error);
    return nullptr;
  }
  cuda::check(call, "an allocation", error);
  return data;
}

void note_use(Label /*label*/, void* /*data*/, std::size_t /*bytes*/, bool /*by_engine*/) {}

void free(int device, MemoryKind kind, void* data) noexcept {
  const cuda::BesideCaptures beside;
  int previous = device;
  cuda::forget(cudaGetDevice(&previous));
  cuda::forget(cudaSetDevice(device));
  cuda::forget(kind == MemoryKind::pinned ? cudaFreeHost(data) : cudaFree(data));
  cuda::forget(cudaSetDevice(previous));
}

int device_of(const Call& call, const void* data) {
  const cuda::DirectUse use(call, cuda::default_device);
  cudaPointerAttributes attributes = {};
  HEDDLE_CUDA(call, cudaPointerGetAttributes, &attributes, data);
  return attributes.type == cudaMemoryTypeDevice ? attributes.device : -1;
}

void write_now(const Call& call, int device, void* to, const void* from, std::size_t bytes) {
  const cuda::DirectUse use(call, device);
  cudaStream_t stream = cuda::opened(device).stream;
  if (from != nullptr)
    HEDDLE_CUDA(call, cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, stream);
  else
    HEDDLE_CUDA(call, cudaMemsetAsync, to, 0, bytes, stream);
  HEDDLE_CUDA(call, cudaStreamSynchronize, stream);
}

// An ordinary stream, which a program's own kernels in the default stream wait for, and the other way round.
GpuStream create_stream(const Call& call, int device) {
  const cuda::DirectUse use(call, device);
  cudaStream_t stream = nullptr;
  HEDDLE_CUDA(call, cudaStreamCreate, &stream);
  return {stream, device};
}

GpuStream identify_stream(const Call& call, void* handle) {
  cuda::DirectUse use(call, cuda::default_device);
  // Asking a stream for its device would spoil its capture.
  const int device = capture_of(call, {handle, cuda::default_device}).is_on
                         ? use.current.previous()
                         : device_of_stream(call, static_cast<cudaStream_t>(handle), use.current.previous());
  if (device != cuda::default_device) use.current.restore_at_end();
  return {handle, device};
}

void destroy_stream(GpuStream stream) noexcept {
  const cuda::BesideCaptures beside;
  cuda::forget(cudaStreamDestroy(cuda::typed(stream)));
}

void wait_for_stream(const Call& call, GpuStream stream) {
  const cuda::DirectUse use(call, stream.device);
  HEDDLE_CUDA(call, cudaStreamSynchronize, cuda::typed(stream));
}

bool wait_for_device(const Call& call, int device) {
  const cuda::DirectUse use(call, device);
  const cudaError_t error = cudaDeviceSynchronize();
  if (error == cudaErrorStreamCaptureUnsupported || error == cudaErrorStreamCaptureInvalidated) {
    cuda::forget(error);
    return false;
  }
  cuda::check(call, "cudaDeviceSynchronize", error);
  return true;
}

Event record(const Call& call, GpuStream stream) {
  const cuda::DirectUse use(call, stream.device);
  if (is_done(call, "cudaStreamQuery", cudaStreamQuery(cuda::typed(stream)))) return nullptr;
  cudaEvent_t event = nullptr;
  HEDDLE_CUDA(call, cudaEventCreateWithFlags, &event, cudaEventDisableTiming);
  HEDDLE_CUDA(call, cudaEventRecord, event, cuda::typed(stream));
  return event;
}

bool is_complete(const Call& call, Event event) {
  const cuda::BesideCaptures beside;
  return is_done(call, "cudaEventQuery", cudaEventQuery(static_cast<cudaEvent_t>(event)));
}

void wait_for_event(const Call& call, Event event) {
  const cuda::BesideCaptures beside;
  HEDDLE_CUDA(call, cudaEventSynchronize, static_cast<cudaEvent_t>(event));
}

void release(Event event) noexcept { cuda::forget(cudaEventDestroy(static_cast<cudaEvent_t>(event))); }

void copy(const Call& call, GpuStream stream, void* to, const void* from, std::size_t bytes) {
  const cuda::CurrentDevice current(call, stream.device);
  const cuda::ProfilerRange range(call);
  HEDDLE_CUDA(call, cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, cuda::typed(stream));
}

void zero(const Call& call, GpuStream stream, void* data, std::size_t bytes) {
  const cuda::CurrentDevice current(call, stream.device);
  const cuda::ProfilerRange range(call);
  HEDDLE_CUDA(call, cudaMemsetAsync, data, 0, bytes, cuda::typed(stream));
}

}  // namespace heddle::detail::gpu::driver
