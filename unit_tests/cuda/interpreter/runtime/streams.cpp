#include "runtime/streams.hpp"

#include <utility>

#include "machine/fault.hpp"

namespace heddle::interpreter {
namespace {

/// As with a GPU, a program that queues more than this waits.
constexpr std::size_t most_pending = 1024;
constexpr unsigned polls_per_operation = 16;

Mark last_of(const std::shared_ptr<Stream>& stream) { return {stream, stream->done + stream->pending.size()}; }

}  // namespace

bool Mark::is_reached() const { return stream == nullptr || stream->done >= count; }

cudaStream_t Streams::create(unsigned flags) {
  std::erase_if(others_, [](const auto& entry) { return entry.second->is_destroyed && entry.second->pending.empty(); });
  others_[++last_handle_] = std::make_shared<Stream>(Stream{flags});
  return reinterpret_cast<cudaStream_t>(last_handle_);
}

void Streams::destroy(cudaStream_t handle) {
  if (handle == cudaStreamPerThread || find(handle) == legacy_) throw Fault{cudaErrorInvalidResourceHandle};
  find(handle)->is_destroyed = true;
}

const std::shared_ptr<Stream>& Streams::find(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return legacy_;
  if (handle == cudaStreamPerThread) {
    thread_local cudaStream_t own = create(cudaStreamDefault);
    handle = own;
  }
  const auto found = others_.find(reinterpret_cast<std::uintptr_t>(handle));
  if (found == others_.end() || found->second->is_destroyed)
    fail(cudaErrorInvalidResourceHandle, "a stream is used that was destroyed, or never made");
  return found->second;
}

/// The default stream and the blocking ones wait for each other's earlier work.
std::vector<Mark> Streams::implicit_waits(const std::shared_ptr<Stream>& stream) {
  const auto blocks = [](const Stream& other) { return (other.flags & cudaStreamNonBlocking) == 0; };
  std::vector<Mark> waits;
  if (stream != legacy_) {
    if (blocks(*stream) && !legacy_->pending.empty()) waits.push_back(last_of(legacy_));
    return waits;
  }
  for (const auto& [handle, other] : others_) {
    if (blocks(*other) && !other->pending.empty()) waits.push_back(last_of(other));
  }
  return waits;
}

void Streams::enqueue(cudaStream_t handle, std::function<void()> run, std::vector<Mark> after) {
  const std::shared_ptr<Stream> stream = find(handle);
  for (Mark& mark : implicit_waits(stream)) after.push_back(std::move(mark));
  stream->pending.push_back({std::move(run), std::move(after)});
  stream->polls = 0;
  if (stream->pending.size() > most_pending) run_next(*stream);
}

Mark Streams::end_of(cudaStream_t handle) {
  if (find(handle) == legacy_ && !implicit_waits(legacy_).empty()) enqueue(handle, [] {});
  return last_of(find(handle));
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

void Streams::wait_for_all() {
  for (std::vector<Stream*> busy;; busy.clear()) {
    if (!legacy_->pending.empty()) busy.push_back(legacy_.get());
    for (const auto& [handle, stream] : others_) {
      if (!stream->pending.empty()) busy.push_back(stream.get());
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
