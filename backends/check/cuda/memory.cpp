// The runtime's calls that allocate and free memory, and ask about it.
#include <heddle/backends/check/cuda/calls.hpp>

namespace heddle::detail::check {
namespace {

using gpu::MemoryKind;

cudaError_t allocate_for(const RuntimeCall& runtime, MemoryKind kind, void** data, std::size_t bytes) {
  if (data == nullptr) return failed_with(cudaErrorInvalidValue);
  *data = bytes != 0 ? gpu::driver::allocate(runtime.call(), current_device(), kind, bytes) : nullptr;
  if (*data == nullptr) return bytes != 0 ? failed_with(cudaErrorMemoryAllocation) : cudaSuccess;
  device->allocations.at(static_cast<const char*>(*data)).is_user_allocated = true;
  gpu::driver::note_use(runtime.call().name, *data, bytes, false);
  return cudaSuccess;
}

/// Checks that the program may free the memory with this call, and marks it so that a second free is reported.
cudaError_t take_back(const RuntimeCall& runtime, void* data, bool is_pinned) {
  const auto found = device->allocations.find(static_cast<const char*>(data));
  if (found == device->allocations.end() || !found->second.is_user_allocated)
    return runtime.refuse("the pointer is not from the CUDA runtime's own allocation calls, or is freed already");
  if ((found->second.kind == MemoryKind::pinned) != is_pinned)
    return runtime.refuse(is_pinned ? "this memory needs cudaFree" : "pinned memory needs cudaFreeHost");
  found->second.is_user_allocated = false;
  return cudaSuccess;
}

cudaError_t free_after_all_work(const char* name, void* data, bool is_pinned) {
  const RuntimeCall runtime(name);
  if (data == nullptr) return cudaSuccess;
  if (const cudaError_t error = take_back(runtime, data, is_pinned); error != cudaSuccess) return error;
  wait_for_all();
  device->free(data, trace_here());
  return cudaSuccess;
}

/// For hints, which change no result.
cudaError_t require_managed(const void* data) {
  return is_of_kind(data, MemoryKind::shared) ? cudaSuccess : failed_with(cudaErrorInvalidValue);
}

}  // namespace
}  // namespace heddle::detail::check

namespace check = heddle::detail::check;

cudaError_t cudaMalloc(void** data, std::size_t bytes) {
  return check::allocate_for(check::RuntimeCall("cudaMalloc"), check::MemoryKind::device, data, bytes);
}

cudaError_t cudaMallocAsync(void** data, std::size_t bytes, cudaStream_t stream) {
  const check::RuntimeCall runtime("cudaMallocAsync");
  const check::Stream* const queue = runtime.stream(stream);
  if (queue == nullptr) return cudaErrorInvalidResourceHandle;
  const int chosen = std::exchange(check::chosen_device, queue->device);
  const cudaError_t error = check::allocate_for(runtime, check::MemoryKind::device, data, bytes);
  check::chosen_device = chosen;
  return error;
}

cudaError_t cudaMallocManaged(void** data, std::size_t bytes, unsigned /*flags*/) {
  return check::allocate_for(check::RuntimeCall("cudaMallocManaged"), check::MemoryKind::shared, data, bytes);
}

cudaError_t cudaMallocHost(void** data, std::size_t bytes, unsigned /*flags*/) {
  return check::allocate_for(check::RuntimeCall("cudaMallocHost"), check::MemoryKind::pinned, data, bytes);
}

cudaError_t cudaHostAlloc(void** data, std::size_t bytes, unsigned /*flags*/) {
  return check::allocate_for(check::RuntimeCall("cudaHostAlloc"), check::MemoryKind::pinned, data, bytes);
}

cudaError_t cudaFree(void* data) { return check::free_after_all_work("cudaFree", data, false); }
cudaError_t cudaFreeHost(void* data) { return check::free_after_all_work("cudaFreeHost", data, true); }

cudaError_t cudaFreeAsync(void* data, cudaStream_t stream) {
  const check::RuntimeCall runtime("cudaFreeAsync");
  check::Stream* const queue = runtime.stream(stream);
  if (queue == nullptr) return cudaErrorInvalidResourceHandle;
  if (data == nullptr) return cudaSuccess;
  if (const cudaError_t error = check::take_back(runtime, data, false); error != cudaSuccess) return error;
  // It conflicts with other streams' work as a write of all its bytes would.
  check::enqueue_fill(runtime.call(), *queue, data, 0xFF, check::device->allocation_at(data)->bytes);
  check::enqueue(*queue, [data, trace = check::trace_here()] { check::device->free(data, trace); });
  return cudaSuccess;
}

// Views keep their memory, and streams and events stay valid.
cudaError_t cudaDeviceReset() {
  const check::RuntimeCall runtime("cudaDeviceReset");
  check::wait_for_all();
  auto& allocations = check::device->allocations;
  for (auto next = allocations.begin(); next != allocations.end();) {
    const auto& [data, memory] = *next++;
    if (memory.is_user_allocated && memory.device == check::current_device())
      check::device->free(const_cast<char*>(data), check::trace_here());
  }
  return cudaSuccess;
}

// Registering only makes copies faster. Kernels still cannot touch the memory.
cudaError_t cudaHostRegister(void* data, std::size_t bytes, unsigned /*flags*/) {
  return data != nullptr && bytes != 0 ? cudaSuccess : check::failed_with(cudaErrorInvalidValue);
}
cudaError_t cudaHostUnregister(void* data) { return cudaHostRegister(data, 1, 0); }

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  const check::RuntimeCall runtime("cudaHostGetDevicePointer");
  if (!check::is_of_kind(on_host, check::MemoryKind::pinned)) return check::failed_with(cudaErrorInvalidValue);
  return check::answer(on_device, on_host);
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const check::RuntimeCall runtime("cudaMemGetInfo");
  if (free != nullptr) *free = check::device->bytes_left;
  if (total != nullptr) *total = heddle::detail::physical_memory_bytes();
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* data) {
  const check::RuntimeCall runtime("cudaPointerGetAttributes");
  void* const address = const_cast<void*>(data);
  const check::EmulatedMemory* const memory = check::device->allocation_at(data);
  if (memory == nullptr)
    return check::answer(attributes, {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address});
  if (memory->kind == check::MemoryKind::device)
    return check::answer(attributes, {cudaMemoryTypeDevice, memory->device, address, nullptr});
  const cudaMemoryType type = memory->kind == check::MemoryKind::shared ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
  return check::answer(attributes, {type, check::current_device(), address, address});
}

cudaError_t cudaMemPrefetchAsync(const void* data, std::size_t /*bytes*/, int /*device*/, cudaStream_t stream) {
  const check::RuntimeCall runtime("cudaMemPrefetchAsync");
  return runtime.stream(stream) != nullptr ? check::require_managed(data) : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaMemAdvise(const void* data, std::size_t /*bytes*/, cudaMemoryAdvise /*advice*/, int /*device*/) {
  const check::RuntimeCall runtime("cudaMemAdvise");
  return check::require_managed(data);
}
