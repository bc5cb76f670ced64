// Nested reductions into value_count values at once.
#include "support/death.hpp"
#include "team/teams.hpp"

namespace heddle::test::nested_array_test {
namespace {

HEDDLE_SPACE_SUITE(NestedArray);
HEDDLE_SPACE_SUITE(NestedArrayDeathTest);

struct SumByRemainder {
  using value_type = long[];
  int value_count;
  HEDDLE_FUNCTION void operator()(int i, long* sums) const { sums[i % value_count] += i; }
};

/// How many entries of three reductions are wrong. The one after the last must stay as it is.
struct WrongEntries {
  int width;

  HEDDLE_FUNCTION long wrong_over(const auto& range) const {
    long sums[101], wrong = 0;
    for (long& sum : sums) sum = 50;
    parallel_reduce(range, SumByRemainder{width}, sums);
    for (int k = 0; k < width; ++k) wrong += sums[k] == 3 * k + 3 * width ? 0 : 1;
    return wrong + (sums[width] == 50 ? 0 : 1);
  }
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    const long threads = wrong_over(TeamThreadRange(team, 3 * width));
    const long both = wrong_over(TeamVectorRange(team, 3 * width));
    return threads + both + wrong_over(ThreadVectorRange(team, 3 * width));
  }
};

long none(Place /*at*/) { return 0; }

HEDDLE_TEST(NestedArray, EveryRangeSumsEachEntryOfUpTo512Bytes) {
  for (const int width : {1, 3, 64}) EXPECT_TRUE(all_lanes_answer<TypeParam>(WrongEntries{width}, none)) << width;
}

HEDDLE_TEST(NestedArrayDeathTest, OnlyTheHostTakesAWiderOne) {
  if constexpr (is_gpu<TypeParam>) {
    const Ask<TypeParam, WrongEntries> ask{{65}, View<long**, TypeParam>("answers", 1, 1)};
    EXPECT_DEATH(run_to_the_end(TeamPolicy<TypeParam>(1, 1), ask), "value_count is 65, but a device allows 64");
  } else {
    EXPECT_TRUE(all_answer<TypeParam>(WrongEntries{100}, none));
  }
}

struct LargestByParity {
  using value_type = int[];
  int value_count = 2;
  HEDDLE_FUNCTION void operator()(int i, int* most) const { most[i % 2] = max(most[i % 2], -1 - i); }
  HEDDLE_FUNCTION void init(int* most) const { most[0] = most[1] = -1000; }
  HEDDLE_FUNCTION void join(int* into, const int* from) const {
    for (int k = 0; k < 2; ++k) into[k] = max(into[k], from[k]);
  }
};

struct FindLargest {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    int most[2] = {50, 50};
    parallel_reduce(TeamVectorRange(team, 4, 300), LargestByParity(), most);
    return most[0] * 100 + most[1];
  }
};

HEDDLE_TEST(NestedArray, TheFunctorsInitAndJoinAreUsed) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(FindLargest(), [](Place) { return -506L; }));
}

}  // namespace
}  // namespace heddle::test::nested_array_test
