// Waits that hang where a warp runs in lock step, and loops like them that do not.
#include "planted/planted.hpp"

namespace heddle::test::lock_step_test {
namespace {

void add_under_lock(const View<int>& lock, const View<int>& sum) {
  while (atomic_compare_exchange(&lock(), 0, 1) != 0) {
  }
  memory_fence();
  ++sum();
  memory_fence();
  atomic_store(&lock(), 0);
}

PLANTED_WARP_BUG(OneThreadInEach32TakesALock, "its own warp.*View \"lock\".*waits in a loop.*for a write by") {
  const View<int> lock("lock"), sum("sum");
  const int width = fixed ? TeamPolicy<>::vector_length_max() : 32;
  parallel_for(TeamPolicy<>(3, 128), [=](const Team& team) {
    if (team.team_rank() % width == 0) add_under_lock(lock, sum);
  });
  EXPECT_EQ(on_host(sum)(), 3 * 128 / width);
}

PLANTED_WARP_BUG(EachRowWaitsForTheOneAbove, "its own warp.*\"solve\".*View \"solved\"") {
  const View<int*> solved("solved", 4);
  const int apart = fixed ? 64 : 32;
  parallel_for("solve", TeamPolicy<>(1, 4 * apart), [=](const Team& team) {
    if (team.team_rank() % apart != 0) return;
    const int row = team.team_rank() / apart;
    while (row > 0 && atomic_load(&solved(row - 1)) == 0) {
    }
    atomic_store(&solved(row), 1);
  });
  EXPECT_EQ(on_host(solved)(3), 1);
}

PLANTED_WARP_BUG(AWarpSharesTooFewTokens, "its own warp.*\"UniqueToken\"") {
  const auto tokens = fixed ? Experimental::UniqueToken<>() : Experimental::UniqueToken<>(3);
  parallel_for(100, [=](int) { tokens.release(tokens.acquire()); });
}

PLANTED_WARP_BUG(ALockIsTakenAgainAndAgain, "its own warp.*View \"lock\"") {
  const View<int> lock("lock"), sum("sum");
  parallel_for(TeamPolicy<>(2, fixed ? 1 : 8), [=](const Team&) {
    for (int round = 0; round < 20; ++round) add_under_lock(lock, sum);
  });
  EXPECT_EQ(on_host(sum)(), 2 * 20 * (fixed ? 1 : 8));
}

// A warp is together again after each `if`, so its writes come before its loop.
TEST(LockStep, AThreadMaySignalAndThenWaitWithItsWarp) {
  const View<int> steps("steps"), go("go"), arrived("arrived");
  parallel_for(TeamPolicy<>(1, 8), [=](const Team& team) {
    if (team.team_rank() == 0) atomic_inc(&steps()), atomic_store(&go(), 1);
    while (atomic_load(&go()) == 0) {
    }
    for (int round = 1; round <= 3; ++round) {
      if (team.team_rank() % 2 == 0) atomic_inc(&steps());
      atomic_inc(&arrived());
      while (atomic_load(&arrived()) < 8 * round) {
      }
    }
  });
  EXPECT_EQ(on_host(steps)(), 1 + 3 * 4);
}

// Some thread of the warp succeeds in each round, and it holds nothing back from the others.
TEST(LockStep, ALoopOfCompareAndExchangeIsNoWait) {
  const View<int> sum("sum");
  parallel_for(300, [=](int i) {
    for (int old = atomic_load(&sum()), seen; (seen = atomic_compare_exchange(&sum(), old, old + i)) != old;)
      old = seen;
  });
  EXPECT_EQ(on_host(sum)(), 300 * 299 / 2);
}

TEST(LockStep, ALongLoopThatEndsByItselfIsNoWait) {
  const View<int> stop("stop"), ended("ended");
  parallel_for(4, [=](int i) {
    for (int step = 0; step < 5000 * i && atomic_load(&stop()) < 9;) ++step;
    atomic_inc(&stop());
    atomic_inc(&ended());
  });
  EXPECT_EQ(on_host(ended)(), 4);
}

void print_widths(bool /*fixed*/) {
  int lanes = 0;
  parallel_reduce(
      TeamPolicy<>(1, 1, TeamPolicy<>::vector_length_max()),
      [](const Team& team, int& own) {
        int count = 0;
        parallel_reduce(
            ThreadVectorRange(team, 1000), [](int, int& each) { each = 1; }, count);
        single(PerThread(team), [&] { own += count; });
      },
      lanes);
  std::fprintf(stderr, "%d lanes\n", lanes);
}

TEST(LockStepDeathTest, TheSettingGivesTheWidthOfAWarp) {
  for (const std::string width : {"32", "64"}) {
    const Variable setting("HEDDLE_CHECK_WARP", width.c_str());
    EXPECT_EXIT(run_and_exit(print_widths, false), testing::ExitedWithCode(0), '^' + width + " lanes");
  }
}

}  // namespace
}  // namespace heddle::test::lock_step_test
