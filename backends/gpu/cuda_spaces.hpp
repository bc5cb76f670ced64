// `Cuda` and its memory spaces. The Check back end uses them too, when it stands in for Cuda.
#pragma once

#include <concepts>

#include <heddle/backends/gpu/space.hpp>

// As the CUDA runtime declares them. nvcc includes its header in every file, and no other compiler needs it.
struct CUstream_st;
struct cudaDeviceProp;

namespace heddle {

class Cuda;

/// A GPU's own memory, which only kernels can access.
class CudaSpace : public detail::gpu::MemorySpace<CudaSpace, Cuda, detail::gpu::MemoryKind::device> {
 public:
  static constexpr const char* name() { return "Cuda"; }
};

/// Managed memory: the host and kernels can both access it, and it migrates to the side that does.
class CudaUVMSpace : public detail::gpu::MemorySpace<CudaUVMSpace, Cuda, detail::gpu::MemoryKind::shared> {
 public:
  static constexpr const char* name() { return "CudaUVM"; }
};

/// Page-locked host memory, which kernels can access too.
class CudaHostPinnedSpace
    : public detail::gpu::MemorySpace<CudaHostPinnedSpace, Cuda, detail::gpu::MemoryKind::pinned> {
 public:
  static constexpr const char* name() { return "CudaHostPinned"; }
};

namespace detail::cuda {
enum class ManageStream : bool { no, yes };
}

/// The execution space that runs kernels on an NVIDIA GPU. An instance is a stream: its work runs in order, and a
/// launch may return before its kernel ends.
class Cuda : public detail::gpu::ExecutionSpace<Cuda, CudaSpace> {
 public:
  Cuda() = default;
  /// An instance with a stream of its own.
  explicit Cuda(NewInstance /*tag*/) : GpuExecution(detail::gpu::make_instance()) {}
  /// An instance on the caller's stream, of any device. The stream must outlive the instance, unless `destroys_stream`
  /// hands it over.
  explicit Cuda(CUstream_st* stream, bool destroys_stream = false)
      : GpuExecution(detail::gpu::adopt_stream(stream, destroys_stream)) {}
  /// Converts a stream implicitly. It is a template so that a literal 0 does not convert.
  template <std::same_as<CUstream_st> Stream>
  Cuda(Stream* stream) : Cuda(stream, false) {}
  /// Kokkos' spelling of `destroys_stream`.
  Cuda(CUstream_st* stream, detail::cuda::ManageStream manage) : Cuda(stream, static_cast<bool>(manage)) {}

  static constexpr const char* name() { return "Cuda"; }

  /// The instance's stream, in which a program may queue work of its own.
  CUstream_st* cuda_stream() const { return static_cast<CUstream_st*>(detail::gpu::stream_of(impl_instance())); }
  /// The number of the instance's device, as `cudaSetDevice` takes it.
  int cuda_device() const { return device_number(); }
  /// What `cudaGetDeviceProperties` reported for the instance's device.
  const cudaDeviceProp& cuda_device_prop() const;
};

}  // namespace heddle
