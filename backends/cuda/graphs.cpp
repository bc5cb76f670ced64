// CUDA's graphs, and the captures of streams that make them.
#include <array>
#include <vector>

#include <heddle/backends/cuda/backend.hpp>
#include <heddle/backends/cuda/devices.hpp>
#include <heddle/backends/cuda/scopes.hpp>
#include <heddle/backends/gpu/device/device.hpp>

namespace heddle::detail {
namespace cuda {
namespace {

/// Calls one of CUDA's functions that add a node, whose own arguments are `rest`.
template <class Add, class... Rest>
void* add_node(const Call& call, const char* function, const gpu::driver::NodePlace& place, Add add, Rest... rest) {
  const DirectUse use(call, place.device);
  std::vector<cudaGraphNode_t> after;
  after.reserve(place.after.size());
  for (void* const node : place.after) after.push_back(static_cast<cudaGraphNode_t>(node));
  cudaGraphNode_t node = nullptr;
  check(call, function, add(&node, static_cast<cudaGraph_t>(place.graph), after.data(), after.size(), rest...));
  return node;
}

}  // namespace

void* add_capture(gpu::CompiledGraph& graph, void* after, gpu::GpuInstance* instance, Label label,
                  FunctionRef<> queue) {
  const Call call{"cuda_capture", label};
  const int device = gpu::require_instance(call, instance).device.number();
  const gpu::driver::GpuStream stream = {gpu::stream_of(instance), device};
  const CurrentDevice current(call, stream.device);
  HEDDLE_CUDA(call, cudaStreamBeginCapture, typed(stream), cudaStreamCaptureModeThreadLocal);
  cudaGraph_t captured = nullptr;
  try {
    queue();
  } catch (...) {
    forget(cudaStreamEndCapture(typed(stream), &captured));
    if (captured != nullptr) gpu::driver::destroy_graph(captured);
    throw;
  }
  HEDDLE_CUDA(call, cudaStreamEndCapture, typed(stream), &captured);
  graph.keep(captured, gpu::driver::destroy_graph);
  return add_node(call, "cudaGraphAddChildGraphNode", {graph.native(), stream.device, {&after, 1}},
                  cudaGraphAddChildGraphNode, captured);
}

}  // namespace cuda

namespace gpu::driver {

StreamCapture capture_of(const Call& call, GpuStream stream) {
  const cuda::CurrentDevice current(call, stream.device);
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  unsigned long long id = 0;
  cudaGraph_t graph = nullptr;
  const cudaError_t error = cudaStreamGetCaptureInfo(cuda::typed(stream), &status, &id, &graph);
  if (error == cudaErrorStreamCaptureImplicit) {
    cuda::forget(error);
    return {true};
  }
  cuda::check(call, "cudaStreamGetCaptureInfo", error);
  if (status == cudaStreamCaptureStatusActive) return {true, id, graph};
  return {status != cudaStreamCaptureStatusNone};
}

// The legacy stream cannot be used while any stream that it would wait for is being captured, and says so.
bool has_capture(const Call& call, int device) { return capture_of(call, {cudaStreamLegacy, device}).is_on; }

void watch_graph(const Call& call, int device, void* graph, void (*done)(void*), void* context) {
  const cuda::DirectUse use(call, device);
  cudaUserObject_t object = nullptr;
  HEDDLE_CUDA(call, cudaUserObjectCreate, &object, context, done, 1, cudaUserObjectNoDestructorSync);
  HEDDLE_CUDA(call, cudaGraphRetainUserObject, static_cast<cudaGraph_t>(graph), object, 1, cudaGraphUserObjectMove);
}

void* create_graph(const Call& call, int device) {
  const cuda::DirectUse use(call, device);
  cudaGraph_t graph = nullptr;
  HEDDLE_CUDA(call, cudaGraphCreate, &graph, 0);
  return graph;
}

void destroy_graph(void* graph) noexcept { cuda::forget(cudaGraphDestroy(static_cast<cudaGraph_t>(graph))); }

void* add_empty(const Call& call, const NodePlace& place) {
  return cuda::add_node(call, "cudaGraphAddEmptyNode", place, cudaGraphAddEmptyNode);
}

void* add_kernel(const Call& call, const NodePlace& place, const GpuKernel& kernel, const Grid& grid,
                 const KernelArguments& arguments) {
  std::array parameters = {const_cast<void*>(arguments.body.data), const_cast<void*>(arguments.functor.data)};
  cudaKernelNodeParams node = {};
  node.func = const_cast<void*>(kernel.function);
  node.gridDim = dim3(grid.blocks, grid.layers);
  node.blockDim = dim3(grid.lanes, grid.threads);
  node.sharedMemBytes = static_cast<unsigned>(grid.shared_bytes);
  node.kernelParams = parameters.data();
  return cuda::add_node(call, "cudaGraphAddKernelNode", place, cudaGraphAddKernelNode, &node);
}

void* add_host(const Call& call, const NodePlace& place, void (*run)(void*), void* context) {
  const cudaHostNodeParams node = {run, context};
  return cuda::add_node(call, "cudaGraphAddHostNode", place, cudaGraphAddHostNode, &node);
}

void* instantiate(const Call& call, int device, void* graph) {
  const cuda::DirectUse use(call, device);
  cudaGraphExec_t executable = nullptr;
  HEDDLE_CUDA(call, cudaGraphInstantiate, &executable, static_cast<cudaGraph_t>(graph), 0);
  return executable;
}

void launch_graph(const Call& call, GpuStream stream, void* executable) {
  const cuda::CurrentDevice current(call, stream.device);
  const cuda::ProfilerRange range(call);
  cuda::note_launch(call);
  HEDDLE_CUDA(call, cudaGraphLaunch, static_cast<cudaGraphExec_t>(executable), cuda::typed(stream));
}

void destroy_executable(void* executable) noexcept {
  cuda::forget(cudaGraphExecDestroy(static_cast<cudaGraphExec_t>(executable)));
}

}  // namespace gpu::driver
}  // namespace heddle::detail
