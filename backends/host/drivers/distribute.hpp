// Shares out independent units of work: the common part of parallel_for, parallel_reduce and copies.
#pragma once

#include <algorithm>
#include <cstdint>

#include <heddle/backends/host/drivers/cost.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/teams/teams.hpp>
#include <heddle/backends/host/threads/schedule.hpp>
#include <heddle/backends/host/threads/session.hpp>

namespace heddle::detail::host {

/// Where `count` units may be cut. `chunk` is the user's wish or 0; `grain` is kept if that costs little balance.
inline std::uint64_t granule_for(const Session& session, const Launch& launch, std::uint64_t count, std::uint64_t chunk,
                                 std::uint64_t grain) {
  if (chunk > 0) return chunk;
  const std::uint64_t fine = count / (std::uint64_t{32} * static_cast<unsigned>(session.threads()));
  if (fine < grain) grain = 1;
  return launch.dynamic ? std::max(grain, fine / 4 / grain * grain) : grain;
}

/// Calls body(first, last, member) for runs that cover `units`. With teams, every member gets each run.
template <class Body>
void distribute(const Session& session, const Launch& launch, CostHistory& history, Units units, const Body& body) {
  const TeamShape* const team = launch.team;
  if (team != nullptr && team->size > 1) return run_teams(session, launch, units, body);

  const auto run = [team, body](Units part) {
    if (team == nullptr) return body(part.first, part.last, nullptr);
    const TeamScratch scratch(*team);
    const MemberState member = scratch.member(0, nullptr);
    body(part.first, part.last, &member);
  };
  run_by_cost(session, launch, history, units, run, [&](Units rest, WorkerTimers timers) {
    // A smaller fork would make the OpenMP runtime end threads, and start them again for the next launch.
    const int threads = session.threads();
    const Scratch memory(Scheduler::bytes(launch.dynamic, threads));
    session.fork(threads,
                 [run, timers, schedule = Scheduler(rest, threads, memory, launch.rotates)](int worker, int workers) {
                   timers.time(worker, workers, [&] {
                     Scheduler::Cursor cursor{worker, workers};
                     for (Units part = schedule.next(cursor); part.size() > 0; part = schedule.next(cursor)) run(part);
                   });
                 });
  });
}

}  // namespace heddle::detail::host
