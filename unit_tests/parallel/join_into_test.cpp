// Reductions whose results keep what they hold.
#include <gtest/gtest.h>

#include <limits>
#include <vector>

#include <heddle/core.hpp>

#include "support/errors.hpp"
#include "support/spaces.hpp"
#include "support/views.hpp"

namespace heddle::test::join_into_test {
namespace {

HEDDLE_SPACE_SUITE(JoinInto);

template <class T>
struct AddIndex {
  HEDDLE_FUNCTION void operator()(int i, T& sum) const { sum += i; }
};

struct CountByRemainder {
  using value_type = int[];
  int value_count = 3;
  HEDDLE_FUNCTION void operator()(int i, int* counts) const { ++counts[i % 3]; }
};

HEDDLE_TEST(JoinInto, AVariableAndAViewAreAddedTo) {
  long variable = 7;
  const View<long, TypeParam> view("total");
  deep_copy(view, 7);
  for (int round = 0; round < 3; ++round) {
    parallel_reduce(RangePolicy<TypeParam>(0, 1000), AddIndex<long>(), join_into(variable));
    parallel_reduce(RangePolicy<TypeParam>(0, 1000), AddIndex<long>(), join_into(view));
  }
  EXPECT_EQ(variable, 7 + 3 * 499500);
  EXPECT_EQ(on_host(view)(), 7 + 3 * 499500);
}

HEDDLE_TEST(JoinInto, EachOfSeveralResultsChoosesForItself) {
  const View<int*, TypeParam> held("held", 3);
  deep_copy(held, 50);
  int overwritten = 50;
  parallel_reduce(
      MDRangePolicy<TypeParam, Rank<2>>({0, 0}, {4, 5}),
      HEDDLE_LAMBDA(int i, int j, int& sum, int& most, int& least, int& count) {
        sum += i * j;
        most = max(most, i * j);
        least = min(least, i * j);
        ++count;
      },
      join_into(subview(held, 0)), join_into(Max<int, TypeParam>(subview(held, 1))),
      join_into(Min<int, TypeParam>(subview(held, 2))), overwritten);
  EXPECT_EQ(elements_of(held), (Ints{110, 50, 0}));
  EXPECT_EQ(overwritten, 20);
}

HEDDLE_TEST(JoinInto, TeamsJoinTheirResultOnce) {
  using Policy = TeamPolicy<TypeParam>;
  const View<int, TypeParam> total("total");
  deep_copy(total, 100);
  parallel_reduce(
      Policy(5, 3), HEDDLE_LAMBDA(const typename Policy::member_type&, int& count) { ++count; }, join_into(total));
  EXPECT_EQ(on_host(total)(), 115);
}

HEDDLE_TEST(JoinInto, AnEmptyRangeChangesNothing) {
  double least = std::numeric_limits<double>::infinity();
  parallel_reduce(RangePolicy<TypeParam>(4, 4), AddIndex<double>(), join_into(Min<double>(least)));
  EXPECT_EQ(least, std::numeric_limits<double>::infinity());
}

HEDDLE_TEST(JoinInto, AnArrayIsJoinedEntryByEntry) {
  const auto counts = numbered(View<int*, TypeParam>("counts", 3));
  parallel_reduce(RangePolicy<TypeParam>(0, 100), CountByRemainder(), join_into(counts));
  EXPECT_EQ(elements_of(counts), (Ints{35, 35, 36}));

  const auto column = subview(View<int**, LayoutRight, TypeParam>("table", 3, 2), ALL, 0);
  EXPECT_TRUE(
      fails_with([&] { parallel_reduce("tally", RangePolicy<TypeParam>(0, 9), CountByRemainder(), join_into(column)); },
                 {"\"tally\"", "contiguous", "stride 2"}));
}

}  // namespace
}  // namespace heddle::test::join_into_test
