// The runtime's functions that allocate, free and describe memory.
#include <algorithm>
#include <initializer_list>
#include <memory>

#include "runtime/operations.hpp"
#include "runtime/program.hpp"
#include "runtime/runtime.hpp"

using namespace heddle::interpreter;

namespace {

void allocate_now(MemoryKind kind, int device, void** pointer, std::size_t bytes) {
  require(pointer != nullptr);
  *pointer = bytes == 0 ? nullptr : reinterpret_cast<void*>(global_memory().allocate(kind, bytes, device));
  require(bytes == 0 || *pointer != nullptr, cudaErrorMemoryAllocation);
}

cudaError_t allocate(const char* call, MemoryKind kind, void** pointer, std::size_t bytes) {
  return serve([&](Runtime& runtime) {
    runtime.captures.require_safe(call);
    allocate_now(kind, current_device(), pointer, bytes);
  });
}

const Allocation& find_to_free(std::initializer_list<MemoryKind> kinds, void* pointer) {
  const Allocation* const found = global_memory().find(address_of(pointer));
  if (found == nullptr || found->start != address_of(pointer) || std::ranges::count(kinds, found->kind) == 0)
    fail(cudaErrorInvalidValue, "a pointer is freed that is not the start of an allocation of that kind");
  return *found;
}

/// First waits for each device that can touch the memory, as CUDA does.
cudaError_t release(const char* call, std::initializer_list<MemoryKind> kinds, void* pointer) {
  return serve([&](Runtime& runtime) {
    if (pointer == nullptr) return;
    runtime.captures.require_safe(call);
    for (int device = 0; device < runtime.devices; ++device) {
      if (global_memory().can_touch(device, find_to_free(kinds, pointer))) runtime.streams.wait_for_device(device);
    }
    global_memory().release(find_to_free(kinds, pointer).start);
  });
}

void require_managed(const void* pointer, std::size_t bytes) {
  const Allocation* const found = allocation_of({address_of(pointer)}, {bytes});
  require(found != nullptr && found->kind == MemoryKind::managed);
}

}  // namespace

cudaError_t cudaMalloc(void** devPtr, size_t size) { return allocate("cudaMalloc", MemoryKind::device, devPtr, size); }
cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height) {
  *pitch = round_up(width, 512);
  return allocate("cudaMallocPitch", MemoryKind::device, devPtr, *pitch * height);
}
cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned /*flags*/) {
  return allocate("cudaMallocManaged", MemoryKind::managed, devPtr, size);
}
cudaError_t cudaMallocHost(void** ptr, size_t size) {
  return allocate("cudaMallocHost", MemoryKind::pinned, ptr, size);
}
cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned /*flags*/) {
  return allocate("cudaHostAlloc", MemoryKind::pinned, pHost, size);
}
cudaError_t cudaFree(void* devPtr) { return release("cudaFree", {MemoryKind::device, MemoryKind::managed}, devPtr); }
cudaError_t cudaFreeHost(void* ptr) { return release("cudaFreeHost", {MemoryKind::pinned}, ptr); }

/// A captured allocation has one address in every launch, so it is made at once.
cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t hStream) {
  return serve([&](Runtime& runtime) {
    const Stream& stream = *runtime.usable(hStream);
    allocate_now(MemoryKind::device, stream.device, devPtr, size);
    if (stream.capture == nullptr || size == 0) return;
    stream.capture->allocations.insert(address_of(*devPtr));
    runtime.submit(hStream, {cudaGraphNodeTypeMemAlloc});
  });
}
cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
  return serve([&](Runtime& runtime) {
    if (devPtr == nullptr) return;
    const std::shared_ptr<Stream>& stream = runtime.usable(hStream);
    if (stream->capture == nullptr) {
      return runtime.streams.enqueue(
          stream, [devPtr] { global_memory().release(find_to_free({MemoryKind::device}, devPtr).start); });
    }
    if (stream->capture->allocations.erase(address_of(devPtr)) == 0)
      fail(cudaErrorInvalidValue, "a capture frees memory that it did not allocate");
    // The memory lasts as long as any copy of the node, but no launch may find what the last one wrote.
    const Word bytes = find_to_free({MemoryKind::device}, devPtr).bytes;
    const std::shared_ptr<void> owner(devPtr, [](void* start) {
      if (global_memory().find(address_of(start)) != nullptr) global_memory().release(address_of(start));
    });
    const Work spoil = fill_work(global_memory().find(address_of(devPtr))->device, {address_of(devPtr)}, {bytes},
                                 std::to_integer<unsigned>(garbage), 1);
    runtime.submit(hStream, {cudaGraphNodeTypeMemFree, [owner, spoil] { spoil.run(); }});
  });
}

cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned /*flags*/) {
  return serve([&](Runtime& /*runtime*/) {
    require(window_of(address_of(pHost)) == Window::host && global_memory().find(address_of(pHost)) != nullptr);
    *pDevice = pHost;
  });
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned /*flags*/) {
  return serve([&](Runtime& runtime) {
    runtime.captures.require_safe("cudaHostRegister");
    require(global_memory().find(address_of(ptr)) == nullptr, cudaErrorHostMemoryAlreadyRegistered);
    global_memory().enter({address_of(ptr), size, MemoryKind::registered, current_device()});
  });
}
cudaError_t cudaHostUnregister(void* ptr) { return release("cudaHostUnregister", {MemoryKind::registered}, ptr); }

// Managed memory is in one place, so these are only checked.
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, cudaMemLocation /*location*/, unsigned /*flags*/,
                                 cudaStream_t stream) {
#else
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, int /*dstDevice*/, cudaStream_t stream) {
#endif
  return serve([&](Runtime& runtime) {
    runtime.captures.require_uncaptured(*runtime.usable(stream), "cudaMemPrefetchAsync");
    require_managed(devPtr, count);
  });
}
#if CUDART_VERSION >= 13000
cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise /*advice*/, cudaMemLocation /*location*/) {
#else
cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise /*advice*/, int /*device*/) {
#endif
  return serve([&](Runtime& /*runtime*/) { require_managed(devPtr, count); });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return serve([&](Runtime& /*runtime*/) {
    *free = global_memory().free_bytes(current_device());
    *total = GlobalMemory::capacity;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
  return serve([&](Runtime& /*runtime*/) {
    const Allocation* const found = global_memory().find(address_of(ptr));
    *attributes = {};
    attributes->device = found != nullptr ? found->device : cudaInvalidDeviceId;
    if (found == nullptr) return;
    attributes->type = found->kind == MemoryKind::device    ? cudaMemoryTypeDevice
                       : found->kind == MemoryKind::managed ? cudaMemoryTypeManaged
                                                            : cudaMemoryTypeHost;
    if (global_memory().can_touch(current_device(), *found)) attributes->devicePointer = const_cast<void*>(ptr);
    if (found->kind != MemoryKind::device) attributes->hostPointer = attributes->devicePointer;
  });
}

cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
  return serve([&](Runtime& /*runtime*/) { *devPtr = reinterpret_cast<void*>(find_variable(symbol).address); });
}
cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return serve([&](Runtime& /*runtime*/) { *size = find_variable(symbol).bytes; });
}
