#include <heddle/backends/check/queues.hpp>

#include <algorithm>
#include <utility>

namespace heddle::detail::check {
namespace {

constexpr std::size_t most_waiting = 1024, most_waiting_bytes = 64 << 20, most_to_delete = 1 << 16;

}  // namespace

Stream* Queues::create() {
  Stream& stream = *streams_.emplace_back(std::make_shared<Stream>());
  stream.number = ++created_;
  return &stream;
}

void Queues::destroy(Stream* stream) {
  std::erase_if(streams_, [&](const auto& held) { return held.get() == stream; });
}

std::shared_ptr<Stream> Queues::share(Stream* stream) const {
  return *std::ranges::find_if(streams_, [&](const auto& held) { return held.get() == stream; });
}

void Queues::add(Stream& stream, Stream::Work work) {
  ++waiting_;
  waiting_bytes_ += work.bytes;
  stream.waiting.push_back(std::move(work));
  while (stream.waiting.size() > most_waiting || (waiting_bytes_ > most_waiting_bytes && !stream.waiting.empty()))
    run_next(stream);
}

void Queues::run_until(Stream& stream, std::uint64_t end) {
  while (stream.done < end) run_next(stream);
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
