// The runtime's calls for streams and events, and those that wait.
#include <chrono>
#include <map>
#include <memory>

#include <heddle/backends/check/cuda/calls.hpp>

struct CUevent_st {
  using Time = std::chrono::steady_clock::time_point;

  bool is_timed;
  heddle::detail::check::Frontier frontier{};
  std::shared_ptr<Time> time{};  ///< Null until it is recorded, and set when the device gets there.
};

namespace heddle::detail::check {
namespace {

/// Never destroyed: a static object may hold an event.
std::map<cudaEvent_t, std::unique_ptr<CUevent_st>>& events() {
  static auto* const all = new std::map<cudaEvent_t, std::unique_ptr<CUevent_st>>;
  return *all;
}

bool is_event(const RuntimeCall& runtime, cudaEvent_t event) {
  if (events().contains(event)) return true;
  runtime.refuse("its event was destroyed, or never made", cudaErrorInvalidResourceHandle);
  return false;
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
  check::wait_for_all();
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  const check::RuntimeCall runtime("cudaStreamCreate");
  if (stream == nullptr || flags > cudaStreamNonBlocking) return check::failed_with(cudaErrorInvalidValue);
  const auto kind = flags == cudaStreamDefault ? check::StreamKind::blocking : check::StreamKind::apart;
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
  return check::answer(flags, queue->kind == check::StreamKind::apart ? cudaStreamNonBlocking : cudaStreamDefault);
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
  check::wait_for(check::device->queues.frontier_of(*queue));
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
  if (queue == nullptr || !check::is_event(runtime, event)) return cudaErrorInvalidResourceHandle;
  queue->follow(event->frontier);
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  const check::RuntimeCall runtime("cudaEventCreate");
  if (event == nullptr) return check::failed_with(cudaErrorInvalidValue);
  auto made = std::make_unique<CUevent_st>(CUevent_st{(flags & cudaEventDisableTiming) == 0});
  *event = made.get();
  check::events().emplace(*event, std::move(made));
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const check::RuntimeCall runtime("cudaEventDestroy");
  if (!check::is_event(runtime, event)) return cudaErrorInvalidResourceHandle;
  check::events().erase(event);
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const check::RuntimeCall runtime("cudaEventRecord");
  check::Stream* const queue = runtime.stream(stream);
  if (queue == nullptr || !check::is_event(runtime, event)) return cudaErrorInvalidResourceHandle;
  event->time = std::make_shared<CUevent_st::Time>();
  check::enqueue(*queue, [time = event->time] { *time = std::chrono::steady_clock::now(); });
  event->frontier = check::device->queues.frontier_of(*queue);
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const check::RuntimeCall runtime("cudaEventSynchronize");
  if (!check::is_event(runtime, event)) return cudaErrorInvalidResourceHandle;
  check::wait_for(event->frontier);
  return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const check::RuntimeCall runtime("cudaEventQuery");
  return check::is_event(runtime, event) ? check::query(event->frontier) : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const check::RuntimeCall runtime("cudaEventElapsedTime");
  for (CUevent_st* const event : {start, end}) {
    if (!check::is_event(runtime, event)) return cudaErrorInvalidResourceHandle;
    if (!event->is_timed || event->time == nullptr) return check::failed_with(cudaErrorInvalidResourceHandle);
  }
  check::Frontier both = start->frontier;
  both.join(end->frontier);
  if (check::query(both) != cudaSuccess) return cudaErrorNotReady;
  return check::answer(milliseconds, std::chrono::duration<float, std::milli>(*end->time - *start->time).count());
}
