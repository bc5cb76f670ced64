// A launch takes nothing from the heap once its threads have their scratch.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <thread>
#include <vector>

#include <heddle/core.hpp>

#include "support/build.hpp"
#include "support/host_spaces.hpp"

// A sanitizer has a malloc of its own, which must not be replaced.
#if defined(__GLIBC__) && !defined(HEDDLE_TEST_SANITIZED)

namespace {
std::atomic<long> allocations{0};
}

extern "C" void* __libc_malloc(std::size_t size);
extern "C" void* malloc(std::size_t size) noexcept {
  allocations.fetch_add(1, std::memory_order_relaxed);
  return __libc_malloc(size);
}

namespace heddle::test::host_heap_test {
namespace {

struct Work {
  View<double*, HostSpace> x;
  void operator()(int i) const { x(i) = i; }
  void operator()(int i, double& sum) const { sum += x(i); }
  void operator()(int i, double& sum, bool /*final*/) const { sum += x(i); }
};

struct Bins {
  using value_type = double[];
  int value_count;
  void operator()(int i, double* bins) const { bins[i % value_count] += 1; }
};

HEDDLE_HOST_SUITE(Heap);

TEST(HeapCount, SeesAView) {
  const long before = allocations;
  const View<double*, HostSpace> x("x", 10);
  EXPECT_GT(allocations.load(), before);
}

TYPED_TEST(Heap, IsNotUsedByLaunches) {
  constexpr int count = 1 << 17;  // A launch this long always forks.
  const Work work{View<double*, HostSpace>("x", count)};
  const Experimental::UniqueToken<TypeParam> token;  // A scan of doubles is sure to fork only if it holds one.
  std::vector<double> bins(500);
  const auto launch_all = [&] {
    double sum = 0;
    parallel_for("a label too long for a short string", RangePolicy<TypeParam>(0, count), work);
    parallel_reduce(RangePolicy<TypeParam, Schedule<Dynamic>>(0, count), work, sum);
    parallel_reduce(RangePolicy<TypeParam>(0, 100), work, sum);
    parallel_reduce(RangePolicy<TypeParam>(0, count), Bins{500}, bins.data());
    parallel_scan(
        RangePolicy<TypeParam>(0, count), [work, token](int i, double& own, bool final) { work(i, own, final); }, sum);
  };
  // Not on the main thread: whenever the system moves that off its core, going back reads its mask into the heap.
  // On a busy machine some rounds allocate, since resizing the threads' runs does. A cost of launching would be in all.
  int clean_rounds = 0;
  std::thread([&] {
    for (int round = 0; round < 500 && clean_rounds < 20; ++round) {
      const long before = allocations;
      launch_all();
      clean_rounds += allocations == before;
    }
  }).join();
  EXPECT_EQ(clean_rounds, 20);
}

}  // namespace
}  // namespace heddle::test::host_heap_test

#endif
