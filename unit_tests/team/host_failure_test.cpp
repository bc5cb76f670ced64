// Exceptions and misuse inside teams on the host.
#include <atomic>
#include <exception>
#include <stdexcept>
#include <string>

#include "support/errors.hpp"
#include "team/teams.hpp"

namespace heddle::test::host_failure_test {
namespace {

using Host = DefaultHostExecutionSpace;
using Policy = TeamPolicy<Host>;

/// Calls an action when its scope ends.
template <class Action>
struct AtExit {
  explicit AtExit(Action given) : action(given) {}
  ~AtExit() { action(); }
  Action action;
};

TEST(TeamFailure, AnExceptionReachesTheCallerAndUnwindsTheOtherMembers) {
  for (const Shape shape : shapes) {
    for (const int thrower : {0, shape.size / 2, shape.size - 1}) {
      std::atomic<int> alive = 0, went_on = 0;
      const auto kernel = [&](const Team<Host>& team, int& sum) {
        ++alive;
        const AtExit leave([&] { --alive; });
        const bool doomed = team.league_rank() == shape.league / 2;
        team.team_barrier();
        if (doomed && team.team_rank() == thrower) throw std::runtime_error("a bad pivot");
        sum += team.team_scan(1);
        if (doomed) ++went_on;
      };
      int sum = 99;
      EXPECT_TRUE(fails_with([&] { parallel_reduce(Policy(shape.league, shape.size), kernel, sum); }, {"a bad pivot"}));
      EXPECT_EQ(alive, 0);
      EXPECT_EQ(went_on, 0);
      EXPECT_EQ(sum, 99);
    }
  }
}

TEST(TeamFailure, AnExceptionFromEveryMemberOrFromACombinationReachesTheCaller) {
  struct Unjoinable {
    using value_type = int;
    void join(int& /*into*/, const int& /*from*/) const { throw std::runtime_error("no join"); }
  };
  const auto all_throw = [](const Team<Host>& /*team*/) { throw std::runtime_error("all of us"); };
  const auto join = [](const Team<Host>& team) {
    int value = 0;
    team.team_reduce(Unjoinable(), value);
  };
  for (const int size : {2, 9}) {
    EXPECT_TRUE(fails_with([&] { parallel_for(Policy(3, size), all_throw); }, {"all of us"}));
    EXPECT_TRUE(fails_with([&] { parallel_for(Policy(3, size), join); }, {"no join"}));
  }
}

TEST(TeamFailure, AnExceptionInAScanStopsTheMembersThatAwaitTheirTurn) {
  const auto kernel = [](const Team<Host>& team) {
    parallel_scan(TeamThreadRange(team, 100), [](int i, float& sum, bool /*final*/) {
      if (i == 30) throw std::runtime_error("a bad term");
      sum += 1;
    });
  };
  for (const int size : {2, 9}) EXPECT_TRUE(fails_with([&] { parallel_for(Policy(1, size), kernel); }, {"a bad term"}));
}

TEST(TeamFailure, ATeamsTokenGoesBackWhenAMemberThrows) {
  const Experimental::UniqueToken<Host, Experimental::UniqueTokenScope::Instance> only(1);
  for (const int size : {2, 9}) {
    for (const bool while_holding : {true, false}) {
      const auto kernel = [&](const Team<Host>& team) {
        if (!while_holding && team.team_rank() == 1) throw std::runtime_error("a bad pivot");
        const Experimental::AcquireTeamUniqueToken<Policy> token(only, team);
        if (team.team_rank() == 1) throw std::runtime_error("a bad pivot");
        team.team_barrier();
        team.team_barrier();
      };
      EXPECT_TRUE(fails_with([&] { parallel_for(Policy(1, size), kernel); }, {"a bad pivot"}));
      EXPECT_EQ(only.acquire(), 0);
      only.release(0);
    }
  }
}

TEST(TeamFailure, EachMemberKeepsItsOwnExceptionAcrossABarrier) {
  const auto question = [](const Team<Host>& team) -> long {
    try {
      try {
        const AtExit wait([&] { team.team_barrier(); });
        throw std::runtime_error(std::to_string(team.team_rank()));
      } catch (const std::runtime_error&) {
        team.team_barrier();
        throw;
      }
    } catch (const std::runtime_error& error) {
      team.team_barrier();
      return std::stol(error.what()) + 1000 * std::uncaught_exceptions();
    }
  };
  EXPECT_TRUE(all_answer<Host>(question, [](Place at) { return at.rank; }));
}

TEST(TeamFailure, ALaunchDuringUnwindingStillUnwindsItsMembers) {
  std::atomic<int> went_on = 0;
  const auto kernel = [&](const Team<Host>& team) {
    if (team.team_rank() == 8) throw std::runtime_error("inner");
    team.team_barrier();
    ++went_on;
  };
  const auto unwind = [&] {
    const AtExit launch([&] { EXPECT_TRUE(fails_with([&] { parallel_for(Policy(1, 9), kernel); }, {"inner"})); });
    throw std::runtime_error("outer");
  };
  EXPECT_TRUE(fails_with(unwind, {"outer"}));
  EXPECT_EQ(went_on, 0);
}

TEST(TeamFailure, ACollectiveThatAMemberSkipsIsAnError) {
  for (const int size : {2, 3, 9}) {
    for (const int absent : {0, size - 1}) {
      const auto kernel = [&](const Team<Host>& team) {
        if (team.league_rank() != 0 || team.team_rank() != absent) team.team_scan(1);
      };
      EXPECT_TRUE(
          fails_with([&] { parallel_for("pivot", Policy(20, size), kernel); }, {"\"pivot\"", "not all members"}));
    }
  }
}

template <class Kernel>
void run_one_team(int size, const Kernel& kernel) {
  parallel_for(Policy(Experimental::partition_space(Host(), 0, 1)[0], 1, size), kernel);
}

TEST(TeamDeathTest, ABroadcastFromOutsideTheTeamNamesTheRank) {
  const auto kernel = [](const Team<Host>& team) {
    int value = 0;
    team.team_broadcast(value, 3);
  };
  EXPECT_DEATH(run_one_team(3, kernel), "team_broadcast from rank 3 in a team of 3");
}

[[gnu::noinline]] int overflow(int depth) {  // NOLINT(misc-no-recursion)
  volatile char frame[512 << 10];
  frame[0] = 1;
  asm volatile("" : : "r"(frame));  // Or Clang would keep only the byte that is used.
  return depth == 0 ? 0 : overflow(depth - 1) + frame[0];
}

TEST(TeamDeathTest, AFiberThatOverflowsItsStackInLargeStepsIsStopped) {
  const auto kernel = [](const Team<Host>& team) {
    volatile int depth = team.team_rank() == 2 ? 20 : 0;
    depth = overflow(depth);
  };
  EXPECT_DEATH(run_one_team(3, kernel), "");
}

TEST(TeamDeathTest, AThirdScratchLevelIsNamed) {
  EXPECT_DEATH(run_one_team(1, [](const Team<Host>& team) { team.team_scratch(2); }), "scratch level is 2");
}

TEST(TeamDeathTest, HoldingTooFewTokensAcrossABarrierIsReported) {
  const Experimental::UniqueToken<Host> tokens(2);
  const auto kernel = [&](const Team<Host>& team) {
    const Experimental::AcquireUniqueToken<Host> token(tokens);
    team.team_barrier();
  };
  EXPECT_DEATH(run_one_team(3, kernel), "all 2 tokens of a UniqueToken");
}

}  // namespace
}  // namespace heddle::test::host_failure_test
