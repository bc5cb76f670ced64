#include <heddle/containers/scatter_view.hpp>

#include <gmock/gmock.h>
#include <pthread.h>

#include <atomic>
#include <functional>
#include <latch>
#include <limits>
#include <thread>
#include <vector>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test::scatter_view_test {
namespace {

using namespace Experimental;
using testing::Each;
using testing::ElementsAre;

/// Offers first, first + step, ... to element i % bins.
template <class Scatter>
void offer(const Scatter& scatter, int count, int bins, int first, int step = 0) {
  parallel_for(
      RangePolicy<typename Scatter::execution_space>(0, count),
      HEDDLE_LAMBDA(int i) { scatter.access()(i % bins).update(first + i * step); });
}

template <class Space>
using Sums = ScatterView<int*, typename Space::array_layout, Space>;
template <class Space, class Op = ScatterSum>
using Copies = ScatterView<int*, typename Space::array_layout, Space, Op, ScatterDuplicated>;

HEDDLE_SPACE_SUITE(Scatter);

HEDDLE_TEST(Scatter, MaxAndMinLeaveUntouchedElementsAlone) {
  const View<int*, TypeParam> result("result", 2);
  deep_copy(result, -50);
  const auto most = create_scatter_view<ScatterMax>(result);
  offer(most, 10, 1, -3, -1);
  contribute(result, most);
  EXPECT_THAT(elements_of(result), ElementsAre(-3, -50));
  const auto least = create_scatter_view(ScatterMin(), result);
  offer(least, 10, 1, -3, -1);
  contribute(result, least);
  EXPECT_THAT(elements_of(result), ElementsAre(-12, -50));
}

HEDDLE_TEST(Scatter, ContributesToATemporarySubview) {
  const View<int*, TypeParam> result("result", 4);
  const Sums<TypeParam> sums("sums", 2);
  offer(sums, 6, 2, 1);
  contribute(subview(result, make_pair(1, 3)), sums);
  EXPECT_THAT(elements_of(result), ElementsAre(0, 3, 3, 0));
}

HEDDLE_TEST(Scatter, AnInfiniteElementSurvivesMax) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const View<double*, TypeParam> result("result", 1);
  deep_copy(result, -infinity);
  contribute(result, create_scatter_view<ScatterMax>(result));
  EXPECT_THAT(elements_of(result), ElementsAre(-infinity));
}

HEDDLE_TEST(Scatter, ResetForgetsEarlierUpdates) {
  const Sums<TypeParam> scatter("scatter", 1);
  const View<int*, TypeParam> first("first", 1), second("second", 1);
  offer(scatter, 10, 1, 1);
  contribute(first, scatter);
  scatter.reset();
  offer(scatter, 3, 1, 1);
  contribute(TypeParam(), second, scatter);
  EXPECT_THAT(elements_of(first), ElementsAre(10));
  EXPECT_THAT(elements_of(second), ElementsAre(3));
}

HEDDLE_TEST(Scatter, EachOperatorDoesItsUpdate) {
  const View<double*, TypeParam> sum("sum", 2), product("product", 2);
  deep_copy(product, 3);
  const auto sums = create_scatter_view(sum);
  const auto products = create_scatter_view<ScatterProd>(product);
  parallel_for(
      RangePolicy<TypeParam>(0, 10), HEDDLE_LAMBDA(int i) {
        const auto access = sums.access();
        access(0) += i, ++access(0), access[0]++;
        access(1) -= i, --access(1), access[1]--;
        products.access()(0) *= 2;
        products.template access<ScatterAtomic>()(1) /= 2;
      });
  contribute(sum, sums);
  contribute(product, products);
  EXPECT_THAT(elements_of(sum), ElementsAre(65, -65));
  EXPECT_THAT(elements_of(product), ElementsAre(3 * 1024, 3.0 / 1024));
}

