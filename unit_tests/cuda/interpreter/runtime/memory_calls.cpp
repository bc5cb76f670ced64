// The runtime's functions that allocate, fill and copy.
#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <vector>

#include "runtime/device.hpp"
#include "runtime/program.hpp"

using namespace heddle::interpreter;

namespace {

Word address_of(const void* pointer) { return reinterpret_cast<Word>(pointer); }

cudaError_t allocate(MemoryKind kind, void** pointer, std::size_t bytes) {
  return serve([&](Device& /*device*/) {
    require(pointer != nullptr);
    *pointer = bytes == 0 ? nullptr : reinterpret_cast<void*>(global_memory().allocate(kind, bytes));
    require(bytes == 0 || *pointer != nullptr, cudaErrorMemoryAllocation);
  });
}

void release_now(std::initializer_list<MemoryKind> kinds, void* pointer) {
  const Allocation* const found = global_memory().find(address_of(pointer));
  if (found == nullptr || found->start != address_of(pointer) || std::ranges::count(kinds, found->kind) == 0)
    fail(cudaErrorInvalidValue, "a pointer is freed that is not the start of an allocation of that kind");
  global_memory().release(found->start);
}

/// Waits for the device first, as CUDA does.
cudaError_t release(std::initializer_list<MemoryKind> kinds, void* pointer) {
  return serve([&](Device& device) {
    if (pointer == nullptr) return;
    device.streams.wait_for_all();
    release_now(kinds, pointer);
  });
}

/// Whether the bytes are in ordinary host memory. It fails if they leave an allocation, or are in none on the device.
bool is_pageable(Word address, Word bytes) {
  const Allocation* const found = global_memory().find(address);
  if (found == nullptr && address != 0 && window_of(address) == Window::host) return true;
  if (found == nullptr || !found->holds(address, bytes))
    fail(cudaErrorInvalidValue, "a copy or fill of ", bytes, " bytes does not lie within one allocation");
  return false;
}

/// CUDA reads a pageable source before it returns, and returns only when a pageable destination is written.
void copy(Device& device, Word to, Word from, Word bytes, cudaStream_t stream, bool waits) {
  if (bytes == 0) return;
  const bool to_pageable = is_pageable(to, bytes);
  if (is_pageable(from, bytes) && !to_pageable) {
    device.streams.enqueue(stream, [to, staged = std::vector(bytes_at(from), bytes_at(from) + bytes)] {
      std::ranges::copy(staged, bytes_at(to));
    });
  } else {
    device.streams.enqueue(stream, [=] { std::memmove(bytes_at(to), bytes_at(from), bytes); });
  }
  if (waits || to_pageable) Streams::wait_for(device.streams.end_of(stream));
}

void fill(Device& device, Word to, int value, Word bytes, cudaStream_t stream) {
  if (bytes == 0) return;
  if (is_pageable(to, bytes)) fail(cudaErrorInvalidValue, "a fill of memory that is not the device's to touch");
  device.streams.enqueue(stream, [=] { std::memset(bytes_at(to), value, bytes); });
}

Word within_variable(const void* symbol, Word offset, Word bytes) {
  const Symbol variable = find_variable(symbol);
  require(offset <= variable.bytes && bytes <= variable.bytes - offset);
  return variable.address + offset;
}

}  // namespace

cudaError_t cudaMalloc(void** devPtr, size_t size) { return allocate(MemoryKind::device, devPtr, size); }
cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned /*flags*/) {
  return allocate(MemoryKind::managed, devPtr, size);
}
cudaError_t cudaMallocHost(void** ptr, size_t size) { return allocate(MemoryKind::pinned, ptr, size); }
cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned /*flags*/) { return cudaMallocHost(pHost, size); }
cudaError_t cudaFree(void* devPtr) { return release({MemoryKind::device, MemoryKind::managed}, devPtr); }
cudaError_t cudaFreeHost(void* ptr) { return release({MemoryKind::pinned}, ptr); }

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t /*hStream*/) { return cudaMalloc(devPtr, size); }
cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
  return serve([&](Device& device) {
    if (devPtr != nullptr) device.streams.enqueue(hStream, [devPtr] { release_now({MemoryKind::device}, devPtr); });
  });
}

cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned /*flags*/) {
  return serve([&](Device& /*device*/) {
    require(window_of(address_of(pHost)) == Window::host && global_memory().find(address_of(pHost)) != nullptr);
    *pDevice = pHost;
  });
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned /*flags*/) {
  return serve([&](Device& /*device*/) {
    require(global_memory().find(address_of(ptr)) == nullptr, cudaErrorHostMemoryAlreadyRegistered);
    global_memory().enter({address_of(ptr), size, MemoryKind::registered});
  });
}
cudaError_t cudaHostUnregister(void* ptr) { return release({MemoryKind::registered}, ptr); }

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return serve([&](Device& /*device*/) {
    *free = global_memory().free_bytes();
    *total = GlobalMemory::capacity;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
  return serve([&](Device& /*device*/) {
    const Allocation* const found = global_memory().find(address_of(ptr));
    *attributes = {};
    if (found == nullptr) return;
    attributes->type = found->kind == MemoryKind::device    ? cudaMemoryTypeDevice
                       : found->kind == MemoryKind::managed ? cudaMemoryTypeManaged
                                                            : cudaMemoryTypeHost;
    attributes->devicePointer = const_cast<void*>(ptr);
    if (found->kind != MemoryKind::device) attributes->hostPointer = attributes->devicePointer;
  });
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind /*kind*/, cudaStream_t stream) {
  return serve([&](Device& device) { copy(device, address_of(dst), address_of(src), count, stream, false); });
}
cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind /*kind*/) {
  const bool within_device =
      window_of(address_of(dst)) == Window::device && window_of(address_of(src)) == Window::device;
  return serve([&](Device& device) { copy(device, address_of(dst), address_of(src), count, nullptr, !within_device); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset,
                               cudaMemcpyKind /*kind*/) {
  return serve([&](Device& device) {
    copy(device, within_variable(symbol, offset, count), address_of(src), count, nullptr, true);
  });
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count, size_t offset,
                                    cudaMemcpyKind /*kind*/, cudaStream_t stream) {
  return serve([&](Device& device) {
    copy(device, within_variable(symbol, offset, count), address_of(src), count, stream, false);
  });
}
cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset, cudaMemcpyKind /*kind*/) {
  return serve([&](Device& device) {
    copy(device, address_of(dst), within_variable(symbol, offset, count), count, nullptr, true);
  });
}
cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
  return serve([&](Device& /*device*/) { *devPtr = reinterpret_cast<void*>(find_variable(symbol).address); });
}
cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return serve([&](Device& /*device*/) { *size = find_variable(symbol).bytes; });
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
  return serve([&](Device& device) { fill(device, address_of(devPtr), value, count, stream); });
}
/// Only memory that the host can touch is filled by the time that it returns.
cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
  return serve([&](Device& device) {
    fill(device, address_of(devPtr), value, count, nullptr);
    if (window_of(address_of(devPtr)) == Window::host) Streams::wait_for(device.streams.end_of(nullptr));
  });
}
