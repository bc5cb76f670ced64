// The runtime's functions that copy and fill.
#include <memory>
#include <vector>

#include "runtime/operations.hpp"
#include "runtime/program.hpp"
#include "runtime/runtime.hpp"

using namespace heddle::interpreter;

namespace {

Copy flat_copy(const void* to, const void* from, Word bytes) { return {{address_of(to)}, {address_of(from)}, {bytes}}; }

/// The same copy, from the bytes that the source holds now.
Work staged_copy(const Copy& copy) {
  const auto [width, height, depth] = copy.shape;
  const auto staged = std::make_shared<std::vector<std::byte>>(width * height * depth);
  const Rows packed{address_of(staged->data()), width, width * height};
  copy_work({packed, copy.from, copy.shape}).run();
  return {cudaGraphNodeTypeMemcpy, [staged, rest = copy_work({copy.to, packed, copy.shape})] { rest.run(); }};
}

/// Outside a capture, CUDA reads a pageable source before it returns, and returns only when a pageable destination is
/// written.
void copy_in(Runtime& runtime, cudaStream_t handle, const Copy& copy, bool waits = false) {
  if (copy.shape.is_empty()) return;
  const std::shared_ptr<Stream>& stream = runtime.usable(handle);
  const bool to_pageable = allocation_of(copy.to, copy.shape) == nullptr;
  const bool stages = allocation_of(copy.from, copy.shape) == nullptr && !to_pageable && stream->capture == nullptr;
  if (runtime.submit(handle, stages ? staged_copy(copy) : copy_work(copy)) && (waits || to_pageable))
    Streams::wait_for(runtime.streams.end_of(stream));
}

/// Only a copy from device memory to device memory returns early. It is then in order with both devices' work.
void copy_by_default(Runtime& runtime, const Copy& copy) {
  if (copy.shape.is_empty()) return;
  if (window_of(copy.to.start) != Window::device || window_of(copy.from.start) != Window::device)
    return copy_in(runtime, cudaStreamLegacy, copy, true);

  const std::shared_ptr<Stream>& own = runtime.usable(cudaStreamLegacy);
  std::vector<std::shared_ptr<Stream>> others;
  for (const Rows& rows : {copy.to, copy.from}) {
    const std::shared_ptr<Stream>& other = runtime.streams.legacy(allocation_of(rows, copy.shape)->device);
    runtime.captures.require_usable(*other);
    if (other != own) others.push_back(other);
  }
  for (const std::shared_ptr<Stream>& other : others)
    runtime.streams.enqueue(own, [] {}, {runtime.streams.end_of(other)});
  copy_in(runtime, cudaStreamLegacy, copy);
  for (const std::shared_ptr<Stream>& other : others)
    runtime.streams.enqueue(other, [] {}, {runtime.streams.end_of(own)});
}

void require_on(Runtime& runtime, int device, const void* pointer) {
  runtime.require_device(device);
  const Allocation* const found = global_memory().find(address_of(pointer));
  if (found != nullptr && found->needs_peer_access(device))
    fail(cudaErrorInvalidValue, "a copy names device ", device, " for memory of device ", found->device);
}

void* within_variable(const void* symbol, Word offset, Word bytes) {
  const Symbol variable = find_variable(symbol);
  require(offset <= variable.bytes && bytes <= variable.bytes - offset);
  return reinterpret_cast<void*>(variable.address + offset);
}

/// A fill is asynchronous, unless its call takes no stream (`may_wait`) and the host can touch the memory.
cudaError_t fill_in(cudaStream_t handle, const Rows& to, const Shape& shape, int value, bool may_wait) {
  return serve([&](Runtime& runtime) {
    if (shape.is_empty()) return;
    const std::shared_ptr<Stream>& stream = runtime.usable(handle);
    runtime.submit(handle, fill_work(stream->device, to, shape, static_cast<unsigned>(value), 1));
    if (may_wait && window_of(to.start) == Window::host) Streams::wait_for(runtime.streams.end_of(stream));
  });
}

}  // namespace

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind /*kind*/, cudaStream_t stream) {
  return serve([&](Runtime& runtime) { copy_in(runtime, stream, flat_copy(dst, src, count)); });
}
cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind /*kind*/) {
  return serve([&](Runtime& runtime) { copy_by_default(runtime, flat_copy(dst, src, count)); });
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                              cudaMemcpyKind /*kind*/, cudaStream_t stream) {
  const Copy copy{{address_of(dst), dpitch}, {address_of(src), spitch}, {width, height}};
  return serve([&](Runtime& runtime) { copy_in(runtime, stream, copy); });
}
cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                         cudaMemcpyKind /*kind*/) {
  const Copy copy{{address_of(dst), dpitch}, {address_of(src), spitch}, {width, height}};
  return serve([&](Runtime& runtime) { copy_by_default(runtime, copy); });
}
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t stream) {
  return serve([&](Runtime& runtime) { copy_in(runtime, stream, copy_of(*p)); });
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* p) {
  return serve([&](Runtime& runtime) { copy_by_default(runtime, copy_of(*p)); });
}

cudaError_t cudaMemcpyPeerAsync(void* dst, int dstDevice, const void* src, int srcDevice, size_t count,
                                cudaStream_t stream) {
  return serve([&](Runtime& runtime) {
    require_on(runtime, dstDevice, dst);
    require_on(runtime, srcDevice, src);
    copy_in(runtime, stream, flat_copy(dst, src, count));
  });
}
cudaError_t cudaMemcpyPeer(void* dst, int dstDevice, const void* src, int srcDevice, size_t count) {
  return serve([&](Runtime& runtime) {
    require_on(runtime, dstDevice, dst);
    require_on(runtime, srcDevice, src);
    copy_by_default(runtime, flat_copy(dst, src, count));
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset,
                               cudaMemcpyKind /*kind*/) {
  return serve([&](Runtime& runtime) {
    copy_in(runtime, cudaStreamLegacy, flat_copy(within_variable(symbol, offset, count), src, count), true);
  });
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count, size_t offset,
                                    cudaMemcpyKind /*kind*/, cudaStream_t stream) {
  return serve([&](Runtime& runtime) {
    copy_in(runtime, stream, flat_copy(within_variable(symbol, offset, count), src, count));
  });
}
cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset, cudaMemcpyKind /*kind*/) {
  return serve([&](Runtime& runtime) {
    copy_in(runtime, cudaStreamLegacy, flat_copy(dst, within_variable(symbol, offset, count), count), true);
  });
}
cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t count, size_t offset,
                                      cudaMemcpyKind /*kind*/, cudaStream_t stream) {
  return serve([&](Runtime& runtime) {
    copy_in(runtime, stream, flat_copy(dst, within_variable(symbol, offset, count), count));
  });
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
  return fill_in(stream, {address_of(devPtr)}, {count}, value, false);
}
cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
  return fill_in(cudaStreamLegacy, {address_of(devPtr)}, {count}, value, true);
}
cudaError_t cudaMemset2DAsync(void* devPtr, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return fill_in(stream, {address_of(devPtr), pitch}, {width, height}, value, false);
}
cudaError_t cudaMemset2D(void* devPtr, size_t pitch, int value, size_t width, size_t height) {
  return fill_in(cudaStreamLegacy, {address_of(devPtr), pitch}, {width, height}, value, true);
}
