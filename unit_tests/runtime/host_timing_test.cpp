// What timing may move among the threads, and what it may not. Each test passes whatever the times are.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <thread>
#include <vector>

#include <heddle/core.hpp>

#if defined(HEDDLE_ENABLE_OPENMP) && !defined(__NVCC__)

namespace heddle::test::host_timing_test {
namespace {

void work(int steps) {
  [[maybe_unused]] volatile int sink = 0;
  for (int step = 0; step < steps; ++step) sink = step;
}

TEST(AKernelThatReachesATokenByReference, GetsTheSameRunsInEveryLaunch) {
  const OpenMP space(2);
  const Experimental::UniqueToken<OpenMP> token(space);
  for (const int count : {47, 1000}) {
    const auto takers = [&] {
      std::vector<int> taker(static_cast<std::size_t>(count));
      parallel_for(RangePolicy<OpenMP, int>(space, 0, count), [&](int i) {
        taker[i] = token.acquire();
        work(i);
        token.release(taker[i]);
      });
      return taker;
    };
    const std::vector<int> first = takers();
    for (int launch = 1; launch < 20; ++launch) ASSERT_TRUE(takers() == first) << count << ", launch " << launch;
  }
}

TEST(AKernelThatReachesATokenByReference, WalksABoxInRows) {
  constexpr int rows = 600, columns = 130;
  const OpenMP space(2);
  const Experimental::UniqueToken<OpenMP> token(space);
  struct alignas(64) Walk {
    int last = -1, steps_back = 0, run = 0;
  };
  for (int launch = 0; launch < 3; ++launch) {
    Walk walks[2];
    parallel_for(MDRangePolicy<OpenMP, Rank<2>>(space, {0, 0}, {rows, columns}), [&](int i, int j) {
      if (i % 300 == 299) token.release(token.acquire());  // Long after a trial would be over.
      Walk& walk = walks[OpenMP::impl_hardware_thread_id()];
      const int place = i * columns + j;
      walk.steps_back += place < walk.last ? 1 : 0;
      walk.run = place == walk.last + 1 ? walk.run + 1 : 0;
      walk.last = place;
      work(walk.run > 64 ? 100 : 10);
    });
    EXPECT_EQ(walks[0].steps_back + walks[1].steps_back, 0) << launch;
  }
}

template <class Kind>
void expect_each_once_and_the_same_sum(int threads) {
  const OpenMP space(threads);
  double first_sum = 0;
  for (int launch = 0; launch < 24; ++launch) {
    const int count = launch % 2 == 0 ? 300 : 2100;
    const RangePolicy<OpenMP, Schedule<Kind>, int> range(space, -7, count - 7);
    std::vector<int> visits(static_cast<std::size_t>(count));
    const auto visit = [&](int i) {
      ++visits[i + 7];
      work(i < 8 ? 20'000 : 0);
    };
    parallel_for(range, visit);
    double sum = 0;
    parallel_reduce(
        range, [&](int i, double& part) { visit(i), part += 1.0 / (i + 8); }, sum);
    EXPECT_EQ(std::ranges::count(visits, 2), count) << launch;
    if (launch == 0) first_sum = sum;
    EXPECT_TRUE(launch % 2 == 1 || sum == first_sum) << launch;
  }
}

TEST(AnUnevenKernel, RunsEachIterationOnceOnSeveralInstancesAtOnce) {
  const auto launch = [](int threads) {
    expect_each_once_and_the_same_sum<Static>(threads);
    expect_each_once_and_the_same_sum<Dynamic>(threads);
  };
  std::thread other(launch, 3);
  launch(2);
  other.join();
}

}  // namespace
}  // namespace heddle::test::host_timing_test

#endif
