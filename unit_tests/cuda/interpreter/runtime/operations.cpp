#include "runtime/operations.hpp"

#include <cstring>

#include "machine/grid.hpp"
#include "runtime/program.hpp"

namespace heddle::interpreter {
namespace {

bool fits(const dim3& size, const dim3& largest) {
  return volume(size) != 0 && size.x <= largest.x && size.y <= largest.y && size.z <= largest.z;
}

std::byte* row_at(const Rows& rows, const Shape& shape, Word number) {
  return bytes_at(rows.start + number / shape.height * rows.slice_pitch + number % shape.height * rows.pitch);
}

/// Memory may be freed between the making of work and its running, which a GPU takes for an illegal address.
void require_still_there(const Rows& rows, const Shape& shape, bool was_allocated) {
  if (!was_allocated) return;
  const Allocation* const found = global_memory().find(rows.start);
  if (found == nullptr || !found->holds(rows.start, rows.span(shape)))
    fail(cudaErrorIllegalAddress, "a copy or fill runs after its memory was freed");
}

}  // namespace

const Allocation* allocation_of(const Rows& rows, const Shape& shape) {
  require(shape.height == 1 || shape.width <= rows.pitch, cudaErrorInvalidPitchValue);
  const Allocation* const found = global_memory().find(rows.start);
  if (found == nullptr && rows.start != 0 && window_of(rows.start) == Window::host) return nullptr;
  if (found == nullptr || !found->holds(rows.start, rows.span(shape)))
    fail(cudaErrorInvalidValue, "a copy or fill of ", rows.span(shape), " bytes does not lie within one allocation");
  return found;
}

Copy copy_of(const cudaMemcpy3DParms& parameters) {
  if (parameters.srcArray != nullptr || parameters.dstArray != nullptr)
    fail(cudaErrorNotSupported, "CUDA arrays are unknown");
  const auto rows = [](const cudaPitchedPtr& base, const cudaPos& at) {
    const Word slice = base.pitch * base.ysize;
    return Rows{address_of(base.ptr) + at.z * slice + at.y * base.pitch + at.x, base.pitch, slice};
  };
  const cudaExtent& extent = parameters.extent;
  return {rows(parameters.dstPtr, parameters.dstPos),
          rows(parameters.srcPtr, parameters.srcPos),
          {extent.width, extent.height, extent.depth}};
}

Work kernel_work(Runtime& runtime, const void* host_address, dim3 grid, dim3 block, Word shared_bytes,
                 void** arguments) {
  const Kernel& kernel = find_kernel(host_address);
  Function& function = *kernel.function;
  require(fits(grid, gpu::largest_grid) && fits(block, gpu::largest_block) && volume(block) <= gpu::largest_block.x,
          cudaErrorInvalidConfiguration);
  require(volume(block) <= function.most_threads && shared_bytes <= kernel.most_dynamic_shared_bytes);
  require(arguments != nullptr || function.parameters.empty());

  const auto call = std::make_shared<KernelCall>(KernelCall{
      host_address,
      {current_device(), &function, grid, block, shared_bytes, std::vector(function.parameter_bytes, garbage)}});
  for (const Operand& parameter : function.parameters) {
    call->arguments.push_back(call->launch.parameters.data() + offset_of(parameter.plus));
    std::memcpy(call->arguments.back(), *arguments++, parameter.bytes);
  }
  const auto run = [&runtime, call] {
    try {
      run_grid(call->launch, runtime.random);
    } catch (const Fault& fault) {
      runtime.lost = fault.code;
      throw;
    }
  };
  return {cudaGraphNodeTypeKernel, run, call};
}

Work kernel_work(Runtime& runtime, const cudaKernelNodeParams* node) {
  require(node != nullptr && (node->extra == nullptr || node->kernelParams == nullptr));
  if (node->extra != nullptr) fail(cudaErrorNotSupported, "a kernel's arguments in `extra` are unknown");
  return kernel_work(runtime, node->func, node->gridDim, node->blockDim, node->sharedMemBytes, node->kernelParams);
}

Work copy_work(const Copy& copy) {
  const bool to_allocation = allocation_of(copy.to, copy.shape) != nullptr;
  const bool from_allocation = allocation_of(copy.from, copy.shape) != nullptr;
  const auto run = [=] {
    const Shape& shape = copy.shape;
    require_still_there(copy.to, shape, to_allocation);
    require_still_there(copy.from, shape, from_allocation);
    for (Word row = 0; row < shape.height * shape.depth; ++row)
      std::memmove(row_at(copy.to, shape, row), row_at(copy.from, shape, row), shape.width);
  };
  return {cudaGraphNodeTypeMemcpy, run};
}

Work fill_work(int device, const Rows& to, const Shape& shape, unsigned value, Word element_bytes) {
  const Allocation* const found = allocation_of(to, shape);
  if (found == nullptr) fail(cudaErrorInvalidValue, "a fill of memory that is not the device's to touch");
  if (!global_memory().can_touch(device, *found))
    fail(cudaErrorInvalidValue, "a fill on device ", device, " of memory of device ", found->device);
  const auto run = [=] {
    require_still_there(to, shape, true);
    for (Word row = 0; row < shape.height * shape.depth; ++row) {
      std::byte* const start = row_at(to, shape, row);
      if (element_bytes == 1) {
        std::memset(start, static_cast<int>(value), shape.width);
        continue;
      }
      for (Word at = 0; at < shape.width; at += element_bytes) std::memcpy(start + at, &value, element_bytes);
    }
  };
  return {cudaGraphNodeTypeMemset, run};
}

Work host_work(cudaHostFn_t function, void* data) {
  require(function != nullptr);
  return {cudaGraphNodeTypeHost, [=] { call_back([=] { function(data); }); }};
}

}  // namespace heddle::interpreter
