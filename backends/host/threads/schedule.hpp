// Which thread takes which units of work.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <new>

#include <heddle/backends/host/memory/scratch.hpp>

namespace heddle::detail::host {

/// Iterations or leaves [first, last), to be cut only at multiples of `granule` from `first`.
struct Units {
  std::uint64_t first, last, granule = 1;

  std::uint64_t size() const { return last - first; }
  std::uint64_t granules() const { return divide_up(size(), granule); }

  /// One of `parts` runs whose lengths differ by at most a granule, or which lie between the given granules.
  Units share(int part, int parts, const std::uint64_t* borders = nullptr) const {
    const std::uint64_t all = granules(), each = all / static_cast<unsigned>(parts),
                        extra = all % static_cast<unsigned>(parts);
    const auto border = [&](std::uint64_t p) {
      const std::uint64_t before = borders != nullptr ? borders[p] : p * each + std::min(p, extra);
      return before == all ? last : first + before * granule;
    };
    return {border(static_cast<unsigned>(part)), border(static_cast<unsigned>(part) + 1), granule};
  }
};

/// Static: each worker takes its one share. Dynamic: it takes its share a granule at a time and then helps with the
/// others', so that no counter is contended until the end. In rotation: it takes every so many granules, so that
/// neighbouring ones are run at about the same time.
class Scheduler {
  struct alignas(64) Queue {
    std::atomic<std::uint64_t> next;
    std::uint64_t last;
    /// How many queues after this one its worker has found empty. The others skip those, so no worker reads every
    /// queue.
    std::atomic<int> spent_after{0};
  };

 public:
  /// The memory that a schedule for `workers` needs, for as long as it runs.
  static std::size_t bytes(bool dynamic, int workers) {
    return dynamic ? sizeof(Queue) * static_cast<unsigned>(workers) : 0;
  }

  /// `borders` are those of a static schedule's shares, if they are not equal.
  Scheduler(Units units, int workers, const Scratch& memory, bool rotates, const std::uint64_t* borders = nullptr)
      : units_(units),
        queues_(reinterpret_cast<Queue*>(memory.data())),
        borders_(borders),
        queue_count_(workers),
        rotates_(rotates) {
    for (int w = 0; queues_ != nullptr && w < workers; ++w) {
      const Units share = units.share(w, workers);
      new (queues_ + w) Queue{{share.first}, share.last};
    }
  }

  /// One worker's progress.
  struct Cursor {
    int worker, workers, visited = 0;
    bool drew = false;  ///< From the queue that it is at.
  };

  /// The worker's next run, or an empty one when all is taken.
  Units next(Cursor& cursor) const {
    if (rotates_) {
      const std::uint64_t index = static_cast<unsigned>(cursor.worker + cursor.visited++ * cursor.workers);
      const std::uint64_t first = std::min(units_.first + index * units_.granule, units_.last);
      return {first, std::min(first + units_.granule, units_.last)};
    }
    if (queues_ == nullptr) {
      if (cursor.visited++ > 0) return {0, 0};
      return units_.share(cursor.worker, cursor.workers, cursor.workers == queue_count_ ? borders_ : nullptr);
    }
    while (cursor.visited < queue_count_) {
      const int index = cursor.worker + cursor.visited;
      Queue& queue = queues_[index < queue_count_ ? index : index % queue_count_];
      // Loading first avoids a write to an empty queue. It is skipped for a queue that had work last time, whose cache
      // line it would fetch twice.
      if (cursor.drew || queue.next.load(std::memory_order_relaxed) < queue.last) {
        const std::uint64_t first = queue.next.fetch_add(units_.granule, std::memory_order_relaxed);
        cursor.drew = first < queue.last;
        if (cursor.drew) return {first, std::min(first + units_.granule, queue.last)};
      }
      cursor.visited = std::min(cursor.visited + 1 + queue.spent_after.load(std::memory_order_relaxed), queue_count_);
      if (cursor.visited > 1 && queue_count_ > 2)
        queues_[cursor.worker % queue_count_].spent_after.store(cursor.visited - 1, std::memory_order_relaxed);
    }
    return {0, 0};
  }

 private:
  Units units_;
  Queue* queues_;
  const std::uint64_t* borders_;
  int queue_count_;
  bool rotates_;
};

}  // namespace heddle::detail::host
