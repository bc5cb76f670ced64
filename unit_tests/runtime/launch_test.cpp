// Where a host launch may come from, which threads run it, and what waits for it.
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include <heddle/core.hpp>

#include "support/errors.hpp"
#include "support/host_spaces.hpp"

namespace heddle::test {
namespace {

struct AddIndex {
  void operator()(int i, double& sum) const { sum += i; }
  void operator()(int i, double& sum, bool /*final*/) const { sum += i; }
};

/// The sum of the indices below 100, or -1 if the patterns and schedules disagree on it.
template <class Space>
int sum_to_100(const Space& space = {}) {
  double reduced = 0, dynamic = 0, scanned = 0;
  parallel_reduce(RangePolicy<Space>(space, 0, 100), AddIndex(), reduced);
  parallel_reduce(RangePolicy<Space, Schedule<Dynamic>>(space, 0, 100), AddIndex(), dynamic);
  parallel_scan(RangePolicy<Space>(space, 0, 100), AddIndex(), scanned);
  return reduced == dynamic && reduced == scanned ? static_cast<int>(reduced) : -1;
}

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

/// How many of 30 sums on each of 4 host threads are right.
template <class Sum>
int right_sums_on_four_threads(const Sum& sum) {
  std::atomic<int> right{0};
  std::vector<std::thread> threads(4);
  for (int t = 0; t < 4; ++t) {
    threads[t] = std::thread([&, t] {
      for (int launch = 0; launch < 30; ++launch) right += sum(t) == 4950 ? 1 : 0;
    });
  }
  for (std::thread& thread : threads) thread.join();
  return right;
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

template <class Space>
Space new_instance() {
  return Experimental::partition_space(Space(), 1)[0];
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

TYPED_TEST(Launch, FromSeveralThreadsSharesOneInstance) {
  EXPECT_EQ(right_sums_on_four_threads([](int /*thread*/) { return sum_to_100<TypeParam>(); }), 120);
}

TYPED_TEST(Launch, FromSeveralThreadsUsesAnInstanceEach) {
  const auto parts = Experimental::partition_space(TypeParam(), 1, 1, 1, 1);
  const auto sum = [&](int thread) {
    fence();
    return sum_to_100(parts[thread]);
  };
  EXPECT_EQ(right_sums_on_four_threads(sum), 120);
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

HEDDLE_HOST_SUITE(Instance);

TYPED_TEST(Instance, EqualsOnlyItsCopies) {
  const auto own = new_instance<TypeParam>();
  EXPECT_TRUE(TypeParam() == TypeParam() && own != TypeParam() && own != new_instance<TypeParam>());
  EXPECT_TRUE(RangePolicy<TypeParam>(own, 0, 1).space() == own);
}

TYPED_TEST(Instance, IsNamedInTheConfiguration) {
  std::ostringstream all, one;
  print_configuration(all);
  TypeParam().print_configuration(one);
  EXPECT_TRUE(all.str().starts_with("Heddle ") && all.str().find(one.str()) != std::string::npos) << all.str();
  EXPECT_NE(one.str().find(TypeParam::name()), std::string::npos);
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
  Timer timer;
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  EXPECT_GE(timer.seconds(), 0.002);
  const auto before = Clock::now();
  timer.reset();
  const double measured = timer.seconds();
  EXPECT_LE(measured, std::chrono::duration<double>(Clock::now() - before).count() + 1e-9);
}

}  // namespace
}  // namespace heddle::test
