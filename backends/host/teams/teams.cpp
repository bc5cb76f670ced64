// A team runs on some threads. Each of those runs a group of its members: one, or several on fibers.
#include <heddle/backends/host/teams/teams.hpp>

#include <algorithm>
#include <atomic>
#include <climits>
#include <exception>
#include <memory>
#include <optional>

#include <heddle/backends/host/teams/fibers.hpp>
#include <heddle/backends/host/teams/member.hpp>
#include <heddle/backends/host/threads/stamps.hpp>
#include <heddle/backends/host/ticks.hpp>
#include <heddle/base/error.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::host {
namespace {

/// Thrown through the members that were waiting for one that failed.
struct Unwind {};

/// What the threads of one team share. It lives on the stack of the first, or if that is the caller, outside the fork.
class TeamState {
 public:
  TeamState(const TeamShape& team, int threads)
      : scratch(team),
        threads_(threads),
        progress_(static_cast<unsigned>(threads), sizeof(void*) * static_cast<unsigned>(team.size)) {
    values = reinterpret_cast<void**>(progress_.extra());
    std::uninitialized_fill_n(values, team.size, nullptr);
  }

  /// A thread's stamp counts teams in its high half and barriers in its low half. So a thread that has left a team
  /// has passed all of that team's barriers, and the others do not wait for it.
  void pass_barrier(int thread) { advance(thread, stamp_of(thread) + 1, true); }
  /// Waits for the others, since the next team may reuse what this one worked in, be it scratch or not.
  void leave_team(int thread) { advance(thread, ((stamp_of(thread) >> 32) + 1) << 32, true); }

  /// Whether no thread has left this thread's team.
  bool all_present(int thread) const {
    for (int other = 0; other < threads_; ++other) {
      if (stamp_of(other) >> 32 != stamp_of(thread) >> 32) return false;
    }
    return true;
  }

  /// This may be destroyed once every thread has called this, so the first waits for the others.
  void depart(int thread) {
    advance(thread, ~std::uint64_t{0}, false);
    for (int other = 1; thread == 0 && other < threads_; ++other) {
      wait_until([&] { return stamp_of(other) == ~std::uint64_t{0}; });
    }
  }

  TeamScratch scratch;
  void** values;  ///< Each member's part in the collective that is under way.
  Units run{0, 0};
  std::atomic<int> next_rank{0};  ///< Who goes next in a scan that the members make one after another.
  std::atomic<bool> failed{false};

 private:
  std::uint64_t stamp_of(int thread) const { return progress_.get(static_cast<unsigned>(thread)); }

  /// Stops waiting if a member fails.
  void advance(int thread, std::uint64_t stamp, bool wait) {
    if (threads_ == 1) return;
    progress_.set(static_cast<unsigned>(thread), stamp);
    for (int other = 0; wait && other < threads_; ++other) {
      wait_until([&] { return stamp_of(other) >= stamp || failed; });
    }
  }

  int threads_;
  Stamps progress_;
};

}  // namespace

class MemberGroup {
 public:
  MemberGroup(const Launch& launch, TeamState& state, int thread, int threads, Failure& failure)
      : launch_(launch),
        state_(state),
        failure_(failure),
        ranks_(Units{0, static_cast<unsigned>(launch.team->size)}.share(thread, threads)),
        count_(static_cast<int>(ranks_.size())),
        thread_(thread),
        fibers_(count_) {}

  void run(Units units, const MemberBody& body) {
    fibers_.run([&](int fiber) noexcept {
      try {
        const MemberState member = state_.scratch.member(static_cast<int>(ranks_.first) + fiber, this);
        if (!state_.failed) body(units.first, units.last, &member);
      } catch (const Unwind&) {  // NOLINT(bugprone-empty-catch): the member that failed has recorded why
      } catch (...) {
        failure_.record();
        state_.failed = true;
      }
    });
  }

  /// Members run in the order of rank, each up to its next barrier. So the last one ends a round.
  void barrier() {
    if (fibers_.current() == count_ - 1) end_round();
    if (count_ > 1 && !state_.failed) {
      fibers_.yield();
    }
    if (state_.failed && !unwinding()) throw Unwind();
  }

  void done() {
    const std::uint64_t team = teams_done_;
    ++members_done_;
    while (teams_done_ == team) barrier();
  }

  void collect(int rank, void* value, Combine combine, const void* context) {
    const int size = launch_.team->size;
    void** const values = state_.values;
    values[rank] = value;
    barrier();
    if (state_.failed) return;
    if (rank == 0 && state_.all_present(thread_) && std::find(values, values + size, nullptr) == values + size) {
      combine(context, values, size);
      std::fill_n(values, size, nullptr);
    }
    barrier();
    if (!state_.failed && values[rank] != nullptr) {
      values[rank] = nullptr;
      fail_by_throwing({launch_.call.name, " ", label_of(launch_.call), ": member ", rank, " of a team of ", size,
                        " reached a reduction, scan or broadcast that not all members reached"});
    }
  }

  /// Fibers run in the order of rank, so only a group's first member can have to wait.
  void await_rank(int rank) const {
    wait_until([&] { return state_.next_rank.load(std::memory_order_acquire) == rank || state_.failed; });
    if (state_.failed && !unwinding()) throw Unwind();
  }
  void next_rank(int rank) const { state_.next_rank.store((rank + 1) % launch_.team->size, std::memory_order_release); }

