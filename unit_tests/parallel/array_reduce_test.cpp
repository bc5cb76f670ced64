// Reductions into value_count values at once.
#include <gtest/gtest.h>

#include <climits>
#include <vector>

#include <heddle/core.hpp>

#include "parallel/ranges.hpp"
#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace heddle::test::array_reduce_test {
namespace {

/// Each index adds k to entry k.
struct AddEntries {
  using value_type = double[];
  int value_count;
  HEDDLE_FUNCTION void operator()(int /*i*/, value_type sums) const {
    for (int k = 0; k < value_count; ++k) sums[k] += k;
  }
};

template <class T>
struct Histogram {
  using value_type = T[];
  unsigned value_count;
  HEDDLE_FUNCTION void operator()(int i, T* bins) const { bins[static_cast<unsigned>(i) * 7919U % value_count] += 1; }
};

struct ColumnMaxima {
  using value_type = int[];
  static constexpr int value_count = 2;
  HEDDLE_FUNCTION void operator()(int i, int* most) const {
    for (int k = 0; k < 2; ++k) most[k] = max(most[k], -i - k);
  }
  HEDDLE_FUNCTION void init(int* most) const { most[0] = most[1] = INT_MIN; }
  HEDDLE_FUNCTION void join(int* into, int* from) const {
    for (int k = 0; k < 2; ++k) into[k] = max(into[k], from[k]);
  }
  HEDDLE_FUNCTION void final(int* most) const { most[1] *= 2; }
};

template <class Space, class T>
bool histogram_is_right(int count, unsigned width) {
  std::vector<T> bins(width, 99), expected(width);
  const Histogram<T> functor{width};
  for (int i = 0; i < count; ++i) functor(i, expected.data());
  parallel_reduce(RangePolicy<Space>(0, count), functor, bins.data());
  return bins == expected;
}

HEDDLE_SPACE_SUITE(ArrayReduce);

HEDDLE_TEST(ArrayReduce, ZeroesAndSumsEachEntry) {
  double sums[201] = {};
  sums[0] = sums[200] = 99;
  parallel_reduce(RangePolicy<TypeParam>(0, 50), AddEntries{200}, sums);
  EXPECT_TRUE(sums[0] == 0 && sums[1] == 50 && sums[199] == 9950 && sums[200] == 99);
}

HEDDLE_TEST(ArrayReduce, MatchesAPlainLoopFromOneEntryToMegabytes) {
  for (const unsigned width : {1U, 3U, 9U, 1000U, 40000U, 300000U}) {
    for (const int count : {0, 5, 20011}) {
      if (is_interpreted<TypeParam> && width * std::uint64_t(count) > 100000000) continue;
      EXPECT_TRUE((histogram_is_right<TypeParam, double>(count, width))) << count << " into " << width;
      EXPECT_TRUE((histogram_is_right<TypeParam, int>(count, width))) << count << " into " << width;
    }
  }
}

HEDDLE_TEST(ArrayReduce, UsesInitJoinAndFinal) {
  int most[2] = {};
  parallel_reduce(RangePolicy<TypeParam>(5, 400), ColumnMaxima(), most);
  EXPECT_TRUE(most[0] == -5 && most[1] == -12);
}

HEDDLE_TEST(ArrayReduce, StoresIntoAStridedView) {
  const View<double**, LayoutRight, TypeParam> table("table", 3, 2);
  parallel_reduce(RangePolicy<TypeParam>(0, 10), AddEntries{3}, subview(table, ALL, 1));
  const auto host = on_host(table);
  EXPECT_TRUE(host(1, 1) == 10 && host(2, 1) == 20 && host(1, 0) == 0 && host(2, 0) == 0);
}

HEDDLE_TEST(ArrayReduce, WithNoEntriesStoresNothing) {
  double sums[1] = {99};
  parallel_reduce(RangePolicy<TypeParam>(0, 50), AddEntries{0}, sums);
  EXPECT_EQ(sums[0], 99);
}

HEDDLE_TEST(ArrayReduce, RefusesAShortResultOrANegativeCount) {
  const RangePolicy<TypeParam> policy(0, 50);
  const ViewFor<double*, TypeParam> view("sums", 4);
  double array[2] = {};
  EXPECT_TRUE(fails_with([&] { parallel_reduce(policy, AddEntries{5}, view); }, {"\"sums\" holds 4", "needs 5"}));
  EXPECT_TRUE(fails_with([&] { parallel_reduce(policy, AddEntries{5}, array); }, {"holds 2", "needs 5"}));
  EXPECT_TRUE(fails_with([&] { parallel_reduce("bins", policy, AddEntries{-1}, view); }, {"\"bins\"", "is -1"}));
}

}  // namespace
}  // namespace heddle::test::array_reduce_test
