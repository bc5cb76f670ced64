// A team runs on a gang of threads. Each of those runs a crew: one member, or several that take turns on fibers.
#include <heddle/backends/host/teams/teams.hpp>

#include <algorithm>
#include <atomic>
#include <climits>
#include <exception>
#include <memory>
#include <optional>

#include <heddle/backends/host/teams/fibers.hpp>
#include <heddle/backends/host/teams/member.hpp>
#include <heddle/backends/host/ticks.hpp>
#include <heddle/base/error.hpp>

namespace heddle::detail::host {
namespace {

/// Thrown through the members that were waiting for one that failed.
struct Unwind {};

/// What the threads of one team share. It lives on the stack of the first, or if that is the caller, outside the fork.
class Gang {
  struct alignas(64) Progress {
    std::atomic<std::uint64_t> stamp{0};
  };

 public:
  Gang(const TeamShape& team, int threads)
      : scratch(team),
        threads_(threads),
        memory_(sizeof(Progress) * static_cast<unsigned>(threads) + sizeof(void*) * static_cast<unsigned>(team.size)),
        progress_(reinterpret_cast<Progress*>(memory_.data())) {
    std::uninitialized_default_construct_n(progress_, threads);
    values = reinterpret_cast<void**>(progress_ + threads);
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

  /// The gang may be destroyed once every thread has called this, so the first waits for the others.
  void depart(int thread) {
    advance(thread, ~std::uint64_t{0}, false);
    for (int other = 1; thread == 0 && other < threads_; ++other) {
      wait_until([&] { return progress_[other].stamp.load(std::memory_order_acquire) == ~std::uint64_t{0}; });
    }
  }

  TeamScratch scratch;
  void** values;  ///< Each member's part in the collective that is under way.
  Units run{0, 0};
  std::atomic<int> turn{0};  ///< The rank whose turn it is, in a scan that the members make one after another.
  std::atomic<bool> failed{false};

 private:
  std::uint64_t stamp_of(int thread) const { return progress_[thread].stamp.load(std::memory_order_relaxed); }

  /// Stops waiting if a member fails.
  void advance(int thread, std::uint64_t stamp, bool wait) {
    if (threads_ == 1) return;
    progress_[thread].stamp.store(stamp, std::memory_order_release);
    for (int other = 0; wait && other < threads_; ++other) {
      wait_until([&] { return progress_[other].stamp.load(std::memory_order_acquire) >= stamp || failed; });
    }
  }

  int threads_;
  Scratch memory_;
  Progress* progress_;
};

}  // namespace

class Crew {
 public:
  Crew(const Launch& launch, Gang& gang, int thread, int threads, Failure& failure)
      : launch_(launch),
        gang_(gang),
        failure_(failure),
        ranks_(Units{0, static_cast<unsigned>(launch.team->size)}.share(thread, threads)),
        count_(static_cast<int>(ranks_.size())),
        thread_(thread),
        fibers_(count_) {}

  void run(Units units, const MemberBody& body) {
    fibers_.run([&](int fiber) noexcept {
      try {
        const Seat seat = gang_.scratch.seat(static_cast<int>(ranks_.first) + fiber, this);
        if (!gang_.failed) body(units.first, units.last, &seat);
      } catch (const Unwind&) {  // NOLINT(bugprone-empty-catch): the member that failed has recorded why
      } catch (...) {
        failure_.record();
        gang_.failed = true;
      }
    });
  }

  /// Members run in the order of rank, each up to its next barrier. So the last one's turn ends a round.
  void barrier() {
    if (fibers_.current() == count_ - 1) end_round();
    if (count_ > 1 && !gang_.failed) {
      fibers_.yield();
    }
    if (gang_.failed && !unwinding()) throw Unwind();
  }

  void done() {
    const std::uint64_t team = teams_done_;
    ++members_done_;
    while (teams_done_ == team) barrier();
  }

  void collect(int rank, void* value, Combine combine, const void* context) {
    const int size = launch_.team->size;
    void** const values = gang_.values;
    values[rank] = value;
    barrier();
    if (gang_.failed) return;
    if (rank == 0 && gang_.all_present(thread_) && std::find(values, values + size, nullptr) == values + size) {
      combine(context, values, size);
      std::fill_n(values, size, nullptr);
    }
    barrier();
    if (!gang_.failed && values[rank] != nullptr) {
      values[rank] = nullptr;
      fail_by_throwing({launch_.call.name, " ", launch_.call.label, ": member ", rank, " of a team of ", size,
                        " reached a reduction, scan or broadcast that not all members reached"});
    }
  }

