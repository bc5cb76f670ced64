// Whether a launch is worth a fork, judged by what the same kernel cost before at about the same size.
//
// A kernel's first launch forks. One that proved cheap runs on the caller, timed; if its first stretch is slow after
// all, the rest forks. A slow launch is then followed by enough forks to cost about as much as it took, so a kernel
// whose cost keeps changing loses no more on the caller than it saves there.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <iterator>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/schedule.hpp>
#include <heddle/backends/host/session.hpp>
#include <heddle/backends/host/ticks.hpp>

namespace heddle::detail::host {

/// Times each worker's part of a fork, on a cache line of its own.
class Stopwatches {
  struct alignas(64) Watch {
    std::uint64_t ticks;
  };

 public:
  /// Times nothing.
  Stopwatches() = default;
  explicit Stopwatches(const Scratch& memory) : watches_(reinterpret_cast<Watch*>(memory.data())) {}
  static std::size_t bytes(int workers) { return sizeof(Watch) * (static_cast<unsigned>(workers) + 1); }

  template <class Work>
  void time(int worker, int workers, const Work& work) const {
    const std::uint64_t start = watches_ != nullptr ? ticks() : 0;
    work();
    if (watches_ == nullptr) return;
    constexpr std::uint64_t never_cheap = std::uint64_t{1} << 48;
    watches_[worker + 1].ticks = this_worker.keeps_place ? never_cheap : ticks() - start;
    if (worker == 0) watches_[0].ticks = static_cast<unsigned>(workers);
  }

  /// The work of all, less what fetching the kernel into each cache costs. The other workers' lines are read only
  /// if the caller's own part does not show the total to be above `enough`.
  std::uint64_t total(std::uint64_t enough) const {
    constexpr std::uint64_t cold_start = 600;
    const std::uint64_t workers = watches_[0].ticks;
    const auto part = [&](std::uint64_t w) { return std::max(watches_[w + 1].ticks, cold_start) - cold_start; };
    if (part(0) * workers > enough) return part(0) * workers;
    std::uint64_t sum = 0;
    for (std::uint64_t w = 0; w < workers; ++w) sum += part(w);
    return sum;
  }

 private:
  Watch* watches_ = nullptr;  ///< The first holds the number of workers.
};

/// Runs `units` by alone(units) on the caller, or together(units, stopwatches) on the pool, or first one and then the
/// other. `size` is the launch's number of iterations.
template <class Alone, class Together>
void run_by_cost(const Session& session, History& history, std::uint64_t size, Units units, const Alone& alone,
                 const Together& together) {
  if (session.threads() == 1 || units.size() <= units.granule) return alone(units);
  const std::uint64_t fork = session.fork_ticks();
  const auto size_class = static_cast<std::size_t>(std::bit_width(size));
  if (fork == 0 || size_class >= std::size(history.verdict)) return together(units, Stopwatches());

  // A verdict is 0 for a kernel never seen, 1 for a cheap one, and else 1 more than the forks still to be made.
  constexpr std::uint32_t cheap = 1;
  const auto slow = [&](std::uint64_t work) {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(8 + 2 * work / fork, 1U << 30));
  };
  const std::atomic_ref verdict(history.verdict[size_class]);
  const std::uint32_t before = verdict.load(std::memory_order_relaxed);
  const std::uint64_t worth = fork + fork / static_cast<unsigned>(session.threads());

  if (before == cheap) {
    const int shift = static_cast<int>(std::bit_width(static_cast<unsigned>(session.threads()))) + 1;
    const std::uint64_t sample = round_up(std::max<std::uint64_t>(units.size() >> shift, 1), units.granule);
    const std::uint64_t start = ticks();
    alone(Units{units.first, units.first + sample, units.granule});
    const std::uint64_t spent = ticks() - start;
    units.first += sample;
    if (spent < worth / 2 || spent * units.size() < 2 * worth * sample) {
      alone(units);
      const std::uint64_t work = ticks() - start;
      if (work > worth) verdict.store(slow(work), std::memory_order_relaxed);
      return;
    }
  }

  const Scratch memory(Stopwatches::bytes(session.threads()));
  const Stopwatches watches(memory);
  const std::uint64_t start = ticks();
  together(units, watches);
  const std::uint64_t elapsed = ticks() - start, work = watches.total(2 * worth);

  // A fork that had to wake its threads, or wait for a core, counts as many.
  const std::uint64_t paid = std::max<std::uint64_t>((elapsed - std::min(elapsed, work)) / fork, 1);
  const auto counted_down = static_cast<std::uint32_t>(before > paid ? before - paid : cheap);
  const std::uint32_t after = work > 2 * worth ? std::max(counted_down, slow(work)) : counted_down;
  if (after != before) verdict.store(after, std::memory_order_relaxed);
}

}  // namespace heddle::detail::host
