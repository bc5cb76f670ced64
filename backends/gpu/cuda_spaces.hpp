// Cuda and its memory spaces, for the Cuda back end and for a Check that poses as it.
#pragma once

#include <concepts>

#include <heddle/backends/gpu/space.hpp>

// As the CUDA runtime declares them. nvcc includes its header in every file, and no other compiler needs it.
struct CUstream_st;
struct cudaDeviceProp;

namespace heddle {

class Cuda;

class CudaSpace : public detail::gpu::MemorySpace<CudaSpace, Cuda, detail::gpu::MemoryKind::device> {
 public:
  static constexpr const char* name() { return "Cuda"; }
};

class CudaUVMSpace : public detail::gpu::MemorySpace<CudaUVMSpace, Cuda, detail::gpu::MemoryKind::shared> {
 public:
  static constexpr const char* name() { return "CudaUVM"; }
};

class CudaHostPinnedSpace
    : public detail::gpu::MemorySpace<CudaHostPinnedSpace, Cuda, detail::gpu::MemoryKind::pinned> {
 public:
  static constexpr const char* name() { return "CudaHostPinned"; }
};

namespace detail::cuda {
enum class ManageStream : bool { no, yes };
}

class Cuda : public detail::gpu::ExecutionSpace<Cuda, CudaSpace> {
 public:
  Cuda() = default;
  /// An instance with a stream of its own.
  explicit Cuda(NewInstance /*tag*/) : GpuExecution(detail::gpu::make_instance()) {}
  /// An instance on a user's stream, of any device. The stream must outlive it, or else be left to it to destroy.
  explicit Cuda(CUstream_st* stream, bool destroys_stream = false)
      : GpuExecution(detail::gpu::adopt_stream(stream, destroys_stream)) {}
  /// A stream converts, but a literal 0 does not.
  template <std::same_as<CUstream_st> Stream>
  Cuda(Stream* stream) : Cuda(stream, false) {}
  Cuda(CUstream_st* stream, detail::cuda::ManageStream manage) : Cuda(stream, static_cast<bool>(manage)) {}

  static constexpr const char* name() { return "Cuda"; }

  CUstream_st* cuda_stream() const { return static_cast<CUstream_st*>(detail::gpu::stream_of(impl_instance())); }
  int cuda_device() const { return device_number(); }
  const cudaDeviceProp& cuda_device_prop() const;
};

}  // namespace heddle
