// Which thread takes which units, on made-up times and in made-up orders.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <random>
#include <vector>

#include <heddle/backends/host/threads/schedule.hpp>
#include <heddle/backends/host/threads/shares.hpp>

namespace heddle::test::host_shares_test {
namespace {

using detail::host::Shares, detail::host::Units;
using Cost = std::function<std::uint64_t(std::uint64_t)>;

constexpr std::uint64_t fork_ticks = 2000;

struct Simulation {
  /// Returns the slowest thread's time over the mean. The runs must follow each other, and none may be empty.
  double launch(std::uint64_t units, const Cost& cost) {
    if (!shares) shares.emplace(threads);
    const std::uint64_t* const borders = shares->borders(units);
    moved = borders != nullptr;
    std::vector<std::uint64_t> times;
    std::uint64_t next = 0;
    for (int thread = 0; thread < threads; ++thread) {
      const Units run = Units{0, units}.share(thread, threads, borders);
      EXPECT_TRUE(run.first == next && run.last > next);
      for (times.push_back(0); next < run.last; ++next) times.back() += cost(next);
    }
    EXPECT_EQ(next, units);
    if (!shares->learn(times, fork_ticks)) shares.reset();
    return static_cast<double>(std::ranges::max(times)) * threads / std::accumulate(times.begin(), times.end(), 0.0);
  }

  int threads;
  std::optional<Shares> shares = {};
  bool moved = false;
};

std::uint64_t triangle(std::uint64_t unit) { return 10 * unit; }
std::uint64_t level(std::uint64_t /*unit*/) { return 10'000; }

TEST(UnevenShares, ATriangleIsBalancedOnAnyNumberOfThreads) {
  for (const int threads : {2, 3, 16, 128}) {
    Simulation kernel{threads};
    for (int launch = 0; launch < 3; ++launch) EXPECT_NEAR(kernel.launch(10'000, triangle), 2 - 1.0 / threads, 0.02);
    for (int launch = 0; launch < 3; ++launch) kernel.launch(10'000, triangle);
    for (int launch = 0; launch < 3; ++launch)
      EXPECT_LT(kernel.launch(10'000 + 100 * launch, triangle), 1.06) << threads;
  }
}

TEST(UnevenShares, AnEvenKernelKeepsEqualRunsThoughAThreadIsHeldUpTwiceInARow) {
  Simulation kernel{4};
  for (int launch = 0; launch < 30; ++launch) {
    kernel.launch(100, [&](std::uint64_t unit) { return launch % 3 < 2 && unit == 0 ? 1'000'000U : 10'000U; });
    EXPECT_FALSE(kernel.moved);
  }
}

TEST(UnevenShares, AGapOfAFewForksIsNotWorthClosing) {
  Simulation kernel{2};
  for (int launch = 0; launch < 5; ++launch) kernel.launch(50, triangle);
  EXPECT_FALSE(kernel.moved);
}

TEST(UnevenShares, AKernelThatBecomesEvenLosesOneLaunch) {
  Simulation kernel{8};
  for (int launch = 0; launch < 6; ++launch) kernel.launch(1000, triangle);
  EXPECT_GT(kernel.launch(1000, level), 1.5);
  EXPECT_EQ(kernel.launch(1000, level), 1.0);
}

TEST(UnevenShares, AnyCostsGiveEachThreadOneRun) {
  std::mt19937 random(21);
  int moves = 0;
  for (int trial = 0; trial < 100; ++trial) {
    Simulation kernel{2 + static_cast<int>(random() % 40)};
    const std::uint64_t units = static_cast<unsigned>(kernel.threads) + random() % 300, peak = random() % units,
                        width = random() % 30;
    for (int launch = 0; launch < 8; ++launch) {
      kernel.launch(units + random() % 3, [&](std::uint64_t unit) { return unit - peak <= width ? 1'000'000U : 0U; });
      moves += kernel.moved ? 1 : 0;
    }
  }
  EXPECT_GT(moves, 100);
}

TEST(DynamicShares, EachUnitIsTakenOnceAndNoWorkerStopsWhileAnyIsLeft) {
  using detail::host::Scheduler;
  std::mt19937 random(22);
  for (int trial = 0; trial < 100; ++trial) {
    const int queues = 1 + static_cast<int>(random() % 130), workers = trial % 4 == 0 ? 1 + queues / 2 : queues;
    const Units units{0, random() % 1000, 1 + random() % 3};
    const detail::host::Scratch memory(Scheduler::bytes(true, queues));
    const Scheduler schedule(units, queues, memory, false);
    std::vector<Scheduler::Cursor> cursors(static_cast<std::size_t>(workers));
    for (int worker = 0; worker < workers; ++worker) cursors[worker] = {worker, workers};
    std::vector<int> taken(units.last);
    for (Units run{0, 1}; run.size() > 0;) {
      run = schedule.next(cursors[random() % (1 + random() % cursors.size())]);
      for (std::uint64_t unit = run.first; unit < run.last; ++unit) ++taken[unit];
    }
    EXPECT_TRUE(taken == std::vector<int>(units.last, 1)) << trial;
  }
}

}  // namespace
}  // namespace heddle::test::host_shares_test
