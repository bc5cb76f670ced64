// Shares out units of work between the caller and the pool: the common part of all drivers.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <iterator>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/teams/teams.hpp>
#include <heddle/backends/host/threads/balance.hpp>
#include <heddle/backends/host/threads/fork_decision.hpp>
#include <heddle/backends/host/threads/schedule.hpp>
#include <heddle/backends/host/threads/session.hpp>
#include <heddle/backends/host/threads/timers.hpp>

namespace heddle::detail::host {

/// From this size all launches fork, and share a record. They are timed only to see how evenly their threads are busy.
inline constexpr std::uint64_t always_forking_size = 1 << 17;

inline std::atomic_ref<std::uint32_t> record_of(CostHistory& history, const Launch& launch) {
  static_assert(always_forking_size >> (std::size(CostHistory().records) - 1) == 0);
  return std::atomic_ref(history.records[std::bit_width(std::min(launch.size, always_forking_size))]);
}

/// Runs `units` by alone(units) on the caller, or together(units, timers) on the pool, or first one and then the other.
template <class Alone, class Together>
void run_by_cost(const Session& session, const Launch& launch, CostHistory& history, const Units& units,
                 const Alone& alone, const Together& together) {
  if (session.threads() == 1 || units.size() <= units.granule) return alone(units);
  if (launch.always_forks || session.fork_ticks() == 0) return together(units, WorkerTimers());

  const std::atomic_ref kept = record_of(history, launch);
  const std::uint32_t before = kept.load(std::memory_order_relaxed);
  auto record = std::bit_cast<ForkRecord>(before);
  const auto keep = [&](ForkRecord next) {
    if (const auto after = std::bit_cast<std::uint32_t>(next); after != before)
      kept.store(after, std::memory_order_relaxed);
  };
  const ForkDecision decision = record.decide();
  if (decision == ForkDecision::fork) {
    keep(record.after_fork());
    return together(units, WorkerTimers());
  }

  const auto threads = static_cast<unsigned>(session.threads());
  const ForkCost cost(session.fork_ticks(), threads);
  const bool may_stay = launch.size < always_forking_size;
  std::uint64_t stop = units.first;
  if (decision == ForkDecision::try_caller && may_stay) {
    const int shift = static_cast<int>(std::bit_width(threads)) + 2;
    const std::uint64_t first = units.first, last = units.last, granule = units.granule, start = ticks();
    for (std::uint64_t stretch = std::max<std::uint64_t>((last - first) >> shift, 1); stretch > 0;) {
      const std::uint64_t from = stop;
      stop = std::min(from + (granule > 1 ? round_up(stretch, granule) : stretch), last);
      alone(Units{from, stop, granule});
      if (stop == last && !record.times_the_end(start)) return;
      const std::uint64_t spent = ticks() - start;
      if (stop == last) return keep(record.after_caller(cost, spent));
      stretch = record.next_stretch(cost, spent, stop - first, last - stop);
    }
    record = record.after_slow_sample();
  }

  const Scratch memory(WorkerTimers::bytes(session.threads()));
  const WorkerTimers timers(memory);
  const std::uint64_t start = ticks();
  together(Units{stop, units.last, units.granule}, timers);
  const std::uint64_t elapsed = ticks() - start;
  const std::uint64_t each = launch.size / threads;
  std::uint64_t slowest = timers.workers() > 1 && elapsed > ForkRecord::long_share(each) ? timers.slowest() : 0;
  // If a static kernel depends on which thread runs an iteration, its time must not change how it is cut.
  if (!launch.dynamic && slowest >= WorkerTimers::never_cheap / 2) slowest = 0;
  record = record.after_shares(each, slowest != 0 ? std::min(timers.part(0), timers.part(1)) : 0, slowest);
  const std::uint64_t work = timers.total(cost.expensive());
  keep(record.after_timed_fork(cost, elapsed, may_stay ? work : std::max(work, cost.expensive() + 1)));
}

/// The granule at whose multiples `count` units may be cut. `chunk` is the user's chunk size, or 0. `grain` is the
/// preferred granule, which is used unless that would unbalance the threads.
inline std::uint64_t granule_for(const Session& session, const Launch& launch, std::uint64_t count, std::uint64_t chunk,
                                 std::uint64_t grain) {
  if (chunk > 0) return chunk;
  if (grain == 0) grain = 1;
  if (!launch.dynamic)
    return grain <= count / 32 && grain * static_cast<unsigned>(session.threads()) <= count / 32 ? grain : 1;
  const std::uint64_t fine = count / (std::uint64_t{32} * static_cast<unsigned>(session.threads()));
  if (fine < grain) grain = 1;
  return std::max(grain, fine / 4 / grain * grain);
}

/// Calls body(first, last, member) for runs that cover `units`. With teams, every member gets each run.
template <class Body>
void distribute(const Session& session, const Launch& launch, CostHistory& history, const Units& units,
                const Body& body) {
  const TeamShape* const team = launch.team;
  if (team != nullptr && team->size > 1) return run_teams(session, launch, units, body);

  // Only a fork copies the body: reading what was just written, in wider loads, would stall a cheap launch.
  const auto run = [team](const Body& own, const Units& part) {
    if (team == nullptr) return own(part.first, part.last, nullptr);
    const TeamScratch scratch(*team);
    const MemberState member = scratch.member(0, nullptr);
    own(part.first, part.last, &member);
  };
  const auto alone = [&](const Units& part) { run(body, part); };
  run_by_cost(session, launch, history, units, alone, [&](const Units& rest, WorkerTimers timers) {
    // A smaller fork would make the OpenMP runtime end threads, and start them again for the next launch.
    const int threads = session.threads();
    const Scratch memory(Scheduler::bytes(launch.dynamic, threads));
    Balance balance(session, launch, history, rest.granules(), timers);
    session.fork(threads, [run, body, timers = balance.timers(),
                           schedule = Scheduler(rest, threads, memory, launch.rotates, balance.borders())](
                              int worker, int workers) {
      timers.time(worker, workers, [&] {
        Scheduler::Cursor cursor{worker, workers};
        for (Units part = schedule.next(cursor); part.size() > 0; part = schedule.next(cursor)) run(body, part);
      });
    });
    balance.learn();
  });
}

}  // namespace heddle::detail::host
