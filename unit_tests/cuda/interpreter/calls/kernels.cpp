// The runtime's functions that describe and launch kernels.
#include <vector>

#include "machine/grid.hpp"
#include "runtime/operations.hpp"
#include "runtime/program.hpp"
#include "runtime/runtime.hpp"

using namespace heddle::interpreter;

namespace {

/// What `<<<>>>` holds, until the kernel's stub takes it. The arguments may launch kernels themselves.
struct CallConfiguration {
  dim3 grid, block;
  std::size_t shared_bytes;
  cudaStream_t stream;
};
thread_local std::vector<CallConfiguration> call_configurations;

}  // namespace

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args, size_t sharedMem,
                             cudaStream_t stream) {
  return serve([&](Runtime& runtime) {
    const std::shared_ptr<Stream>& queue = runtime.usable(stream);
    if (queue->device != current_device()) {
      fail(cudaErrorInvalidResourceHandle, "a kernel is launched on device ", current_device(),
           " in a stream of device ", queue->device);
    }
    if (runtime.submit(stream, kernel_work(runtime, func, gridDim, blockDim, sharedMem, args)) &&
        runtime.launches_block)
      Streams::wait_for(runtime.streams.end_of(queue));
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  for (unsigned k = 0; k < config->numAttrs; ++k) {
    // That one only lets a kernel start early.
    if (const int id = config->attrs[k].id; id != cudaLaunchAttributeProgrammaticStreamSerialization)
      return serve([&](Runtime& /*runtime*/) {
        fail(cudaErrorNotSupported, "the launch attribute number ", id, " is unknown");
      });
  }
  return cudaLaunchKernel(func, config->gridDim, config->blockDim, args, config->dynamicSmemBytes, config->stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return serve([&](Runtime& /*runtime*/) {
    const Kernel& kernel = find_kernel(func);
    *attr = {};
    attr->maxThreadsPerBlock = static_cast<int>(kernel.function->most_threads);
    attr->sharedSizeBytes = kernel.function->static_shared_bytes;
    attr->maxDynamicSharedSizeBytes = static_cast<int>(kernel.most_dynamic_shared_bytes);
    attr->ptxVersion = attr->binaryVersion = kernel.architecture;
  });
}

/// The other attributes are hints.
cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return serve([&](Runtime& /*runtime*/) {
    Kernel& kernel = find_kernel(func);
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    require(value >= 0 && kernel.function->static_shared_bytes + value <= gpu::shared_per_block_on_request);
    kernel.most_dynamic_shared_bytes = static_cast<Word>(value);
  });
}

#if CUDART_VERSION >= 12040
cudaError_t cudaFuncGetParamInfo(const void* func, size_t paramIndex, size_t* paramOffset, size_t* paramSize) {
  return serve([&](Runtime& /*runtime*/) {
    const std::vector<Operand>& parameters = find_kernel(func).function->parameters;
    require(paramIndex < parameters.size() && paramOffset != nullptr);
    *paramOffset = offset_of(parameters[paramIndex].plus);
    if (paramSize != nullptr) *paramSize = parameters[paramIndex].bytes;
  });
}
#endif

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func, int blockSize,
                                                          size_t dynamicSMemSize) {
  return serve([&](Runtime& /*runtime*/) {
    const Kernel& kernel = find_kernel(func);
    const bool can_launch = dynamicSMemSize <= kernel.most_dynamic_shared_bytes;
    *numBlocks = can_launch ? static_cast<int>(resident_blocks(*kernel.function, blockSize, dynamicSMemSize)) : 0;
  });
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func, int blockSize,
                                                                   size_t dynamicSMemSize, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize, dynamicSMemSize);
}

// What nvcc makes of `<<<>>>`.
#pragma GCC visibility push(default)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  call_configurations.push_back({grid, block, shared_bytes, stream});
  return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, void* stream) {
  if (call_configurations.empty()) return cudaErrorMissingConfiguration;
  const CallConfiguration last = call_configurations.back();
  call_configurations.pop_back();
  *grid = last.grid;
  *block = last.block;
  *shared_bytes = last.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = last.stream;
  return cudaSuccess;
}
cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* host_address) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(host_address));
  return cudaSuccess;
}
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                               cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
}
#pragma GCC visibility pop
