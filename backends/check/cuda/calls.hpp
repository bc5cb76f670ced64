// What the calls of CUDA's runtime share.
#pragma once

#include <string>

#include <heddle/backends/check/cuda/runtime.hpp>
#include <heddle/backends/check/work.hpp>

namespace heddle::detail::check {

/// Locks the device for one call, and starts it if `initialize` has not. It fails inside a kernel.
class RuntimeCall {
 public:
  explicit RuntimeCall(const char* name);

  const Call& call() const { return call_; }
  /// Null, after a report, if the program has no such stream.
  Stream* stream(cudaStream_t handle) const;
  /// Reports a call whose effect CUDA does not define, or that can only be a mistake.
  cudaError_t refuse(const std::string& why, cudaError_t error = cudaErrorInvalidValue) const;

 private:
  Call call_;
  DeviceLock lock_;
};

/// Keeps an error for cudaGetLastError, and gives it back.
cudaError_t failed_with(cudaError_t error);

inline bool is_device(int number) { return number >= 0 && number < device_count; }

inline bool is_of_kind(const void* data, gpu::MemoryKind kind) {
  const EmulatedMemory* const memory = device->allocation_at(data);
  return memory != nullptr && memory->kind == kind;
}

/// Stores the answer of a query.
template <class T>
cudaError_t answer(T* to, std::type_identity_t<T> value) {
  if (to == nullptr) return failed_with(cudaErrorInvalidValue);
  *to = value;
  return cudaSuccess;
}

}  // namespace heddle::detail::check
