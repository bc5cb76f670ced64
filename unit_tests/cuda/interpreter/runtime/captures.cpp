#include "runtime/captures.hpp"

#include <algorithm>
#include <utility>

#include "machine/fault.hpp"

namespace heddle::interpreter {
namespace {

bool shuts_out(const Capture& capture, const Stream& stream) {
  return stream.is_legacy && std::ranges::any_of(capture.streams, [&](const std::shared_ptr<Stream>& captured) {
           return captured->device == stream.device && captured->is_blocking();
         });
}

}  // namespace

cudaStreamCaptureMode& capture_mode() {
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

void Captures::begin(const std::shared_ptr<Stream>& stream, cudaStreamCaptureMode mode, cudaGraph_t graph,
                     Nodes frontier) {
  if (stream->is_legacy) fail(cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured");
  if (stream->capture != nullptr) fail(cudaErrorIllegalState, "a capture begins in a stream that is being captured");
  const bool owns_graph = graph == nullptr;
  if (owns_graph) graph = graphs_.create();
  graphs_.require_in(graph, frontier);
  graphs_.find(graph).is_being_captured = true;
  stream->capture = std::make_shared<Capture>(Capture{++last_id_, mode, graph, owns_graph, {stream}});
  stream->frontier = std::move(frontier);
  active_.push_back(stream->capture);
}

cudaGraph_t Captures::end(Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.capture;
  if (capture == nullptr) fail(cudaErrorIllegalState, "a capture ends in a stream that is not being captured");
  if (capture->streams.front().get() != &stream) {
    capture->is_invalid = true;
    fail(cudaErrorStreamCaptureUnmatched, "a capture ends in another stream than it began in");
  }
  if (capture->mode != cudaStreamCaptureModeRelaxed && capture->thread != std::this_thread::get_id()) {
    capture->is_invalid = true;
    fail(cudaErrorStreamCaptureWrongThread, "a capture ends on another thread than it began on");
  }
  if (capture->is_invalid || !is_joined(*capture)) {
    abandon(capture);
    require(!capture->is_invalid, cudaErrorStreamCaptureInvalidated);
    fail(cudaErrorStreamCaptureUnjoined, "a capture ends before its first stream has waited for all the others");
  }
  release(capture);
  return capture->graph;
}

void Captures::abandon(std::shared_ptr<Capture> capture) {
  release(capture);
  if (capture->owns_graph) graphs_.destroy(capture->graph);
}

void Captures::release(const std::shared_ptr<Capture>& capture) {
  for (const std::shared_ptr<Stream>& stream : std::exchange(capture->streams, {})) {
    stream->capture = nullptr;
    stream->frontier.clear();
  }
  graphs_.find(capture->graph).is_being_captured = false;
  std::erase(active_, capture);
}

bool Captures::is_joined(const Capture& capture) {
  std::set<cudaGraphNode_t> reached;
  for (Nodes next = capture.streams.front()->frontier; !next.empty();) {
    cudaGraphNode_t node = next.back();
    next.pop_back();
    if (!reached.insert(node).second) continue;
    const Nodes& before = graphs_.find(node).dependencies;
    next.insert(next.end(), before.begin(), before.end());
  }
  return std::ranges::all_of(capture.streams, [&](const std::shared_ptr<Stream>& stream) {
    return std::ranges::all_of(stream->frontier, [&](cudaGraphNode_t node) { return reached.contains(node); });
  });
}

void Captures::join(const std::shared_ptr<Stream>& stream, const std::shared_ptr<Capture>& capture,
                    const Nodes& nodes) {
  require(!capture->is_invalid, cudaErrorStreamCaptureInvalidated);
  if (stream->is_legacy) {
    capture->is_invalid = true;
    fail(cudaErrorStreamCaptureImplicit, "the default stream waits for an event of a capture");
  }
  if (stream->capture == nullptr) {
    stream->capture = capture;
    capture->streams.push_back(stream);
  } else if (stream->capture != capture) {
    capture->is_invalid = stream->capture->is_invalid = true;
    fail(cudaErrorStreamCaptureMerge, "a stream of one capture waits for an event of another");
  }
  for (cudaGraphNode_t node : nodes) {
    if (std::ranges::count(stream->frontier, node) == 0) stream->frontier.push_back(node);
  }
}

/// Gives whether there was any.
template <class Offends>
bool Captures::invalidate(const Offends& offends) {
  bool any = false;
  for (const std::shared_ptr<Capture>& capture : active_) {
    if (offends(*capture)) any = capture->is_invalid = true;
  }
  return any;
}

bool Captures::is_shut_out(const Stream& stream) const {
  return std::ranges::any_of(active_, [&](const auto& capture) { return shuts_out(*capture, stream); });
}

void Captures::require_usable(const Stream& stream) {
  if (invalidate([&](const Capture& capture) { return shuts_out(capture, stream); }))
    fail(cudaErrorStreamCaptureImplicit, "the default stream is used while a blocking stream is being captured");
  require(stream.capture == nullptr || !stream.capture->is_invalid, cudaErrorStreamCaptureInvalidated);
}

void Captures::require_uncaptured(const Stream& stream, const char* call) {
  if (invalidate([&](const Capture& capture) { return stream.capture.get() == &capture; }))
    fail(cudaErrorStreamCaptureUnsupported, call, " is called on a stream that is being captured");
}

void Captures::require_none_on(int device, const char* call) {
  const auto is_there = [&](const std::shared_ptr<Stream>& stream) { return stream->device == device; };
  if (invalidate([&](const Capture& capture) { return std::ranges::any_of(capture.streams, is_there); }))
    fail(cudaErrorStreamCaptureUnsupported, call, " is called while a stream of the device is being captured");
}

void Captures::require_safe(const char* call) {
  if (capture_mode() == cudaStreamCaptureModeRelaxed) return;
  const auto forbids = [](const Capture& capture) {
    if (capture.thread == std::this_thread::get_id()) return capture.mode != cudaStreamCaptureModeRelaxed;
    return capture.mode == cudaStreamCaptureModeGlobal && capture_mode() == cudaStreamCaptureModeGlobal;
  };
  if (invalidate(forbids))
    fail(cudaErrorStreamCaptureUnsupported, call, " is called during a capture whose mode forbids it");
}

}  // namespace heddle::interpreter
