// Which accesses of the running launch come before which, whatever order they were run in.
//
// Only barriers, the meetings of a thread's lanes and fenced atomics order them. In a user's memory the actors are
// iterations or teams, since a GPU may give any two to different threads. In the engine's they are threads and blocks.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include <heddle/backends/check/warp.hpp>
#include <heddle/backends/check/watch/clock.hpp>
#include <heddle/backends/check/watch/history.hpp>

namespace heddle::detail::check {

/// The releases that a thread is ordered after, that its next acquiring fence will add, and that its atomics pass on.
struct Clocks {
  Clock acquired, seen, released;
  bool in_use = false;

  void join(const Clocks& other);
};

/// What a thread knows to be done of its own block's work.
struct Horizon {
  using LaneTicks = std::array<unsigned, 64>;

  unsigned rank = 0, tick = 0;
  unsigned barrier_tick = 0;
  unsigned lane_tick = 0;  ///< Of the last meeting within its warp.
  Mask lane_mask = 0;
  std::shared_ptr<const LaneTicks> earlier{};  ///< From meetings before that one; null if they add nothing.

  /// What that lane of its warp did before this tick is known to be done.
  unsigned tick_of(unsigned lane) const;
  bool covers(const Who& who) const;
};

/// A running block.
struct RunningBlock {
  unsigned block = 0;
  std::uint64_t team = no_iteration;
  unsigned first_tick = 0;  ///< The team's.
  std::vector<Stamp> spans{};
  Extent scratch[2] = {};
  std::size_t scratch_padding[2] = {};            ///< The most that alignment has cost any of the team's threads.
  std::size_t refused_bytes = 0, left_bytes = 0;  ///< Of the team's last request for scratch that did not fit.
};

/// A running thread.
struct Strand {
  RunningBlock* running_block = nullptr;
  Horizon horizon = {};
  std::uint64_t iteration = no_iteration;  ///< Set while the user's functor runs.
  Stamp stamp = 0;                         ///< For the user's memory.
  bool was_paused = false;                 ///< Since this iteration began.
  std::size_t scratch_padding[2] = {};     ///< What alignment has cost it since this iteration began.
  Purpose purpose = Purpose::unknown;      ///< Of the atomic operation that it is in.
  Clocks clocks{};
};

class Order {
 public:
  explicit Order(History& history) : history_(history) {}

  void begin(DeviceOperation& operation);
  DeviceOperation& operation() const { return *operation_; }
  Stamp settled() const { return settled_; }

  /// These follow a change of the strand's iteration.
  void enter(Strand& strand) {
    strand.stamp = operation_->stamp_of(strand.iteration);
    if (strand.clocks.in_use) strand.clocks = {};
    if (operation_->grid.has_teams) strand.stamp = block_stamp(strand);
  }
  void leave(Strand& strand) const {
    strand.stamp = operation_->first;
    if (strand.clocks.in_use) strand.clocks = {};
  }
  /// The thread's stamp for the engine's memory.
  Stamp block_stamp(const Strand& strand);

  /// All of a block have met at a barrier, or those in `lane_mask` within their warp.
  void meet(const std::vector<Strand*>& strands, Mask lane_mask = 0);
  void release(Strand& strand);
  static void acquire(Strand& strand);
  /// For an atomic: a read takes the releases stored at the address, and a write adds the thread's own.
  void pass(Strand& strand, std::uintptr_t address, bool reads, bool writes);

  Distance distance(const Strand& strand, Stamp stamp, bool in_engine) const;
  /// Whether either side has used a fence, so that a race between them is likely to be a faulty hand-off.
  bool has_fences(const Strand& strand, Stamp stamp, bool in_engine) const;

 private:
  struct Release {
    std::uint64_t number;
    Horizon horizon;
  };

  /// The key of `releases_`.
  std::uint64_t actor(const Who& who, bool in_engine) const;
  void restamp(Strand& strand);

  History& history_;
  DeviceOperation* operation_ = nullptr;
  Stamp settled_ = 0;
  std::uint64_t release_count_ = 0;
  std::unordered_map<std::uint64_t, std::vector<Release>> releases_;
  std::unordered_map<std::uintptr_t, Clock> atomics_;  ///< What has been passed through each.
};

}  // namespace heddle::detail::check