  /// Fibers run in the order of rank, so only a crew's first member can have to wait.
  void await_turn(int rank) const {
    wait_until([&] { return gang_.turn.load(std::memory_order_acquire) == rank || gang_.failed; });
    if (gang_.failed && !unwinding()) throw Unwind();
  }
  void end_turn(int rank) const { gang_.turn.store((rank + 1) % launch_.team->size, std::memory_order_release); }

 private:
  /// Whether an exception is leaving the running member, so that this is a destructor, which must not throw another.
  bool unwinding() const { return std::uncaught_exceptions() > (fibers_.current() == 0 ? callers_exceptions_ : 0); }

  void end_round() {
    if (members_done_ < count_) return gang_.pass_barrier(thread_);
    gang_.leave_team(thread_);
    members_done_ = 0;
    ++teams_done_;
  }

  const Launch& launch_;
  Gang& gang_;
  Failure& failure_;
  Units ranks_;
  int count_, thread_, members_done_ = 0;
  int callers_exceptions_ = std::uncaught_exceptions();
  std::uint64_t teams_done_ = 0;
  Fibers fibers_;
};

void team_barrier(Crew* crew) { crew->barrier(); }
void team_done(Crew* crew) { crew->done(); }
void team_await_turn(Crew* crew, int rank) { crew->await_turn(rank); }
void team_end_turn(Crew* crew, int rank) { crew->end_turn(rank); }
void team_collect(Crew* crew, int rank, void* value, Combine combine, const void* context) {
  crew->collect(rank, value, combine, context);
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

/// Where a gang's first thread tells the others of it.
class alignas(64) Notice {
 public:
  /// The first thread makes the gang in `own`. If it cannot, it throws, and the others get null.
  Gang* meet(int thread, std::optional<Gang>& own, const TeamShape& team, int threads) {
    if (thread == 0) {
      try {
        gang_ = &own.emplace(team, threads);
      } catch (...) {
        failed_ = true;
        throw;
      }
    }
    wait_until([&] { return gang_ != nullptr || failed_; });
    return gang_;
  }

 private:
  std::atomic<Gang*> gang_{nullptr};
  std::atomic<bool> failed_{false};
};

}  // namespace

void run_teams(const Session& session, const Launch& launch, Units units, const MemberBody& body) {
  const int team_size = launch.team->size;
  const int most_workers = session.threads();
  const int planned_threads = threads_per_team(team_size, units.granules(), most_workers);
  const int most_gangs = most_workers / planned_threads;
  const Scratch schedule_memory(Schedule::bytes(launch.dynamic, most_gangs));
  const Schedule schedule(units, most_gangs, schedule_memory, launch.rotates);
  const Scratch notice_memory(sizeof(Notice) * static_cast<unsigned>(most_workers));
  auto* const notices = reinterpret_cast<Notice*>(notice_memory.data());
  std::uninitialized_default_construct_n(notices, most_workers);
  Failure& failure = session.failure();
  Gang callers(*launch.team, planned_threads);  // Made now, so that its threads need not wait to hear of it.

  // What every worker reads is captured by value, since each further cache line is a wait.
  session.fork(most_workers, [&launch, &failure, &callers, body, schedule, notices, team_size, planned_threads,
                              runs = units.granules(), dynamic = launch.dynamic,
                              nested = session.is_nested()](int worker, int workers) {
    const int threads = threads_per_team(team_size, runs, workers);
    const int thread = worker % threads;
    Schedule::Cursor cursor{worker / threads, workers / threads};
    if (cursor.worker >= cursor.workers) return;
    if (team_size > threads) {
      this_worker.holders = INT_MAX;
      this_worker.nested_fibers = nested;
    }

    __builtin_prefetch(body.target());
    __builtin_prefetch(&launch.team);
    std::optional<Gang> own;
    const bool made = cursor.worker == 0 && threads == planned_threads;
    Gang* const found = made ? &callers : notices[cursor.worker].meet(thread, own, *launch.team, threads);
    if (found == nullptr) return;
    Gang& gang = *found;

    try {
      Crew crew(launch, gang, thread, threads, failure);
      // Every thread can work out a static share for itself. A dynamic one is drawn by the first, and passed on.
      while (!dynamic && !gang.failed) {
        const Units run = schedule.next(cursor);
        if (run.size() == 0) break;
        crew.run(run, body);
      }
      while (dynamic && !gang.failed) {
        if (thread == 0) gang.run = schedule.next(cursor);
        gang.leave_team(thread);
        if (gang.failed) break;
        const Units run = gang.run;
        if (run.size() == 0) break;
        crew.run(run, body);
        gang.leave_team(thread);
      }
    } catch (...) {
      failure.record();
      gang.failed = true;
    }
    if (!made) gang.depart(thread);
  });
  failure.rethrow();
}

}  // namespace heddle::detail::host
