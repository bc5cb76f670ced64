// The runtime's copies and fills. Each waits for no more than CUDA's "API synchronization behavior" promises.
#include <heddle/backends/check/cuda/calls.hpp>

namespace heddle::detail::check {
namespace {

bool is_host_memory(const void* data) { return !device->knows(data) || is_of_kind(data, gpu::MemoryKind::pinned); }

/// Why a copy's direction does not suit one of its ends, or null. Pinned and managed memory suit either side.
const char* direction_error(const void* data, bool expects_device) {
  if (data == nullptr) return " is null";
  if (expects_device) return device->knows(data) ? nullptr : " is host memory, but its kind says the device";
  return is_of_kind(data, gpu::MemoryKind::device) ? " is device memory, but its kind says the host" : nullptr;
}

struct CopiedRows {
  void* to;
  const void* from;
  std::size_t width, height = 1, to_pitch = width, from_pitch = width;
};

cudaError_t copy_rows(const char* name, CopiedRows rows, cudaMemcpyKind kind, cudaStream_t stream, bool is_async) {
  const RuntimeCall runtime(name);
  Stream* const queue = runtime.stream(stream);
  if (queue == nullptr) return cudaErrorInvalidResourceHandle;
  if (rows.width == 0 || rows.height == 0) return cudaSuccess;
  if (rows.width > rows.to_pitch || rows.width > rows.from_pitch) return failed_with(cudaErrorInvalidPitchValue);
  const bool is_inferred = kind == cudaMemcpyDefault;
  const bool to_device = is_inferred ? device->knows(rows.to) : (kind & cudaMemcpyHostToDevice) != 0;
  const bool from_device = is_inferred ? device->knows(rows.from) : (kind & cudaMemcpyDeviceToHost) != 0;
  if (const char* why = direction_error(rows.to, to_device))
    return runtime.refuse(std::string("the destination") + why);
  if (const char* why = direction_error(rows.from, from_device)) return runtime.refuse(std::string("the source") + why);

  // A copy to the device may be left undone, unless its source is memory that the host can go on to change.
  const bool may_lag = is_of_kind(rows.to, gpu::MemoryKind::device) &&
                       (!device->knows(rows.from) || is_of_kind(rows.from, gpu::MemoryKind::device));
  const bool is_on_host = is_host_memory(rows.to) && is_host_memory(rows.from);
  if (!is_async && !device->knows(rows.from)) wait_for(*queue);
  if (rows.width == rows.to_pitch && rows.width == rows.from_pitch) rows.width *= std::exchange(rows.height, 1);
  for (std::size_t row = 0; row < rows.height; ++row) {
    enqueue_copy(runtime.call(), *queue, static_cast<char*>(rows.to) + row * rows.to_pitch,
                 static_cast<const char*>(rows.from) + row * rows.from_pitch, rows.width);
  }
  if (is_async ? is_on_host : !may_lag) wait_for(*queue);
  return cudaSuccess;
}

cudaError_t fill_bytes(const char* name, void* data, int byte, std::size_t bytes, cudaStream_t stream, bool is_async) {
  const RuntimeCall runtime(name);
  Stream* const queue = runtime.stream(stream);
  if (queue == nullptr) return cudaErrorInvalidResourceHandle;
  if (bytes == 0) return cudaSuccess;
  if (!device->knows(data)) return runtime.refuse("the pointer is not to memory that the device can touch");
  enqueue_fill(runtime.call(), *queue, data, byte, bytes);
  if (!is_async && is_of_kind(data, gpu::MemoryKind::pinned)) wait_for(*queue);
  return cudaSuccess;
}

}  // namespace
}  // namespace heddle::detail::check

namespace check = heddle::detail::check;

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return check::copy_rows("cudaMemcpy", {to, from, bytes}, kind, nullptr, false);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return check::copy_rows("cudaMemcpyAsync", {to, from, bytes}, kind, stream, true);
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t width,
                         std::size_t height, cudaMemcpyKind kind) {
  return check::copy_rows("cudaMemcpy2D", {to, from, width, height, to_pitch, from_pitch}, kind, nullptr, false);
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t width, std::size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return check::copy_rows("cudaMemcpy2DAsync", {to, from, width, height, to_pitch, from_pitch}, kind, stream, true);
}

// CUDA orders this copy with all work on both devices. Check gets that order by waiting before and after it.
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, std::size_t bytes) {
  const check::RuntimeCall runtime("cudaMemcpyPeer");
  check::wait_for_all();
  const cudaError_t error = cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes);
  check::wait_for_all();
  return error;
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, std::size_t bytes,
                                cudaStream_t stream) {
  if (!check::is_device(to_device) || !check::is_device(from_device)) return check::failed_with(cudaErrorInvalidDevice);
  return check::copy_rows("cudaMemcpyPeer", {to, from, bytes}, cudaMemcpyDeviceToDevice, stream, true);
}

cudaError_t cudaMemset(void* data, int byte, std::size_t bytes) {
  return check::fill_bytes("cudaMemset", data, byte, bytes, nullptr, false);
}

cudaError_t cudaMemsetAsync(void* data, int byte, std::size_t bytes, cudaStream_t stream) {
  return check::fill_bytes("cudaMemsetAsync", data, byte, bytes, stream, true);
}
