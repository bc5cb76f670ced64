// The execution space that runs on an NVIDIA GPU, and its memory spaces.
#pragma once

#include <heddle/backends/cuda/current_device.hpp>
#include <heddle/backends/cuda/forward.hpp>
#include <heddle/backends/gpu/backend.hpp>
#include <heddle/backends/gpu/cuda_spaces.hpp>

// As the CUDA runtime declares them.
struct CUgraph_st;
struct CUgraphExec_st;
struct CUgraphNode_st;

namespace heddle {

namespace detail::cuda {

/// Adds to `graph` a node of all that `queue` puts in the instance's stream, and gives that node.
void* add_capture(gpu::CompiledGraph& graph, void* after, gpu::GpuInstance* instance, Label label, FunctionRef<> queue);

struct CudaGraph : gpu::GpuGraph<Cuda, CUgraphExec_st*> {
  using NativeGraph = CUgraph_st*;
  using NativeNode = CUgraphNode_st*;
  using GpuGraph::GpuGraph;

  void* add_capture(void* after, const Cuda& space, Label label, FunctionRef<> queue) {
    return cuda::add_capture(*this, after, space.impl_instance(), label, queue);
  }
};

}  // namespace detail::cuda

template <>
struct detail::Backend<Cuda> : detail::gpu::Backend<Cuda> {
  using Graph = cuda::CudaGraph;
};

}  // namespace heddle
