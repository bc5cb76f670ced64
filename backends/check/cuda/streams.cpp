// The runtime's calls for streams and events, and those that wait.
#include <chrono>
#include <map>
#include <memory>

#include <heddle/backends/check/cuda/calls.hpp>

namespace heddle::detail::check {
namespace {

struct Event {
  using Time = std::chrono::steady_clock::time_point;

  bool is_timed;
  Frontier frontier{};
  std::shared_ptr<Time> time{};  ///< Null until it is recorded, and set when the device gets there.
};

/// Never destroyed: a static object may hold an event.
std::map<cudaEvent_t, Event>& events() {
  static auto* const all = new std::map<cudaEvent_t, Event>;
  return *all;
}
/// No two events ever have the same handle, so a stale one is noticed.
constinit std::uintptr_t events_created = 0;

/// Null, after a report, if the program has no such event.
Event* find_event(const RuntimeCall& runtime, cudaEvent_t handle) {
  if (const auto found = events().find(handle); found != events().end()) return &found->second;
  runtime.refuse("its event was destroyed, or never made", cudaErrorInvalidResourceHandle);
  return nullptr;
}

/// The first query of waiting work finds it undone, as it may be on a GPU, and the next finds it done.
cudaError_t query(const Frontier& frontier) {
  if (device->queues.has_reached(frontier)) return wait_for(frontier), cudaSuccess;
  device->queues.run_to(frontier);
  return cudaErrorNotReady;
}

}  // namespace
}  // namespace heddle::detail::check

namespace check = heddle::detail::check;

cudaError_t cudaDeviceSynchronize() {
  const check::RuntimeCall runtime("cudaDeviceSynchronize");
  const auto frontier = check::device->queues.frontier_of_device(check::current_device());
  frontier ? check::wait_for(*frontier) : check::wait_for_all();
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  const check::RuntimeCall runtime("cudaStreamCreate");
  if (stream == nullptr || flags > cudaStreamNonBlocking) return check::failed_with(cudaErrorInvalidValue);
  const auto kind = flags == cudaStreamDefault ? check::StreamKind::blocking : check::StreamKind::non_blocking;
  *stream = static_cast<cudaStream_t>(check::device->queues.create(check::current_device(), kind).handle());
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

// There is one priority.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  for (int* const bound : {least, greatest}) {
    if (bound != nullptr) *bound = 0;
  }
  return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  const check::RuntimeCall runtime("cudaStreamGetFlags");
  const check::Stream* const queue = runtime.stream(stream);
  if (queue == nullptr) return cudaErrorInvalidResourceHandle;
  return check::answer(flags,
                       queue->kind == check::StreamKind::non_blocking ? cudaStreamNonBlocking : cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const check::RuntimeCall runtime("cudaStreamDestroy");
  check::Stream* const queue = runtime.stream(stream);
  if (queue == nullptr) return cudaErrorInvalidResourceHandle;
  if (queue->handle() != stream) return check::failed_with(cudaErrorInvalidResourceHandle);
  check::device->queues.destroy(*queue);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const check::RuntimeCall runtime("cudaStreamSynchronize");
  check::Stream* const queue = runtime.stream(stream);
  if (queue == nullptr) return cudaErrorInvalidResourceHandle;
  check::wait_for(*queue);
  return cudaSuccess;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  const check::RuntimeCall runtime("cudaStreamQuery");
  check::Stream* const queue = runtime.stream(stream);
  return queue != nullptr ? check::query(check::device->queues.frontier_of(*queue)) : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const check::RuntimeCall runtime("cudaStreamWaitEvent");
  check::Stream* const queue = runtime.stream(stream);
  const check::Event* const found = check::find_event(runtime, event);
  if (queue == nullptr || found == nullptr) return cudaErrorInvalidResourceHandle;
  queue->follow(found->frontier);
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  const check::RuntimeCall runtime("cudaEventCreate");
  if (event == nullptr) return check::failed_with(cudaErrorInvalidValue);
  *event = reinterpret_cast<cudaEvent_t>(++check::events_created << 4);
  check::events().emplace(*event, check::Event{(flags & cudaEventDisableTiming) == 0});
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const check::RuntimeCall runtime("cudaEventDestroy");
  if (check::find_event(runtime, event) == nullptr) return cudaErrorInvalidResourceHandle;
  check::events().erase(event);
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const check::RuntimeCall runtime("cudaEventRecord");
  check::Stream* const queue = runtime.stream(stream);
  check::Event* const found = check::find_event(runtime, event);
  if (queue == nullptr || found == nullptr) return cudaErrorInvalidResourceHandle;
  found->time = std::make_shared<check::Event::Time>();
  check::enqueue(*queue, [time = found->time] { *time = std::chrono::steady_clock::now(); });
  found->frontier = check::device->queues.frontier_of(*queue);
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const check::RuntimeCall runtime("cudaEventSynchronize");
  const check::Event* const found = check::find_event(runtime, event);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  check::wait_for(found->frontier);
  return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const check::RuntimeCall runtime("cudaEventQuery");
  const check::Event* const found = check::find_event(runtime, event);
  return found != nullptr ? check::query(found->frontier) : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const check::RuntimeCall runtime("cudaEventElapsedTime");
  const check::Event* const first = check::find_event(runtime, start);
  const check::Event* const last = check::find_event(runtime, end);
  for (const check::Event* const event : {first, last}) {
    if (event == nullptr || !event->is_timed || event->time == nullptr)
      return check::failed_with(cudaErrorInvalidResourceHandle);
  }
  check::Frontier both = first->frontier;
  both.join(last->frontier);
  if (check::query(both) != cudaSuccess) return cudaErrorNotReady;
  return check::answer(milliseconds, std::chrono::duration<float, std::milli>(*last->time - *first->time).count());
}
