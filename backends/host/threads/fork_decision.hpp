// Whether a launch is worth a fork, as pure functions of what the same kernel cost before at about the same size.
//
// A kernel's first launch forks. One that proved cheap runs on the caller, timed; if a stretch is slow after
// all, the rest forks. A slow launch is then followed by enough forks to cost about as much as it took, so a kernel
// whose cost keeps changing loses no more on the caller than it saves there. Each move between the caller
// and the pool takes the kernel's data to other caches, so while such moves keep failing the forks between them double.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace heddle::detail::host {

/// In ticks, like every time below.
struct ForkCost {
  /// For a pool of two threads or more, whose empty fork takes some time.
  constexpr ForkCost(std::uint64_t empty_fork, unsigned threads)
      : fork(empty_fork),
        break_even((fork + std::min<std::uint64_t>(fork / 2, 2000)) * threads / (threads - 1)),
        stretch_bits(std::clamp(static_cast<int>(std::bit_width(threads)) - 2, 0, 4)) {}

  /// Work above this is clearly better forked.
  constexpr std::uint64_t expensive() const { return break_even + break_even / 2; }

  std::uint64_t fork;
  std::uint64_t break_even;  ///< The work at which a fork saves what it costs, which is more than an empty one did.
  int stretch_bits;          ///< The more threads wait, the more often a caller that works alone looks at the clock.
};

enum class ForkDecision { fork, fork_and_time, try_caller };

/// What is remembered of a kernel at one size. All zero stands for one that was never seen.
struct ForkRecord {
  static constexpr std::uint32_t cheap = 1, most_forks = (1U << 25) - 1, most_failures = 6;
  /// While many forks are still to be made, one in this many is timed.
  static constexpr std::uint32_t period = 8;

  std::uint32_t forks : 25;      ///< `cheap`, or else 1 more than the forks still to be made.
  std::uint32_t failures : 4;    ///< Recent slow launches on the caller, less the quick ones since.
  std::uint32_t spread : 1;      ///< The last launch forked, so its data is in other caches.
  std::uint32_t long_signs : 2;  ///< Signs that the iterations take too long to have been vectorised. Two are proof.

  constexpr bool has_long_iterations() const { return long_signs == 2; }
  /// If a thread takes longer than this for that many iterations, they may be long ones.
  static constexpr std::uint64_t long_share(std::uint64_t iterations) {
    return std::max<std::uint64_t>(400 * iterations, 20'000);
  }

  constexpr ForkDecision decide() const {
    if (forks > period && forks % period != 0 && spread != 0 && long_signs != 1) return ForkDecision::fork;
    return forks == cheap ? ForkDecision::try_caller : ForkDecision::fork_and_time;
  }

  /// How many of the `rest` of the units the caller should run before it asks again, or 0 to fork. It has `spent` that
  /// long on the `done` ones. If that time is too short to judge by, it gets a longer sample.
  constexpr std::uint64_t next_stretch(ForkCost cost, std::uint64_t spent, std::uint64_t done,
                                       std::uint64_t rest) const {
    if (spent * rest < (allowed(cost) + cost.break_even / 2) * done)
      return std::min(rest, ((done + rest) >> cost.stretch_bits) + 1);
    return spent < allowed(cost) / 4 ? std::min(rest, 3 * done) : 0;
  }

  /// Whether to read the clock after the last stretch, which costs a seventh of the shortest launch. A kernel that has
  /// long been quick on the caller does so once in four, chosen by bits of its `start` time.
  constexpr bool times_the_end(std::uint64_t start) const {
    return failures != 0 || spread != 0 || (start >> 8) % 4 == 0;
  }

  // Each of these gives the record that follows what happened.

  constexpr ForkRecord after_fork() const {
    ForkRecord next = *this;
    --next.forks;
    return next;
  }

  /// Looks for signs that each thread's `iterations` are long. One slow thread may only have been interrupted. So the
  /// proof is that the `lesser` of two threads' times is long, or that the `slowest` time is much longer in two timed
  /// forks in a row.
  constexpr ForkRecord after_shares(std::uint64_t iterations, std::uint64_t lesser, std::uint64_t slowest) const {
    ForkRecord next = *this;
    const bool both = lesser > long_share(iterations),
               one = slowest > std::max(long_share(iterations), 10 * long_share(0));
    next.long_signs = 0;
    if (both || one) next.long_signs = both || long_signs != 0 ? 2 : 1;
    return next;
  }

  constexpr ForkRecord after_slow_sample() const { return failed(0); }

  constexpr ForkRecord after_caller(ForkCost cost, std::uint64_t work) const {
    ForkRecord next = work > allowed(cost) ? failed(work / cost.fork) : *this;
    if (failures > 0 && work <= cost.break_even) --next.failures;
    next.spread = 0;
    next.long_signs = 0;
    return next;
  }

  /// `work` is the sum of all threads' times. A fork that had to wake its threads, or wait for a core, counts as many
  /// forks, and the next one is timed too.
  constexpr ForkRecord after_timed_fork(ForkCost cost, std::uint64_t elapsed, std::uint64_t work) const {
    const std::uint64_t paid = std::max<std::uint64_t>((elapsed - std::min(elapsed, work)) / cost.fork, 1);
    ForkRecord next = *this;
    next.forks = (forks > paid ? forks - paid : cheap) & most_forks;
    if (paid > 1 && next.forks > period) next.forks &= most_forks - (period - 1);
    next.spread = 1;
    return work > cost.expensive() ? next.postponed(work / cost.fork) : next;
  }

 private:
  /// The caller gets longer while it has to fetch the data back.
  constexpr std::uint64_t allowed(ForkCost cost) const { return spread != 0 ? 3 * cost.break_even : cost.break_even; }

  /// Asks for forks that cost about as much as `work`, which is counted in forks.
  constexpr ForkRecord postponed(std::uint64_t work) const {
    const std::uint64_t wanted = std::min<std::uint64_t>(((period << failures) + 2 * work) | (period - 1), most_forks);
    ForkRecord next = *this;
    if (wanted > forks) next.forks = wanted & most_forks;
    return next;
  }
  constexpr ForkRecord failed(std::uint64_t work) const {
    ForkRecord next = postponed(work);
    if (failures < most_failures) ++next.failures;
    return next;
  }
};

}  // namespace heddle::detail::host