template <class Space, class Duplication, class Contribution>
void expect_counts() {
  const View<int*, Space> counts("counts", 700);
  deep_copy(counts, 5);
  const auto scatter = create_scatter_view(ScatterSum(), Duplication(), Contribution(), counts);
  offer(scatter, 7000, 700, 1);
  contribute(counts, scatter);
  scatter.reset_except(counts);
  offer(scatter, 700, 700, 1);
  contribute(counts, scatter);
  EXPECT_THAT(elements_of(counts), Each(16));
}

HEDDLE_TEST(Scatter, EveryStrategyGivesTheSameCounts) {
  expect_counts<TypeParam, ScatterDuplicated, ScatterNonAtomic>();
  expect_counts<TypeParam, ScatterDuplicated, ScatterAtomic>();
  expect_counts<TypeParam, ScatterNonDuplicated, ScatterAtomic>();
}

HEDDLE_TEST(Scatter, CopiesOverTheBudgetAreMadeOnDemand) {
  const int threads = is_gpu<TypeParam> ? 1 : TypeParam().concurrency();
  const std::size_t before = set_scatter_budget(std::size_t{4096} * threads);
  EXPECT_GE(before, std::size_t{1} << 30);
  const Copies<TypeParam> small("small", 900), large("large", 1025);
  set_scatter_budget(before);
  EXPECT_EQ(small.impl_copies(), threads);
  EXPECT_EQ(large.impl_copies(), 1);
  offer(large, 20000, 1, 1);
  contribute(large.subview(), large);
  EXPECT_EQ(elements_of(large.subview())[0], 20000);
  large.reset();
  offer(large, 3 * 1025, 1025, 2);
  contribute(large.subview(), large);
  EXPECT_THAT(elements_of(large.subview()), Each(6));
}

HEDDLE_TEST(Scatter, TheFirstCopyCanGatherTheResult) {
  const Copies<TypeParam> scatter(view_alloc("scatter", TypeParam()), 3);
  for (int round = 1; round <= 2; ++round) {
    offer(scatter, 30, 3, 1);
    contribute(scatter.subview(), scatter);
    scatter.reset_except(scatter.subview());
    EXPECT_THAT(elements_of(scatter.subview()), Each(10 * round));
  }
}

HEDDLE_TEST(Scatter, ABlockOfAnotherLayoutReceivesItsUpdates) {
  const View<int***, LayoutLeft, TypeParam> all("all", 5, 4, 3);
  const ScatterView<int** [3], LayoutRight, TypeParam, ScatterSum, ScatterDuplicated> scatter("scatter", 3, 2);
  parallel_for(
      RangePolicy<TypeParam>(0, 18), HEDDLE_LAMBDA(int e) { scatter.access()(e / 6, e / 3 % 2, e % 3) += e + 1; });
  contribute(subview(all, pair(1, 4), pair(1, 3), ALL), scatter);
  const auto host = on_host(all);
  for (int e = 0; e < 60; ++e) {
    const int i = e / 12, j = e / 3 % 4, k = e % 3;
    EXPECT_EQ(host(i, j, k), i >= 1 && i < 4 && j >= 1 && j < 3 ? (i - 1) * 6 + (j - 1) * 3 + k + 1 : 0);
  }
  EXPECT_TRUE(fails_with([&] { contribute(subview(all, pair(0, 2), ALL, ALL), scatter); },
                         {"\"scatter\" (3 x 2 x 3)", "\"all\" (2 x 4 x 3)"}));
}

HEDDLE_TEST(Scatter, ContributesToTheStartOfALongerView) {
  const Copies<TypeParam, ScatterProd> scatter("scatter", 2);
  offer(scatter, 8, 2, 2);
  const auto longer = view_of<TypeParam>(Ints{1, 2, 3});
  contribute(longer, scatter);
  EXPECT_THAT(elements_of(longer), ElementsAre(16, 32, 3));
}

