// Reductions over boxes.
#include <climits>
#include <cstdint>
#include <random>
#include <type_traits>

#include "box/boxes.hpp"

namespace heddle::test::reduce_test {
namespace {

HEDDLE_SPACE_SUITE(BoxReduce);

template <class Space, class... Traits>
using Plane = MDRangePolicy<Space, Rank<2>, Traits...>;

struct AddDigits {
  HEDDLE_FUNCTION void operator()(int i, int j, long& sum) const { sum += 10L * i + j; }
};

template <class Policy, class Functor = AddDigits>
long sum_over(const Policy& policy, const Functor& functor = {}) {
  long sum = 99;
  parallel_reduce(policy, functor, sum);
  return sum;
}

HEDDLE_TEST(BoxReduce, IndicesStartAtTheLowerBound) { EXPECT_EQ(sum_over(Plane<TypeParam>({2, 5}, {4, 8})), 186); }

HEDDLE_TEST(BoxReduce, AnEmptyBoxGivesTheIdentity) {
  EXPECT_EQ(sum_over(Plane<TypeParam>({0, 3}, {5, 3})), 0);
  EXPECT_EQ(sum_over(Plane<TypeParam>({3, 0}, {3, 5}, {2, 2})), 0);
  long least = 99;
  parallel_reduce(Plane<TypeParam>({0, 3}, {5, 3}), AddDigits(), Min<long>(least));
  EXPECT_EQ(least, LONG_MAX);
}

HEDDLE_TEST(BoxReduce, BoundsMayReachTheEndsOfTheIndexType) {
  const long expected = 10L * 3 * (2L * INT_MIN + 1) + 2 * (3L * INT_MAX - 6);
  EXPECT_EQ(sum_over(Plane<TypeParam, int>({INT_MIN, INT_MAX - 3}, {INT_MIN + 2, INT_MAX})), expected);
  EXPECT_EQ(sum_over(Plane<TypeParam, int>({INT_MIN, INT_MAX - 3}, {INT_MIN + 2, INT_MAX}, {5, 2})), expected);
}

template <class Index>
struct AddIfTypeIs {
  template <class I, class J>
  HEDDLE_FUNCTION void operator()(I i, J j, long& sum) const {
    if (std::is_same_v<I, Index> && std::is_same_v<J, Index>) sum += static_cast<long>(i) + static_cast<long>(j);
  }
};

HEDDLE_TEST(BoxReduce, AGenericFunctorIsGivenTheIndexType) {
  constexpr long far = 1L << 40;
  EXPECT_EQ(sum_over(Plane<TypeParam>({1, 2}, {2, 4}), AddIfTypeIs<typename TypeParam::size_type>()), 7);
  EXPECT_EQ(sum_over(Plane<TypeParam, long>({-far, 3 * far}, {1 - far, 3 * far + 2}), AddIfTypeIs<long>()),
            4 * far + 1);
}

struct Rows {};
struct Columns {};

template <class Space>
struct Tagged {
  View<int**, Space> cells;
  HEDDLE_FUNCTION void operator()(Rows /*tag*/, int i, int j) const { cells(i, j) = i; }
  HEDDLE_FUNCTION void operator()(Columns /*tag*/, int i, int j) const { cells(i, j) = j; }
  HEDDLE_FUNCTION void operator()(const Rows& /*tag*/, int i, int j, long& sum) const { sum += cells(i, j); }
};

HEDDLE_TEST(BoxReduce, AWorkTagPicksTheOverload) {
  const Tagged<TypeParam> functor{View<int**, TypeParam>("cells", 2, 10)};
  parallel_for(Plane<TypeParam, Columns>({0, 0}, {2, 10}), functor);
  EXPECT_EQ(sum_over(Plane<TypeParam, Rows>({0, 0}, {2, 10}), functor), 90);
}

struct SumAndPeak {
  HEDDLE_FUNCTION void operator()(int i, int j, long& sum, ValLocScalar<int, int>& peak) const {
    sum += j;
    const int height = -(i - 17) * (i - 17) - (j - 40) * (j - 40);
    if (height > peak.val) peak = {height, 100 * i + j};
  }
};

HEDDLE_TEST(BoxReduce, SeveralResultsMayMixSumsAndReducers) {
  long sum = 99;
  ValLocScalar<int, int> peak{};
  parallel_reduce(Plane<TypeParam>({0, 0}, {30, 100}), SumAndPeak(), sum, MaxLoc<int, int>(peak));
  EXPECT_EQ(sum, 30 * 4950);
  EXPECT_EQ(peak.val, 0);
  EXPECT_EQ(peak.loc, 1740);
}

struct ColumnSums {
  using value_type = int[];
  int value_count = 3;
  HEDDLE_FUNCTION void operator()(int i, int j, int* sums) const { sums[j] += i * (j + 1); }
};

HEDDLE_TEST(BoxReduce, AnArrayResultSumsEachEntry) {
  int sums[3] = {9, 9, 9};
  parallel_reduce(Plane<TypeParam>({0, 0}, {100, 3}, {7, 2}), ColumnSums(), sums);
  for (int j = 0; j < 3; ++j) EXPECT_EQ(sums[j], 4950 * (j + 1));
}

/// Whole numbers, so that any order of summation gives the exact answer.
HEDDLE_INLINE_FUNCTION double weight(long i, long j, long k) { return static_cast<double>((i * 31 + j) * 17 + k * k); }

struct AddWeights {
  HEDDLE_FUNCTION void operator()(int i, int j, int k, double& sum) const { sum += weight(i, j, k); }
};

template <class Space, Iterate Outer, Iterate Inner>
void check_random_sums() {
  std::mt19937 random(7);
  for (int trial = 0; trial < 40; ++trial) {
    Corner<3> lower{}, upper{}, tile{};
    for (int r = 0; r < 3; ++r) {
      lower[r] = static_cast<int>(random() % 100) - 50;
      upper[r] = lower[r] + 1 + static_cast<int>(random() % (r == trial % 3 ? 150 : 12));
      tile[r] = trial % 2 == 0 ? 0 : static_cast<int>(random() % 40);
    }
    double expected = 0, sum = 99;
    for_each_point<3>(lower, upper, Inner, [&](const Corner<3>& at) { expected += weight(at[0], at[1], at[2]); });
    parallel_reduce(MDRangePolicy<Space, Rank<3, Outer, Inner>, int>(lower, upper, tile), AddWeights(), sum);
    ASSERT_EQ(sum, expected) << testing::PrintToString(std::vector{lower, upper, tile});
  }
}

HEDDLE_TEST(BoxReduce, RandomBoxesSumLikePlainLoops) {
  check_random_sums<TypeParam, Iterate::Left, Iterate::Right>();
  check_random_sums<TypeParam, Iterate::Right, Iterate::Left>();
}

}  // namespace
}  // namespace heddle::test::reduce_test
