// The runtime's functions for streams and events.
#include <chrono>
#include <map>
#include <memory>

#include "runtime/device.hpp"

using namespace heddle::interpreter;

namespace {

struct Event {
  using Time = std::chrono::steady_clock::time_point;
  Mark mark;
  std::shared_ptr<Time> time;  ///< Null until it is recorded, and set when the mark is reached.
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

}  // namespace

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
  return serve([&](Device& device) { *pStream = device.streams.create(flags); });
}
cudaError_t cudaStreamCreate(cudaStream_t* pStream) { return cudaStreamCreateWithFlags(pStream, cudaStreamDefault); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(pStream, flags);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return serve([&](Device& device) { device.streams.destroy(stream); });
}

#if CUDART_VERSION >= 12080
cudaError_t cudaStreamGetDevice(cudaStream_t hStream, int* device) {
  return serve([&](Device& state) {
    state.streams.find(hStream);
    *device = 0;
  });
}
#endif

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return serve([&](Device& device) { Streams::wait_for(device.streams.end_of(stream)); });
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return serve([&](Device& device) { require(Streams::poll(device.streams.end_of(stream)), cudaErrorNotReady); });
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return serve([&](Device& device) { device.streams.enqueue(stream, [] {}, {find_event(event).mark}); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return serve([&](Device& /*device*/) {
    static std::uintptr_t last_handle = 0;
    events()[*event = reinterpret_cast<cudaEvent_t>(++last_handle)] = {};
  });
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return serve([&](Device& /*device*/) { require(events().erase(event) != 0, cudaErrorInvalidResourceHandle); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return serve([&](Device& device) {
    Event& recorded = find_event(event);
    recorded.time = std::make_shared<Event::Time>();
    device.streams.enqueue(stream, [time = recorded.time] { *time = std::chrono::steady_clock::now(); });
    recorded.mark = device.streams.end_of(stream);
  });
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
  return serve([&](Device& /*device*/) { require(Streams::poll(find_event(event).mark), cudaErrorNotReady); });
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return serve([&](Device& /*device*/) { Streams::wait_for(find_event(event).mark); });
}
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  return serve([&](Device& /*device*/) {
    const Event &first = find_event(start), &second = find_event(end);
    require(first.time != nullptr && second.time != nullptr, cudaErrorInvalidResourceHandle);
    require(first.mark.is_reached() && second.mark.is_reached(), cudaErrorNotReady);
    *ms = std::chrono::duration<float, std::milli>(*second.time - *first.time).count();
  });
}
