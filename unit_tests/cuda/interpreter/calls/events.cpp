// The runtime's functions for events.
#include <chrono>
#include <map>
#include <memory>

#include "runtime/runtime.hpp"

using namespace heddle::interpreter;

namespace {

struct Event {
  using Time = std::chrono::steady_clock::time_point;

  int device;
  unsigned flags;
  Mark mark = {};
  std::shared_ptr<Time> time = {};        ///< Null until it is recorded, and set when the mark is reached.
  std::shared_ptr<Capture> capture = {};  ///< If it was last recorded in one, where it stands for these nodes.
  Nodes nodes = {};
};

std::map<cudaEvent_t, Event>& events() {
  static auto* const all = new std::map<cudaEvent_t, Event>;
  return *all;
}

Event& find_event(cudaEvent_t handle) {
  const auto found = events().find(handle);
  if (found == events().end())
    fail(cudaErrorInvalidResourceHandle, "an event is used that was destroyed, or never made");
  return found->second;
}

/// An event for the host to ask about.
const Event& find_for_host(Runtime& runtime, cudaEvent_t handle, const char* call) {
  const Event& event = find_event(handle);
  if (event.capture != nullptr) {
    event.capture->is_invalid = true;
    fail(cudaErrorCapturedEvent, call, " is called on an event that was last recorded in a capture");
  }
  runtime.captures.require_safe(call);
  return event;
}

void refuse_external(unsigned flags) {
  if (flags != 0) fail(cudaErrorNotSupported, "nodes that record or wait for an external event are unknown");
}

}  // namespace

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return serve([&](Runtime& /*runtime*/) {
    static std::uintptr_t last_handle = 0;
    events()[*event = reinterpret_cast<cudaEvent_t>(++last_handle)] = {current_device(), flags};
  });
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return serve([&](Runtime& /*runtime*/) { require(events().erase(event) != 0, cudaErrorInvalidResourceHandle); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return serve([&](Runtime& runtime) {
    Event& recorded = find_event(event);
    const std::shared_ptr<Stream>& queue = runtime.usable(stream);
    if (recorded.device != queue->device) {
      fail(cudaErrorInvalidResourceHandle, "an event of device ", recorded.device,
           " is recorded in a stream of device ", queue->device);
    }
    refuse_external(flags);
    recorded = {recorded.device, recorded.flags, {}, {}, queue->capture, queue->frontier};
    if (queue->capture != nullptr) return;
    recorded.time = std::make_shared<Event::Time>();
    runtime.streams.enqueue(queue, [time = recorded.time] { *time = std::chrono::steady_clock::now(); });
    recorded.mark = runtime.streams.end_of(queue);
  });
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return serve([&](Runtime& runtime) {
    const Event& awaited = find_event(event);
    const std::shared_ptr<Stream>& queue = runtime.usable(stream);
    refuse_external(flags);
    if (awaited.capture != nullptr) {
      if (awaited.capture->streams.empty())
        fail(cudaErrorCapturedEvent, "a stream waits for an event of a capture that has ended");
      Captures::join(queue, awaited.capture, awaited.nodes);
    } else if (queue->capture == nullptr) {
      runtime.streams.enqueue(queue, [] {}, {awaited.mark});
    } else if (awaited.time != nullptr) {
      queue->capture->is_invalid = true;
      fail(cudaErrorStreamCaptureIsolation, "a stream that is being captured waits for an event from outside");
    }
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return serve([&](Runtime& runtime) {
    require(Streams::poll(find_for_host(runtime, event, "cudaEventQuery").mark), cudaErrorNotReady);
  });
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return serve(
      [&](Runtime& runtime) { Streams::wait_for(find_for_host(runtime, event, "cudaEventSynchronize").mark); });
}
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  return serve([&](Runtime& /*runtime*/) {
    const Event &first = find_event(start), &second = find_event(end);
    require(first.capture == nullptr && second.capture == nullptr, cudaErrorCapturedEvent);
    require(first.time != nullptr && second.time != nullptr && first.device == second.device &&
                ((first.flags | second.flags) & cudaEventDisableTiming) == 0,
            cudaErrorInvalidResourceHandle);
    require(first.mark.is_reached() && second.mark.is_reached(), cudaErrorNotReady);
    *ms = std::chrono::duration<float, std::milli>(*second.time - *first.time).count();
  });
}