 private:
  /// Whether an exception is leaving the running member, so that this is a destructor, which must not throw another.
  bool unwinding() const { return std::uncaught_exceptions() > (fibers_.current() == 0 ? callers_exceptions_ : 0); }

  void end_round() {
    if (members_done_ < count_) return state_.pass_barrier(thread_);
    state_.leave_team(thread_);
    members_done_ = 0;
    ++teams_done_;
  }

  const Launch& launch_;
  TeamState& state_;
  Failure& failure_;
  Units ranks_;
  int count_, thread_, members_done_ = 0;
  int callers_exceptions_ = std::uncaught_exceptions();
  std::uint64_t teams_done_ = 0;
  Fibers fibers_;
};

void team_barrier(MemberGroup* group) { group->barrier(); }
void team_done(MemberGroup* group) { group->done(); }
void team_await_rank(MemberGroup* group, int rank) { group->await_rank(rank); }
void team_next_rank(MemberGroup* group, int rank) { group->next_rank(rank); }
void team_collect(MemberGroup* group, int rank, void* value, Combine combine, const void* context) {
  group->collect(rank, value, combine, context);
}

namespace {

/// A team that fits gets a thread for each member, so its members may also wait for each other by spinning. A larger
/// one needs fibers anyway, and spreads over threads only if the league is too short to occupy them, or if there would
/// be too many fibers in all.
int threads_per_team(int team_size, std::uint64_t runs, int workers) {
  if (team_size <= workers) return team_size;
  if (runs <= 1) return workers;
  const int for_stacks = (team_size * workers + Fibers::most_in_all - 1) / Fibers::most_in_all;
  return std::max(for_stacks, runs >= static_cast<unsigned>(workers) ? 1 : workers / static_cast<int>(runs));
}

/// Where a team's first thread tells the others of its state.
class alignas(64) Rendezvous {
 public:
  /// The first thread makes it in `own`. If it cannot, it throws, and the others get null.
  TeamState* meet(int thread, std::optional<TeamState>& own, const TeamShape& team, int threads) {
    if (thread == 0) {
      try {
        state_ = &own.emplace(team, threads);
      } catch (...) {
        failed_ = true;
        throw;
      }
    }
    wait_until([&] { return state_ != nullptr || failed_; });
    return state_;
  }

 private:
  std::atomic<TeamState*> state_{nullptr};
  std::atomic<bool> failed_{false};
};

}  // namespace

void run_teams(const Session& session, const Launch& launch, Units units, const MemberBody& body) {
  const int team_size = launch.team->size;
  const int most_workers = session.threads();
  const int planned_threads = threads_per_team(team_size, units.granules(), most_workers);
  const int most_teams = most_workers / planned_threads;
  const Scratch schedule_memory(Scheduler::bytes(launch.dynamic, most_teams));
  const Scheduler schedule(units, most_teams, schedule_memory, launch.rotates);
  const Scratch meeting_memory(sizeof(Rendezvous) * static_cast<unsigned>(most_workers));
  auto* const meetings = reinterpret_cast<Rendezvous*>(meeting_memory.data());
  std::uninitialized_default_construct_n(meetings, most_workers);
  Failure& failure = session.failure();
  TeamState callers(*launch.team, planned_threads);  // Made now, so that its threads need not wait to hear of it.

  // What every worker reads is captured by value, since each further cache line is a wait.
  session.fork(most_workers, [&launch, &failure, &callers, body, schedule, meetings, team_size, planned_threads,
                              runs = units.granules(), dynamic = launch.dynamic,
                              nested = session.is_nested()](int worker, int workers) {
    const int threads = threads_per_team(team_size, runs, workers);
    const int thread = worker % threads;
    Scheduler::Cursor cursor{worker / threads, workers / threads};
    if (cursor.worker >= cursor.workers) return;
    if (team_size > threads) {
      this_worker.holders = INT_MAX;
      this_worker.nested_fibers = nested;
    }

    __builtin_prefetch(body.target());
    __builtin_prefetch(&launch.team);
    std::optional<TeamState> own;
    const bool made = cursor.worker == 0 && threads == planned_threads;
    TeamState* const found = made ? &callers : meetings[cursor.worker].meet(thread, own, *launch.team, threads);
    if (found == nullptr) return;
    TeamState& state = *found;

    try {
      MemberGroup group(launch, state, thread, threads, failure);
      // Every thread can work out a static share for itself. A dynamic one is drawn by the first, and passed on.
      while (!dynamic && !state.failed) {
        const Units run = schedule.next(cursor);
        if (run.size() == 0) break;
        group.run(run, body);
      }
      while (dynamic && !state.failed) {
        if (thread == 0) state.run = schedule.next(cursor);
        state.leave_team(thread);
        if (state.failed) break;
        const Units run = state.run;
        if (run.size() == 0) break;
        group.run(run, body);
        state.leave_team(thread);
      }
    } catch (...) {
      failure.record();
      state.failed = true;
    }
    if (!made) state.depart(thread);
  });
  failure.rethrow();
}

}  // namespace heddle::detail::host