HEDDLE_TEST(Scatter, ResizeKeepsUpdatesAndReallocDoesNot) {
  Copies<TypeParam, ScatterProd> scatter("scatter", 2);
  offer(scatter, 8, 2, 2);
  resize(scatter, 3);
  EXPECT_TRUE(fails_with([&] { realloc(scatter, -1); }, {"\"scatter\"", "-1"}));
  contribute(scatter.subview(), scatter);
  EXPECT_THAT(elements_of(scatter.subview()), ElementsAre(16, 16, 1));
  for (const int size : {3, 0, 4}) {
    realloc(view_alloc(TypeParam()), scatter, size);
    contribute(scatter.subview(), scatter);
    EXPECT_EQ(elements_of(scatter.subview()), std::vector(size, 1));
  }
}

template <class Space>
void count_on(const Space& space, const Copies<Space>& scatter) {
  parallel_for(
      RangePolicy<Space>(space, 0, 5), HEDDLE_LAMBDA(int) { scatter.access()(0) += 1; });
}

HEDDLE_TEST(Scatter, MadeWithNoInstanceItIsReadyForAny) {
  const TypeParam other = new_instance<TypeParam>();
  const auto total_after_counting = [&](const Copies<TypeParam>& scatter) {
    count_on(other, scatter);
    other.fence();
    contribute(scatter.subview(), scatter);
    return elements_of(scatter.subview())[0];
  };
  EXPECT_EQ(total_after_counting(View<int*, TypeParam>("view", 1)), 5);
  Copies<TypeParam> scatter("scatter", 1);
  EXPECT_EQ(total_after_counting(scatter), 5);
  realloc(scatter, 1);
  count_on(other, scatter);
  resize(scatter, 2);
  EXPECT_EQ(total_after_counting(scatter), 10);
}

HEDDLE_TEST(Scatter, TeamsLargerThanThePoolLoseNoUpdate) {
  const Copies<TypeParam> scatter("scatter", 1);
  using Policy = TeamPolicy<TypeParam>;
  parallel_for(
      Policy(20, 16), HEDDLE_LAMBDA(const typename Policy::member_type& team) {
        const auto access = scatter.access();
        team.team_barrier();
        access(0) += 1;
      });
  contribute(scatter.subview(), scatter);
  EXPECT_THAT(elements_of(scatter.subview()), ElementsAre(320));
}

TEST(ScatterOnHost, ThreadsOutsideAKernelLoseNoUpdate) {
  const Copies<DefaultHostExecutionSpace> scatter("scatter", 1);
  const auto count = [&] {
    for (int i = 0; i < 20000; ++i) scatter.access()(0) += 1;
  };
  std::thread other(count);
  count();
  other.join();
  contribute(scatter.subview(), scatter);
  EXPECT_EQ(scatter.subview()(0), 40000);
}

/// Calls work(k) on each of `count` threads, which are all alive at once.
template <class Work>
void on_threads(int count, const Work& work) {
  std::latch done(count);
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int k = 0; k < count; ++k) threads.emplace_back([&, k] { work(k), done.arrive_and_wait(); });
  for (std::thread& thread : threads) thread.join();
}

template <class Op, class T, class Join>
void expect_spare_copies_to_count(T identity, const Join& join) {
  using Host = DefaultHostExecutionSpace;
  constexpr int bins = 1500;
  const int threads = Host().concurrency() + 70;  // More than the table of guests has chains.
  const auto bin = [](int k, int i) { return (k * 7919 + i * 104729) % bins; };
  ScatterView<T*, LayoutRight, Host, Op, ScatterDuplicated> scatter("scatter", bins);
  for (int round = 1; round <= 2; ++round) {
    on_threads(threads, [&](int k) {
      for (int i = 0; i < 40; ++i) scatter.access()(bin(k + round, i)).update(T(k * round + i));
    });
    std::vector<T> expected(bins, identity);
    for (int k = 0; k < threads; ++k) {
      for (int i = 0; i < 40; ++i) expected[bin(k + round, i)] = join(expected[bin(k + round, i)], T(k * round + i));
    }
    if (round == 2) resize(scatter, bins + 1), expected.push_back(identity);
    contribute(scatter.subview(), scatter);
    EXPECT_EQ(std::vector(scatter.subview().data(), scatter.subview().data() + expected.size()), expected);
    scatter.reset();
  }
}

