// Loading and launching kernels.
#include <array>

#include <heddle/backends/cuda/devices.hpp>
#include <heddle/backends/cuda/lock_users.hpp>
#include <heddle/backends/cuda/scopes.hpp>
#include <heddle/base/error.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail {
namespace cuda {
namespace {

std::size_t measure_on(const Call& call, OpenDevice& device, const gpu::SizeCheck& type) {
  std::size_t bytes = type.host_bytes;
  void* argument = &device.measured;
  HEDDLE_CUDA(call, cudaLaunchKernel, type.measure, dim3(), dim3(), &argument, 0, device.stream);
  HEDDLE_CUDA(call, cudaMemcpyAsync, &bytes, device.measured, sizeof(bytes), cudaMemcpyDeviceToHost, device.stream);
  HEDDLE_CUDA(call, cudaStreamSynchronize, device.stream);
  return bytes;
}

/// A kernel would read a type that differs between nvcc's passes from the wrong places.
void require_one_layout(const Call& call, OpenDevice& device, const gpu::GpuKernel& kernel) {
  static constexpr const char* causes =
      "Look for a member or a capture that only one of them compiles, as under __CUDA_ARCH__, and for an empty "
      "[[no_unique_address]] member, which nvcc gives room on the device";
  const auto require = [&](const char* what, const gpu::SizeCheck& type, [[maybe_unused]] std::size_t parameter) {
    std::size_t bytes = type.host_bytes;
    if (type.measure != nullptr) bytes = measure_on(call, device, type);
#if CUDART_VERSION >= 12040
    if (std::size_t offset = 0; type.measure == nullptr && type.host_bytes != 0)
      check_if_offered(call, "cudaFuncGetParamInfo", cudaFuncGetParamInfo(kernel.function, parameter, &offset, &bytes));
#endif
    if (bytes != type.host_bytes) {
      fail({call.name, " ", label_of(call), ": ", what, " has ", type.host_bytes, " bytes on the host but ", bytes,
            " on the device. ", causes});
    }
  };
  require("the functor", kernel.functor, 1);
  require("the reducer, with the launch's own data,", kernel.body, 0);
  require("the value type", kernel.value, 0);
}

}  // namespace
}  // namespace cuda

namespace gpu::driver {

KernelLimits load(const Call& call, int device, const GpuKernel& kernel) {
  const cuda::DirectUse use(call, device);
  cudaFuncAttributes attributes = {};
  HEDDLE_CUDA(call, cudaFuncGetAttributes, &attributes, kernel.function);
  cuda::OpenDevice& own = cuda::opened(device);
  cuda::require_one_layout(call, own, kernel);
  // Above 48 KiB a kernel must ask. That sets only a limit: occupancy follows what each launch uses.
  const std::size_t shared_bytes = own.properties.sharedMemPerBlockOptin - attributes.sharedSizeBytes;
  HEDDLE_CUDA(call, cudaFuncSetAttribute, kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
              static_cast<int>(shared_bytes));
  cuda::share_locks(call, own, kernel.module);
  cuda::share_locks_with_new_users(call, own);
  return {static_cast<unsigned>(attributes.maxThreadsPerBlock), shared_bytes};
}

unsigned resident_blocks(const Call& call, int device, const GpuKernel& kernel, unsigned threads,
                         std::size_t shared_bytes) {
  const cuda::DirectUse use(call, device);
  int blocks = 0;
  HEDDLE_CUDA(call, cudaOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel.function, static_cast<int>(threads),
              shared_bytes);
  return static_cast<unsigned>(blocks);
}

void launch(const Call& call, GpuStream stream, const GpuKernel& kernel, const Grid& grid,
            const KernelArguments& arguments) {
  const cuda::CurrentDevice current(call, stream.device);
  const cuda::ProfilerRange range(call);
  cuda::note_launch(call);
  std::array parameters = {const_cast<void*>(arguments.body.data), const_cast<void*>(arguments.functor.data)};
  HEDDLE_CUDA(call, cudaLaunchKernel, kernel.function, dim3(grid.blocks, grid.layers), dim3(grid.lanes, grid.threads),
              parameters.data(), grid.shared_bytes, cuda::typed(stream));
}

}  // namespace gpu::driver
}  // namespace heddle::detail
