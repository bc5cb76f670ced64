#include "runtime/streams.hpp"

#include <array>
#include <utility>

#include "machine/fault.hpp"
#include "machine/grid.hpp"

namespace heddle::interpreter {
namespace {

/// As with a GPU, a program that queues more than this waits.
constexpr std::size_t most_pending = 1024;
constexpr unsigned polls_per_operation = 16;

Mark last_of(const std::shared_ptr<Stream>& stream) { return {stream, stream->done + stream->pending.size()}; }

}  // namespace

int& current_device() {
  thread_local int device = 0;
  return device;
}

bool Mark::is_reached() const { return stream == nullptr || stream->done >= count; }

cudaStream_t Streams::create(unsigned flags) {
  std::erase_if(others_, [](const auto& entry) { return entry.second->is_destroyed && entry.second->pending.empty(); });
  others_[++last_handle_] = std::make_shared<Stream>(Stream{current_device(), flags});
  return reinterpret_cast<cudaStream_t>(last_handle_);
}

void Streams::destroy(cudaStream_t handle) {
  if (handle == cudaStreamPerThread || find(handle)->is_legacy) throw Fault{cudaErrorInvalidResourceHandle};
  find(handle)->is_destroyed = true;
}

const std::shared_ptr<Stream>& Streams::find(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return legacy(current_device());
  if (handle == cudaStreamPerThread) {
    // An array has no destructor, so a program's static objects can still use it.
    thread_local std::array<cudaStream_t, gpu::most_devices> own = {};
    if (own[current_device()] == nullptr) own[current_device()] = create(cudaStreamDefault);
    handle = own[current_device()];
  }
  const auto found = others_.find(reinterpret_cast<std::uintptr_t>(handle));
  if (found == others_.end() || found->second->is_destroyed)
    fail(cudaErrorInvalidResourceHandle, "a stream is used that was destroyed, or never made");
  return found->second;
}

const std::shared_ptr<Stream>& Streams::legacy(int device) {
  std::shared_ptr<Stream>& stream = legacy_[device];
  if (stream == nullptr) stream = std::make_shared<Stream>(Stream{device, cudaStreamDefault, true});
  return stream;
}

/// A device's default stream and its blocking ones wait for each other's earlier work.
std::vector<Mark> Streams::implicit_waits(const std::shared_ptr<Stream>& stream) {
  std::vector<Mark> waits;
  const auto wait = [&](const std::shared_ptr<Stream>& other) {
    if (other->device == stream->device && other->is_blocking() && !other->pending.empty())
      waits.push_back(last_of(other));
  };
  if (stream->is_legacy) {
    for (const auto& [handle, other] : others_) wait(other);
  } else if (stream->is_blocking()) {
    wait(legacy(stream->device));
  }
  return waits;
}

void Streams::enqueue(const std::shared_ptr<Stream>& stream, std::function<void()> run, std::vector<Mark> after) {
  for (Mark& mark : implicit_waits(stream)) after.push_back(std::move(mark));
  stream->pending.push_back({std::move(run), std::move(after)});
  stream->polls = 0;
  if (stream->pending.size() > most_pending) run_next(*stream);
}

Mark Streams::end_of(const std::shared_ptr<Stream>& stream) {
  if (stream->is_legacy && !implicit_waits(stream).empty()) enqueue(stream, [] {});
  return last_of(stream);
}

void Streams::run_next(Stream& stream) {
  const Stream::Operation operation = std::move(stream.pending.front());
  stream.pending.pop_front();
  for (const Mark& mark : operation.after) wait_for(mark);
  ++stream.done;  // Also if it fails.
  operation.run();
}

void Streams::wait_for(const Mark& mark) {
  while (!mark.is_reached()) run_next(*mark.stream);
}

void Streams::wait_for_device(int device) {
  for (std::vector<Stream*> busy;; busy.clear()) {
    if (!legacy(device)->pending.empty()) busy.push_back(legacy(device).get());
    for (const auto& [handle, stream] : others_) {
      if (stream->device == device && !stream->pending.empty()) busy.push_back(stream.get());
    }
    if (busy.empty()) return;
    run_next(*busy[random_() % busy.size()]);
  }
}

bool Streams::poll(const Mark& mark) {
  if (mark.is_reached()) return true;
  if (++mark.stream->polls % polls_per_operation == 0) run_next(*mark.stream);
  return mark.is_reached();
}

}  // namespace heddle::interpreter
