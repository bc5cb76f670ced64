#include <heddle/backends/check/queues.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace heddle::detail::check {
namespace {

constexpr std::size_t most_waiting = 1024, most_waiting_bytes = 64 << 20, most_to_delete = 1 << 16;

Frontier end_of(const Stream& stream) {
  Frontier frontier = stream.follows != nullptr ? *stream.follows : Frontier();
  frontier.extend(stream.number, stream.end());
  return frontier;
}

}  // namespace

void Stream::follow(const Frontier& frontier) {
  auto joined = std::make_shared<Frontier>(frontier);
  if (follows != nullptr) joined->join(*follows);
  follows = std::move(joined);
}

Stream& Queues::create(int home, StreamKind kind) {
  return *streams_.emplace_back(std::make_unique<Stream>(Stream{++created_, home, kind}));
}

Stream* Queues::find(const void* handle, int home) {
  constexpr std::uintptr_t per_thread = 2;
  thread_local std::map<int, const void*> own_handles;
  const auto value = reinterpret_cast<std::uintptr_t>(handle);
  if (value == per_thread) {
    const void*& own = own_handles[home];
    if (own == nullptr) own = create(home, StreamKind::blocking).handle();
    handle = own;
  }
  const auto found = std::ranges::find_if(streams_, [&](const auto& one) {
    return value < per_thread ? one->kind == StreamKind::legacy && one->device == home : one->handle() == handle;
  });
  if (found != streams_.end()) return found->get();
  return value < per_thread ? &create(home, StreamKind::legacy) : nullptr;
}

void Queues::destroy(Stream& stream) {
  run_until(stream, stream.end());
  ended_.join(end_of(stream));
  if (stream.kind == StreamKind::blocking) ended_blocking_.join(frontier_of(stream));
  std::erase_if(streams_, [&](const auto& held) { return held.get() == &stream; });
}

void Queues::follow_by_kind(Stream& stream) {
  if (stream.kind == StreamKind::non_blocking) return;
  if (stream.kind == StreamKind::legacy) stream.follow(ended_blocking_);
  for (const auto& other : streams_) {
    const std::uint64_t followed = stream.follows != nullptr ? stream.follows->end_of(other->number) : 0;
    if (other->device == stream.device && other->kind != StreamKind::non_blocking && other->kind != stream.kind &&
        other->end() > followed) {
      stream.follow(end_of(*other));
    }
  }
}

Frontier Queues::frontier_of(Stream& stream) {
  follow_by_kind(stream);
  return end_of(stream);
}

std::optional<Frontier> Queues::frontier_of_device(int home) const {
  if (std::ranges::none_of(streams_, [&](const auto& one) { return one->device != home && one->end() != 0; }))
    return {};
  Frontier frontier = ended_;
  for (const auto& stream : streams_) {
    if (stream->device == home) frontier.join(end_of(*stream));
  }
  return frontier;
}

bool Queues::has_reached(const Frontier& frontier) const {
  return std::ranges::all_of(streams_, [&](const auto& one) { return one->done >= frontier.end_of(one->number); });
}

void Queues::add(Stream& stream, Stream::Work work) {
  ++waiting_;
  waiting_bytes_ += work.bytes;
  work.follows = stream.follows;
  stream.waiting.push_back(std::move(work));
  while (stream.waiting.size() > most_waiting || (waiting_bytes_ > most_waiting_bytes && !stream.waiting.empty()))
    run_next(stream);
}

void Queues::run_until(Stream& stream, std::uint64_t end) {
  while (stream.done < end) run_next(stream);
}

void Queues::run_to(const Frontier& frontier) {
  for (const auto& stream : streams_) run_until(*stream, frontier.end_of(stream->number));
}

void Queues::forget_frontiers() {
  ended_ = ended_blocking_ = {};
  for (const auto& stream : streams_) stream->follows = nullptr;
}

void Queues::run_all() {
  while (waiting_ > 0) {
    Stream& stream = *streams_[random_.below(streams_.size())];
    if (!stream.waiting.empty()) run_next(stream);
  }
}

std::uint64_t Queues::oldest() const {
  std::uint64_t time = ~std::uint64_t{0};
  for (const auto& stream : streams_) {
    if (!stream->waiting.empty()) time = std::min(time, stream->waiting.front().queued_at);
  }
  return time;
}

void Queues::run_next(Stream& stream) {
  if (const auto follows = stream.waiting.front().follows) run_to(*follows);
  const Stream::Work work = std::move(stream.waiting.front());
  stream.waiting.pop_front();
  work.run();
  ++stream.done;
  waiting_bytes_ -= work.bytes;
  if (--waiting_ > 0) return;
  for (void* memory : to_delete_) ::operator delete(memory);
  to_delete_.clear();
}

void Queues::delete_later(void* memory, bool may_run_work) {
  if (waiting_ == 0) return ::operator delete(memory);
  to_delete_.push_back(memory);
  if (may_run_work && to_delete_.size() > most_to_delete) run_all();
}

}  // namespace heddle::detail::check
