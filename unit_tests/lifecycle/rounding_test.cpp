// The launching thread's floating-point mode holds on every thread of a kernel, and only during it.
#include <gtest/gtest.h>

#include <cfenv>
#include <cfloat>

#if defined(__SSE__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
#define HEDDLE_TEST_FLUSHES
#include <xmmintrin.h>
#elif defined(__aarch64__)
#define HEDDLE_TEST_FLUSHES
#endif

#include <heddle/core.hpp>

#include "lifecycle/child.hpp"

#ifdef HEDDLE_ENABLE_OPENMP

#include <omp.h>

namespace heddle::test::rounding_test {

struct CountRoundedUp {
  void operator()(int /*i*/, int& count) const {
    const volatile double tiny = 1e-30, sum = 1 + tiny;
    count += sum > 1 ? 1 : 0;
  }
};

struct CountFlushed {
  void operator()(int /*i*/, int& count) const {
    const volatile double least = DBL_MIN, half = least / 2;
    count += half == 0 ? 1 : 0;
  }
};

struct RoundUpwards {
  void operator()(int /*i*/) const { std::fesetround(FE_UPWARD); }
};

namespace {

constexpr int threads = 3;

void start() { initialize(InitializationSettings().set_num_threads(threads).set_always_fork(true)); }

template <class Functor>
int count_of(const Functor& functor) {
  int count = 0;
  parallel_reduce(RangePolicy<OpenMP>(0, 3000), functor, count);
  return count;
}

TEST(RoundingMode, OfTheLauncherHoldsForTheKernelAlone) {
  expect_in_child([] {
    start();
    std::fesetround(FE_UPWARD);
    const int upwards = count_of(CountRoundedUp{});
    std::fesetround(FE_TONEAREST);
    int own = 0;
#pragma omp parallel num_threads(threads) reduction(+ : own)
    CountRoundedUp{}(0, own);
    return upwards == 3000 && own == 0 && count_of(CountRoundedUp{}) == 0;
  });
}

TEST(RoundingMode, ThatAKernelSetsOnEachThreadHoldsInTheNext) {
#ifdef KMP_VERSION_MAJOR
  GTEST_SKIP() << "LLVM's runtime restores the mode at the end of each region";
#endif
  expect_in_child([] {
    start();
    parallel_for(RangePolicy<OpenMP>(0, threads), RoundUpwards{});
    return count_of(CountRoundedUp{}) == 3000;
  });
}

#ifdef HEDDLE_TEST_FLUSHES
void flush_to_zero() {
#ifdef __aarch64__
  asm volatile("msr fpcr, %0" : : "r"(1UL << 24));
#else
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
}

TEST(RoundingMode, IncludesFlushingToZero) {
  expect_in_child([] {
    start();
    const int before = count_of(CountFlushed{});
    flush_to_zero();
    return before == 0 && count_of(CountFlushed{}) == 3000;
  });
}
#endif

}  // namespace
}  // namespace heddle::test::rounding_test

#endif
