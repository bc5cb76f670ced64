// Whether a launch is worth a fork, judged by what the same kernel cost before at about the same size.
//
// A kernel's first launch forks. One that proved cheap runs on the caller, timed; if its first stretch is slow after
// all, the rest forks. A slow launch is then followed by enough forks to cost about as much as it took, so a kernel
// whose cost keeps changing loses no more on the caller than it saves there. Each move between the caller
// and the pool takes the kernel's data to other caches, so while such moves keep failing the forks between them double.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <iterator>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/threads/schedule.hpp>
#include <heddle/backends/host/threads/session.hpp>
#include <heddle/backends/host/ticks.hpp>

namespace heddle::detail::host {

/// Times each worker's part of a fork, on a cache line of its own.
class WorkerTimers {
  struct alignas(64) Elapsed {
    std::uint64_t ticks;
  };

 public:
  /// Times nothing.
  WorkerTimers() = default;
  explicit WorkerTimers(const Scratch& memory) : timers_(reinterpret_cast<Elapsed*>(memory.data())) {}
  static std::size_t bytes(int workers) { return sizeof(Elapsed) * (static_cast<unsigned>(workers) + 1); }

  template <class Work>
  void time(int worker, int workers, const Work& work) const {
    const std::uint64_t start = timers_ != nullptr ? ticks() : 0;
    work();
    if (timers_ == nullptr) return;
    constexpr std::uint64_t never_cheap = std::uint64_t{1} << 48;
    timers_[worker + 1].ticks = this_worker.keeps_place ? never_cheap : ticks() - start;
    if (worker == 0) timers_[0].ticks = static_cast<unsigned>(workers);
  }

  /// The work of all, less what fetching the kernel into each cache costs. The other workers' lines are read only
  /// if the caller's own part does not show the total to be above `enough`.
  std::uint64_t total(std::uint64_t enough) const {
    constexpr std::uint64_t cold_start = 600;
    const std::uint64_t workers = timers_[0].ticks;
    const auto part = [&](std::uint64_t w) { return std::max(timers_[w + 1].ticks, cold_start) - cold_start; };
    if (part(0) * workers > enough) return part(0) * workers;
    std::uint64_t sum = 0;
    for (std::uint64_t w = 0; w < workers; ++w) sum += part(w);
    return sum;
  }

 private:
  Elapsed* timers_ = nullptr;  ///< The first holds the number of workers.
};

/// What is remembered of a kernel at one size. All zero stands for one that was never seen.
struct Verdict {
  static constexpr std::uint32_t cheap = 1, most_forks = (1U << 27) - 1, most_failures = 6;
  /// While many forks are still to be made, one in this many is timed.
  static constexpr std::uint32_t period = 8;

  std::uint32_t forks : 27;    ///< `cheap`, or else 1 more than the forks still to be made.
  std::uint32_t failures : 4;  ///< Recent slow launches on the caller, less the quick ones since.
  std::uint32_t spread : 1;    ///< The last launch forked, so its data is in other caches.

  /// Asks for forks that cost about as much as `work`, which is counted in forks.
  void postpone(std::uint64_t work) {
    const std::uint64_t wanted = std::min<std::uint64_t>(((period << failures) + 2 * work) | (period - 1), most_forks);
    if (wanted > forks) forks = wanted & most_forks;
  }
  void fail(std::uint64_t work) {
    postpone(work);
    if (failures < most_failures) ++failures;
  }
};

/// Runs `units` by alone(units) on the caller, or together(units, stopwatches) on the pool, or first one and then the
/// other.
template <class Alone, class Together>
void run_by_cost(const Session& session, const Launch& launch, CostHistory& history, Units units, const Alone& alone,
                 const Together& together) {
  if (session.threads() == 1 || units.size() <= units.granule) return alone(units);
  const std::uint64_t fork = session.fork_ticks();
  const auto size_class = static_cast<std::size_t>(std::bit_width(launch.size));
  if (launch.always_forks || fork == 0 || size_class >= std::size(history.verdict))
    return together(units, WorkerTimers());

  const std::atomic_ref kept(history.verdict[size_class]);
  const std::uint32_t before = kept.load(std::memory_order_relaxed);
  auto verdict = std::bit_cast<Verdict>(before);
  const auto keep = [&] {
    if (const auto after = std::bit_cast<std::uint32_t>(verdict); after != before)
      kept.store(after, std::memory_order_relaxed);
  };
  if (verdict.forks > Verdict::period && verdict.forks % Verdict::period != 0 && verdict.spread != 0) {
    --verdict.forks;
    keep();
    return together(units, WorkerTimers());
  }

  // The work at which a fork saves what it costs, which is more than an empty one did.
  const auto threads = static_cast<unsigned>(session.threads());
  const std::uint64_t worth = (fork + std::min<std::uint64_t>(fork / 2, 2000)) * threads / (threads - 1);

  if (verdict.forks == Verdict::cheap) {
    const std::uint64_t allowed = verdict.spread != 0 ? 3 * worth : worth;
    verdict.spread = 0;
    const int shift = static_cast<int>(std::bit_width(threads)) + 1;
    const std::uint64_t sample = round_up(std::max<std::uint64_t>(units.size() >> shift, 1), units.granule);
    const std::uint64_t start = ticks();
    alone(Units{units.first, units.first + sample, units.granule});
    const std::uint64_t spent = ticks() - start;
    units.first += sample;
    if (spent < allowed / 4 || spent * units.size() < (allowed + worth / 2) * sample) {
      alone(units);
      const std::uint64_t work = ticks() - start;
      if (work > allowed)
        verdict.fail(work / fork);
      else if (verdict.failures > 0 && work <= worth)
        --verdict.failures;
      return keep();
    }
    verdict.fail(0);
  }

  const Scratch memory(WorkerTimers::bytes(session.threads()));
  const WorkerTimers timers(memory);
  const std::uint64_t start = ticks();
  together(units, timers);
  const std::uint64_t elapsed = ticks() - start, work = timers.total(worth + worth / 2);

  // A fork that had to wake its threads, or wait for a core, counts as many, and the next is timed too.
  const std::uint64_t paid = std::max<std::uint64_t>((elapsed - std::min(elapsed, work)) / fork, 1);
  verdict.forks = (verdict.forks > paid ? verdict.forks - paid : Verdict::cheap) & Verdict::most_forks;
  if (paid > 1 && verdict.forks > Verdict::period) verdict.forks &= Verdict::most_forks - (Verdict::period - 1);
  if (work > worth + worth / 2) verdict.postpone(work / fork);
  verdict.spread = 1;
  keep();
}

}  // namespace heddle::detail::host
