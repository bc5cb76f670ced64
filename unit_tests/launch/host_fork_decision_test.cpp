// The decision to fork, on made-up times.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>

#include <heddle/backends/host/threads/fork_decision.hpp>

namespace heddle::test {
namespace host_fork_decision_test {
namespace {

using detail::host::ForkCost, detail::host::ForkDecision, detail::host::ForkRecord;

constexpr ForkCost cost(2000, 4);
constexpr std::uint64_t light = 500, heavy = 100'000;

/// A kernel on four threads, whose every launch has 16 equal units.
struct Simulation {
  /// Returns whether the launch forked.
  bool launch(std::uint64_t work) {
    const ForkDecision decision = record.decide();
    if (decision == ForkDecision::fork) {
      record = record.after_fork();
      return true;
    }
    if (decision == ForkDecision::try_caller) {
      if (record.next_stretch(cost, work / 16, 1, 15) > 0) {
        record = record.after_caller(cost, work);
        return false;
      }
      record = record.after_slow_sample();
    }
    ++timed_forks;
    record = record.after_timed_fork(cost, cost.fork + work / 4, work);
    return true;
  }

  int forks_until_on_caller() {
    int forks = 0;
    while (forks < 100'000 && launch(light)) ++forks;
    return forks;
  }

  ForkRecord record = {};
  int timed_forks = 0;
};

TEST(ForkDecisions, AForkBreaksEvenOnLessWorkWithMoreThreads) {
  EXPECT_EQ(ForkCost(2000, 2).break_even, 6000U);
  EXPECT_EQ(ForkCost(2000, 4).break_even, 4000U);
}

TEST(ForkDecisions, ACheapKernelForksOnlyTheFirstTime) {
  Simulation kernel;
  EXPECT_TRUE(kernel.launch(light));
  for (int i = 0; i < 100; ++i) ASSERT_FALSE(kernel.launch(light)) << i;
}

TEST(ForkDecisions, TheEndOfALaunchOnTheCallerIsTimedOnceInFourUnlessItIsInDoubt) {
  const auto timed_of_1000 = [](ForkRecord record) {
    int timed = 0;
    for (std::uint64_t launch = 0; launch < 1000; ++launch) timed += record.times_the_end(launch * 199) ? 1 : 0;
    return timed;
  };
  Simulation kernel;
  kernel.launch(light);
  EXPECT_EQ(timed_of_1000(kernel.record), 1000);
  kernel.launch(light);
  EXPECT_NEAR(timed_of_1000(kernel.record), 250, 10);
  EXPECT_EQ(timed_of_1000(kernel.record.after_caller(cost, heavy)), 1000);
}

TEST(ForkDecisions, IterationsAreLongIfTwoThreadsAreSlowOrOneIsTwiceInARow) {
  const ForkRecord forking = ForkRecord().after_timed_fork(cost, heavy, heavy);
  EXPECT_TRUE(forking.after_shares(32, heavy, heavy).has_long_iterations());
  EXPECT_FALSE(forking.after_shares(1000, heavy, heavy).has_long_iterations());
  const ForkRecord once = forking.after_shares(32, light, 10 * heavy);
  EXPECT_FALSE(once.has_long_iterations());
  EXPECT_EQ(forking.decide(), ForkDecision::fork);
  EXPECT_EQ(once.decide(), ForkDecision::fork_and_time);
  EXPECT_TRUE(once.after_shares(32, light, 10 * heavy).has_long_iterations());
  EXPECT_FALSE(once.after_shares(32, light, heavy).after_shares(32, light, 10 * heavy).has_long_iterations());
}

TEST(ForkDecisions, AnExpensiveKernelAlwaysForksAndIsTimedOnceInEight) {
  Simulation kernel;
  for (int i = 0; i < 800; ++i) ASSERT_TRUE(kernel.launch(heavy)) << i;
  EXPECT_NEAR(kernel.timed_forks, 100, 1);
}

TEST(ForkDecisions, AKernelThatBecomesExpensiveForksInThatVeryLaunch) {
  Simulation kernel;
  kernel.forks_until_on_caller();
  EXPECT_TRUE(kernel.launch(heavy));
}

TEST(ForkDecisions, AKernelThatBecomesCheapForksForAboutTwiceItsOldWork) {
  Simulation kernel;
  kernel.launch(heavy);
  EXPECT_NEAR(kernel.forks_until_on_caller(), 2.0 * heavy / cost.fork, 16);
}

TEST(ForkDecisions, EachSlowTryOnTheCallerDoublesTheForksUpToALimit) {
  Simulation kernel;
  kernel.launch(light);
  for (const int forks : {8, 16, 32, 64, 128, 256, 512, 512}) {
    kernel.record = kernel.record.after_slow_sample();
    int made = 0;
    for (; kernel.record.decide() != ForkDecision::try_caller; ++made) kernel.launch(light);
    EXPECT_NEAR(made, forks, 7);
  }
}

TEST(ForkDecisions, TheCallerGetsLongerJustAfterAFork) {
  const ForkRecord spread = ForkRecord().after_timed_fork(cost, cost.fork, light);
  const ForkRecord settled = spread.after_caller(cost, light);
  EXPECT_EQ(spread.after_caller(cost, 2 * cost.break_even).decide(), ForkDecision::try_caller);
  EXPECT_NE(settled.after_caller(cost, 2 * cost.break_even).decide(), ForkDecision::try_caller);
}

TEST(ForkDecisions, AForkThatWaitedForItsThreadsCountsAsMany) {
  const ForkRecord busy = ForkRecord().after_timed_fork(cost, heavy / 4, heavy);
  EXPECT_NE(busy.after_timed_fork(cost, cost.fork, light).decide(), ForkDecision::try_caller);
  EXPECT_EQ(busy.after_timed_fork(cost, 1000 * cost.fork, light).decide(), ForkDecision::try_caller);
}

/// The units that the caller runs alone before it forks, of 4,096 whose times `ticks_of` gives.
template <class TicksOf>
std::uint64_t run_alone(ForkCost pool, const TicksOf& ticks_of) {
  constexpr std::uint64_t units = 4096, clock_ticks = 60;
  const ForkRecord record = {ForkRecord::cheap, 0, 0, 0};
  std::uint64_t done = 0, spent = 0;
  for (std::uint64_t stretch = 4; stretch > 0 && done < units;
       stretch = record.next_stretch(pool, spent, done, units - done)) {
    for (spent += clock_ticks; stretch > 0; --stretch) spent += ticks_of(done++);
  }
  return done;
}

TEST(ForkDecisions, OnManyThreadsAShortSampleDoesNotKeepALongLaunchOnTheCaller) {
  const ForkCost pool(10'000, 128);
  EXPECT_EQ(run_alone(pool, [](std::uint64_t) { return 1U; }), 4096U);
  for (const std::uint64_t each : {10U, 100U, 500U, 10'000U})
    EXPECT_LE(run_alone(pool, [each](std::uint64_t) { return each; }),
              std::max<std::uint64_t>(pool.break_even / each, 4))
        << each;
}

TEST(ForkDecisions, OnManyThreadsTheCallerNoticesCostThatStartsLate) {
  const auto late = [](std::uint64_t unit) { return unit < 1000 ? 0U : 1000U; };
  EXPECT_LE(run_alone(ForkCost(10'000, 128), late), 1000 + 4096 / 16 + 1);
}

}  // namespace
}  // namespace host_fork_decision_test
}  // namespace heddle::test
