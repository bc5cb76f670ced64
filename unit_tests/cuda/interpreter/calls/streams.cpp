// The runtime's functions for streams and their capture.
#include <algorithm>
#include <utility>
#include <vector>

#include "calls/edges.hpp"
#include "runtime/operations.hpp"
#include "runtime/runtime.hpp"

using namespace heddle::interpreter;

namespace {

/// The end of a stream's work, for the host to wait for.
Mark end_for_host(Runtime& runtime, cudaStream_t handle, const char* call) {
  runtime.captures.require_uncaptured(*runtime.streams.find(handle), call);
  const std::shared_ptr<Stream>& stream = runtime.usable(handle);
  runtime.captures.require_safe(call);
  return runtime.streams.end_of(stream);
}

bool is_mode(cudaStreamCaptureMode mode) {
  return mode == cudaStreamCaptureModeGlobal || mode == cudaStreamCaptureModeThreadLocal ||
         mode == cudaStreamCaptureModeRelaxed;
}

}  // namespace

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
  return serve([&](Runtime& runtime) { *pStream = runtime.streams.create(flags); });
}
cudaError_t cudaStreamCreate(cudaStream_t* pStream) { return cudaStreamCreateWithFlags(pStream, cudaStreamDefault); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(pStream, flags);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return serve([&](Runtime& runtime) {
    const std::shared_ptr<Stream> found = runtime.streams.find(stream);
    runtime.streams.destroy(stream);
    if (found->capture != nullptr && found->capture->streams.front() == found) runtime.captures.abandon(found->capture);
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned* flags) {
  return serve([&](Runtime& runtime) { *flags = runtime.streams.find(hStream)->flags; });
}
#if CUDART_VERSION >= 12080
cudaError_t cudaStreamGetDevice(cudaStream_t hStream, int* device) {
  return serve([&](Runtime& runtime) {
    const Stream& stream = *runtime.streams.find(hStream);
    runtime.captures.require_uncaptured(stream, "cudaStreamGetDevice");  // Undocumented, but CUDA 13.0 refuses.
    *device = stream.device;
  });
}
#endif

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return serve([&](Runtime& runtime) { Streams::wait_for(end_for_host(runtime, stream, "cudaStreamSynchronize")); });
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return serve([&](Runtime& runtime) {
    require(Streams::poll(end_for_host(runtime, stream, "cudaStreamQuery")), cudaErrorNotReady);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
  return serve([&](Runtime& runtime) { runtime.submit(stream, host_work(fn, userData)); });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return serve([&](Runtime& runtime) {
    require(is_mode(mode));
    runtime.captures.begin(runtime.streams.find(stream), mode, nullptr, {});
  });
}
#if CUDART_VERSION >= 12030
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* dependencyData, size_t numDependencies,
                                          cudaStreamCaptureMode mode) {
  return serve([&](Runtime& runtime) {
    require(is_mode(mode) && graph != nullptr);
    require_plain_edges(dependencyData, numDependencies);
    runtime.captures.begin(runtime.streams.find(stream), mode, graph, nodes_in(dependencies, numDependencies));
  });
}
#endif
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
  cudaGraph_t graph = nullptr;
  const cudaError_t error =
      serve([&](Runtime& runtime) { graph = runtime.captures.end(*runtime.streams.find(stream)); });
  if (pGraph != nullptr) *pGraph = graph;
  return error;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* captureStatus_out,
                                     unsigned long long* id_out, cudaGraph_t* graph_out,
                                     const cudaGraphNode_t** dependencies_out,
                                     HEDDLE_SINCE_CUDA_13(const cudaGraphEdgeData** edgeData_out, )
                                         size_t* numDependencies_out) {
  return serve([&](Runtime& runtime) {
    const Stream& found = *runtime.streams.find(stream);
    require(captureStatus_out != nullptr);
    require(!runtime.captures.is_shut_out(found), cudaErrorStreamCaptureImplicit);
    *captureStatus_out = found.capture == nullptr    ? cudaStreamCaptureStatusNone
                         : found.capture->is_invalid ? cudaStreamCaptureStatusInvalidated
                                                     : cudaStreamCaptureStatusActive;
    if (*captureStatus_out != cudaStreamCaptureStatusActive) return;
    if (id_out != nullptr) *id_out = found.capture->id;
    if (graph_out != nullptr) *graph_out = found.capture->graph;
    if (dependencies_out != nullptr) *dependencies_out = found.frontier.data();
    if (numDependencies_out != nullptr) *numDependencies_out = found.frontier.size();
#if CUDART_VERSION >= 13000
    require(edgeData_out == nullptr || dependencies_out != nullptr);
    if (edgeData_out != nullptr) *edgeData_out = plain_edges(found.frontier.size());
#endif
  });
}
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
  return cudaStreamGetCaptureInfo(stream, pCaptureStatus);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                HEDDLE_SINCE_CUDA_13(const cudaGraphEdgeData* dependencyData, )
                                                    size_t numDependencies,
                                                unsigned flags) {
  return serve([&](Runtime& runtime) {
    HEDDLE_SINCE_CUDA_13(require_plain_edges(dependencyData, numDependencies);)
    const std::shared_ptr<Stream>& found = runtime.usable(stream);
    require(found->capture != nullptr, cudaErrorIllegalState);
    require(flags == cudaStreamAddCaptureDependencies || flags == cudaStreamSetCaptureDependencies);
    const Nodes nodes = nodes_in(dependencies, numDependencies);
    runtime.graphs.require_in(found->capture->graph, nodes);
    if (flags == cudaStreamSetCaptureDependencies) found->frontier.clear();
    Captures::join(found, found->capture, nodes);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  if (mode == nullptr || !is_mode(*mode)) return last_error() = cudaErrorInvalidValue;
  std::swap(*mode, capture_mode());
  return cudaSuccess;
}
