// The emulated device's streams. Work waits in them for as long as a GPU would be allowed to leave it undone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <heddle/backends/check/frontier.hpp>
#include <heddle/backends/check/random_source.hpp>

namespace heddle::detail::check {

/// A device's `legacy` stream is CUDA's default one. It and the `blocking` streams each wait for the other's earlier
/// work.
enum class StreamKind { non_blocking, blocking, legacy };

struct Stream {
  struct Work {
    std::function<void()> run;
    std::size_t bytes = 0;  ///< What it holds of the host's memory.
    std::uint64_t queued_at = 0;
    std::shared_ptr<const Frontier> follows{};
  };

  std::uint64_t end() const { return done + waiting.size(); }
  /// Handles are never reused, so a stale one is noticed. The lowest values are CUDA's own.
  void* handle() const { return reinterpret_cast<void*>(std::uintptr_t{number} << 4); }
  /// Makes the work that is added from now on wait for the frontier.
  void follow(const Frontier& frontier);

  unsigned number = 0;  ///< From 1, in the order of their making.
  int device = -1;
  StreamKind kind = StreamKind::non_blocking;
  std::deque<Work> waiting{};
  std::uint64_t done = 0;
  std::uint64_t filling_host_until = 0;       ///< The end of its last copy to ordinary host memory.
  std::shared_ptr<const Frontier> follows{};  ///< Null if it waits for no other.
};

class Queues {
 public:
  explicit Queues(RandomSource& random) : random_(random) {}

  Stream& create(int home, StreamKind kind);
  /// Null if there is none. CUDA's handles for its default streams mean those of the device `home`.
  Stream* find(const void* handle, int home);
  /// Runs its work first.
  void destroy(Stream& stream);

  /// Has the stream follow those that its kind makes it wait for. To be called before work is added.
  void follow_by_kind(Stream& stream);
  /// All that is done when the stream's work is.
  Frontier frontier_of(Stream& stream);
  /// The same for all streams of a device. Empty if no other device has had work; then wait for everything.
  std::optional<Frontier> frontier_of_device(int home) const;
  bool has_reached(const Frontier& frontier) const;

  /// A stream that holds too much runs its oldest work, as a GPU's full queue makes the host wait.
  void add(Stream& stream, Stream::Work work);
  /// These run other streams' work only as far as the awaited work depends on it.
  void run_until(Stream& stream, std::uint64_t end);
  void run_to(const Frontier& frontier);
  /// Takes the streams in a random order.
  void run_all();
  /// For when the host has waited for all, after which no stream need wait for another.
  void forget_frontiers();
  /// When the oldest waiting work was queued; the greatest time if there is none.
  std::uint64_t oldest() const;

  /// Calls `::operator delete` once the work that is waiting now has run.
  void delete_later(void* memory, bool may_run_work);

 private:
  void run_next(Stream& stream);

  RandomSource& random_;
  std::vector<std::unique_ptr<Stream>> streams_;
  Frontier ended_, ended_blocking_;  ///< The work of streams that are destroyed.
  std::size_t waiting_ = 0, waiting_bytes_ = 0;
  unsigned created_ = 0;
  std::vector<void*> to_delete_;
};

}  // namespace heddle::detail::check