TEST(ScatterOnHost, MoreThreadsThanCopiesLoseNoUpdate) {
  expect_spare_copies_to_count<ScatterSum>(0.0, std::plus());
  expect_spare_copies_to_count<ScatterMin>(std::numeric_limits<int>::max(), [](int a, int b) { return min(a, b); });
}

#ifndef __CUDACC__
/// A sum that counts its objects. It can be no atomic's operand.
struct Counted {
  Counted(int start = 0) : sum(start) { ++alive; }
  Counted(const Counted& other) : Counted(other.sum) {}
  Counted& operator=(const Counted&) = default;
  ~Counted() { --alive; }
  Counted operator+(const Counted& other) const { return sum + other.sum; }
  void operator+=(const Counted& other) { sum += other.sum; }
  bool operator==(const Counted&) const = default;
  static inline std::atomic<int> alive = 0;
  int sum;
};

}  // namespace
}  // namespace heddle::test::scatter_view_test

template <>
struct heddle::reduction_identity<heddle::test::scatter_view_test::Counted> {
  static test::scatter_view_test::Counted sum() { return 0; }
};

namespace heddle::test::scatter_view_test {
namespace {

TEST(ScatterOnHost, EveryElementOfEveryCopyIsDestroyed) {
  expect_spare_copies_to_count<ScatterSum>(Counted(), std::plus());
  EXPECT_EQ(Counted::alive, 0);
}

TEST(ScatterOnHost, ThreadsThatComeAndGoTakeNoMoreCopies) {
  using Sums = ScatterView<Counted*, LayoutRight, DefaultHostExecutionSpace, ScatterSum, ScatterDuplicated>;
  Sums scatter("scatter", 1);
  const int elements = Counted::alive, threads = scatter.impl_copies() + 8;
  constexpr std::size_t stack_bytes = 8 << 20, step = 64 << 10;
  const View<char*, HostSpace> stacks(view_alloc("stacks", WithoutInitializing), stack_bytes + threads * step);
  const auto count = [](void* sums) -> void* { return static_cast<Sums*>(sums)->access()(0) += 1, nullptr; };
  for (int k = 0; k < threads; ++k) {
    pthread_attr_t options;
    pthread_attr_init(&options);
    pthread_attr_setstack(&options, stacks.data(), stack_bytes + k * step);  // So no thread is where the last one was.
    pthread_t thread{};
    ASSERT_EQ(pthread_create(&thread, &options, count, &scatter), 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&options);
  }
  EXPECT_EQ(Counted::alive, elements);
  contribute(scatter.subview(), scatter);
  EXPECT_EQ(scatter.subview()(0).sum, threads);
}
#endif

TEST(ScatterOnHost, InstancesOfAnotherSizeMayUpdateAtOnce) {
  using Host = DefaultHostExecutionSpace;
  const auto parts = partition_space(Host(), 1, 1, 1);
  const Copies<Host> scatter(view_alloc("scatter", Host()), 1);
  if (Host::concurrency(parts[0]) == Host::concurrency()) GTEST_SKIP() << "the parts are as large as the whole";
  on_threads(3, [&](int k) {
    for (int launch = 0; launch < 200; ++launch) count_on(parts[k], scatter);
  });
  contribute(scatter.subview(), scatter);
  EXPECT_EQ(scatter.subview()(0), 3000);
}

TEST(ScatterOnHost, FewElementsWithManyCopiesAreJoinedByManyThreads) {
  EXPECT_EQ(detail::scatter_run(1024, 128, 128), 8U);
  EXPECT_EQ(detail::scatter_run(1024, 2, 2), 512U);
  EXPECT_EQ(detail::scatter_run(1 << 20, 128, 128), 512U);
  EXPECT_GT(detail::scatter_run(0, 4096, 4096), 0U);
}

}  // namespace
}  // namespace heddle::test::scatter_view_test
