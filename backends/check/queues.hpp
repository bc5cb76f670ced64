// The emulated device's streams. Work waits in them for as long as a GPU would be allowed to leave it undone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include <heddle/backends/check/random_source.hpp>

namespace heddle::detail::check {

struct Stream {
  struct Work {
    std::function<void()> run;
    std::size_t bytes;  ///< What it holds of the host's memory.
    std::uint64_t queued_at = 0;
  };
  std::deque<Work> waiting{};
  std::uint64_t done = 0;
  std::uint64_t filling_host_until = 0;  ///< The end of its last copy to ordinary host memory.
  unsigned number = 0;                   ///< As its instance's, from 1.

  std::uint64_t end() const { return done + waiting.size(); }
};

class Queues {
 public:
  explicit Queues(RandomSource& random) : random_(random) {}

  Stream* create();
  /// It must be empty. Whoever shares it keeps it alive.
  void destroy(Stream* stream);
  std::shared_ptr<Stream> share(Stream* stream) const;

  /// A stream that holds too much runs its oldest work, as a GPU's full queue makes the host wait.
  void add(Stream& stream, Stream::Work work);
  /// Runs nothing of the other streams.
  void run_until(Stream& stream, std::uint64_t end);
  /// Takes the streams in a random order.
  void run_all();
  /// When the oldest waiting work was queued; the greatest time if there is none.
  std::uint64_t oldest() const;

  /// Calls `::operator delete` once the work that is waiting now has run.
  void delete_later(void* memory, bool may_run_work);

 private:
  void run_next(Stream& stream);

  RandomSource& random_;
  std::vector<std::shared_ptr<Stream>> streams_;
  std::size_t waiting_ = 0, waiting_bytes_ = 0;
  unsigned created_ = 0;
  std::vector<void*> to_delete_;
};

}  // namespace heddle::detail::check
