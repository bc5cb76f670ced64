// Where a host launch may come from, which threads run it, and what waits for it.
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <string>
#include <thread>

#include <heddle/core.hpp>

#include "runtime/sums.hpp"
#include "support/errors.hpp"
#include "support/host_spaces.hpp"

namespace heddle::test::host_launch_test {
namespace {

/// Sums what a function gives in each iteration.
struct Calls {
  int (*function)();
  void operator()(int /*i*/, int& sum) const { sum += function(); }
};
template <class Space>
int sum_of_four_calls(int (*function)()) {
  int sum = 0;
  parallel_reduce(RangePolicy<Space>(0, 4), Calls{function}, sum);
  return sum;
}

/// Whether wait() returns only once another thread's kernel on `space` is over.
template <class Space, class Wait>
bool waits_for_another_thread(const Space& space, const Wait& wait) {
  std::atomic<bool> started{false}, finished{false};
  std::thread other([&] {
    parallel_for(RangePolicy<Space>(space, 0, 1), [&](int /*i*/) {
      started = true;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      finished = true;
    });
  });
  while (!started) std::this_thread::yield();
  wait();
  const bool waited = finished;
  other.join();
  return waited;
}

HEDDLE_HOST_SUITE(Launch);

TYPED_TEST(Launch, FromAKernelRunsOnAnyHostSpace) {
  using Default = DefaultHostExecutionSpace;
  EXPECT_EQ(sum_of_four_calls<TypeParam>([] { return sum_to_100<TypeParam>(); }), 19800);
  EXPECT_EQ(sum_of_four_calls<TypeParam>([] { return sum_to_100<Default>(); }), 19800);
  EXPECT_EQ(sum_of_four_calls<Default>([] { return sum_to_100<TypeParam>(); }), 19800);
  EXPECT_EQ(sum_of_four_calls<TypeParam>([] { return sum_to_100(new_instance<TypeParam>()); }), 19800);
}

TYPED_TEST(Launch, MayNestThreeDeep) {
  const auto middle = [] {
    return sum_of_four_calls<DefaultHostExecutionSpace>([] { return sum_to_100<TypeParam>(); });
  };
  EXPECT_EQ(sum_of_four_calls<TypeParam>(middle), 79200);
}

TYPED_TEST(Launch, MayFenceAndAllocateInItsKernel) {
  const auto body = [] {
    const View<int*, TypeParam> own("own", 1000);
    deep_copy(own, 3);
    TypeParam().fence();
    fence();
    return own(999);
  };
  EXPECT_EQ(sum_of_four_calls<TypeParam>(body), 12);
}

TYPED_TEST(Launch, ThatIsRefusedInsideAKernelAborts) {
  const auto inverted = [] {
    double sum = 0;
    parallel_reduce("inner", RangePolicy<TypeParam>(9, 4), AddIndex(), sum);
    return 0;
  };
  EXPECT_DEATH(sum_of_four_calls<TypeParam>(inverted), "\"inner\".*9.*4");
}

TYPED_TEST(Launch, WaitsForAnotherThreadsOnTheSameInstance) {
  EXPECT_TRUE(waits_for_another_thread(TypeParam(), [] { sum_to_100<TypeParam>(); }));
}

HEDDLE_HOST_SUITE(Fence);

TYPED_TEST(Fence, OfAnInstanceWaitsForAnotherThreadsKernel) {
  const auto space = new_instance<TypeParam>();
  EXPECT_TRUE(waits_for_another_thread(space, [&] { space.fence(std::string("label")); }));
}

TYPED_TEST(Fence, OfEverythingWaitsForEachInstance) {
  EXPECT_TRUE(waits_for_another_thread(TypeParam(), [] { fence("label"); }));
  EXPECT_TRUE(waits_for_another_thread(new_instance<TypeParam>(), [] { fence(); }));
}

#ifdef HEDDLE_ENABLE_OPENMP

TYPED_TEST(Launch, FromTheUsersParallelRegionIsRightOnEachThread) {
  std::atomic<int> threads{0}, right{0};
#pragma omp parallel num_threads(2)
  {
    ++threads;
    right += sum_to_100<TypeParam>() == 4950 ? 1 : 0;
  }
  EXPECT_EQ(right.load(), threads.load());
}

TEST(OpenMPInstance, SharesALargeLaunchAmongAllItsThreads) {
  unsigned seen = 0;
  parallel_reduce(
      RangePolicy<OpenMP>(OpenMP(3), 0, 1 << 18),
      [](int /*i*/, unsigned& ranks) { ranks |= 1U << OpenMP::impl_thread_pool_rank(); }, BOr(seen));
  EXPECT_EQ(seen, 7U);
}

TEST(OpenMPInstance, KnowsWhenItIsInAKernel) {
  EXPECT_FALSE(OpenMP::in_parallel());
  EXPECT_EQ(sum_of_four_calls<OpenMP>([] { return OpenMP::in_parallel() ? 1 : 0; }), 4);
}

TEST(OpenMPInstance, RefusesAnAbsurdThreadCount) {
  EXPECT_TRUE(fails_with([] { return OpenMP(0); }, {"threads", "given 0"}));
  EXPECT_TRUE(fails_with([] { return OpenMP(1000000); }, {"4096", "given 1000000"}));
}

#ifdef HEDDLE_ENABLE_SERIAL
struct InSerial {
  using execution_space = Serial;
  void operator()(int /*i*/, int& count) const { count += OpenMP::in_parallel() ? 0 : 1; }
};

TEST(IterationCount, RunsInTheSpaceThatTheFunctorNames) {
  int count = 0;
  parallel_reduce(10, InSerial(), count);
  EXPECT_EQ(count, 10);
}
#endif
#endif

TEST(WallTimer, AgreesWithTheSteadyClockSinceItsLastReset) {
  using Clock = std::chrono::steady_clock;
  static_assert(!std::is_move_constructible_v<Timer>);
  Timer timer;
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  EXPECT_GE(timer.seconds(), 0.002);
  const auto before = Clock::now();
  timer.reset();
  const double measured = timer.seconds();
  EXPECT_LE(measured, std::chrono::duration<double>(Clock::now() - before).count() + 1e-9);
}

}  // namespace
}  // namespace heddle::test::host_launch_test
