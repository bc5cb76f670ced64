// The ways to write an MDRangePolicy, and those that are refused.
#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "box/boxes.hpp"
#include "support/errors.hpp"

namespace heddle::test::policy_test {
namespace {

HEDDLE_SPACE_SUITE(BoxPolicy);

template <class Space>
using Plane = MDRangePolicy<Space, Rank<2>>;

/// Whether the policy visits [1, 3) x [2, 4).
template <class Policy>
bool covers_the_square(const Policy& policy) {
  auto codes = visits(policy, 4);
  std::sort(codes.begin(), codes.end());
  return codes == std::vector{code_of(1, 2), code_of(1, 3), code_of(2, 2), code_of(2, 3)};
}

HEDDLE_TEST(BoxPolicy, BracedListsMayMixIntegerTypes) {
  enum { one = 1 };
  const volatile int two = 2;
  long three = 3;
  std::size_t four = 4;
  EXPECT_TRUE(covers_the_square(Plane<TypeParam>({one, two}, {three, four})));
  EXPECT_TRUE(covers_the_square(Plane<TypeParam>({1U, short{2}}, {three, 4}, {four, two})));
}

HEDDLE_TEST(BoxPolicy, ListsMayHaveExtraBraces) {
  using Policy = Plane<TypeParam>;
  std::size_t n = 3;
  EXPECT_TRUE(covers_the_square(Policy({{1, 2}}, {{n, 4}})));
  EXPECT_TRUE(covers_the_square(Policy({{1, 2}}, {{n, 4}}, {{2, 2}})));
  EXPECT_TRUE(covers_the_square(Policy({{1, 2}, {n, 4}})));
  EXPECT_TRUE(covers_the_square(Policy{{1, 2}, {n, 4}, {2, 2}}));
  EXPECT_TRUE(covers_the_square(Policy{{{1, 2}}, {{n, 4}}}));
}

HEDDLE_TEST(BoxPolicy, AnInstanceMayComeFirst) {
  using Policy = Plane<TypeParam>;
  const TypeParam instance = new_instance<TypeParam>();
  EXPECT_TRUE(Policy(instance, {1, 2}, {3, 4}).space() == instance);
  EXPECT_TRUE(covers_the_square(Policy(instance, {1, 2}, {3, 4})));
  EXPECT_TRUE(covers_the_square(Policy(instance, {1, 2}, {3, 4}, {1, 2})));
  EXPECT_TRUE(covers_the_square(Policy(instance, {{1, 2}}, {{3, 4}})));
}

HEDDLE_TEST(BoxPolicy, ArraysOfEveryKindAreBounds) {
  using Policy = Plane<TypeParam>;
  const int lower[] = {1, 2};
  const std::size_t upper[] = {3, 4};
  EXPECT_TRUE(covers_the_square(Policy(lower, upper)));
  EXPECT_TRUE(covers_the_square(Policy(Array<int, 2>{1, 2}, std::array<long, 2>{3, 4}, Array<short, 1>{1})));
  EXPECT_TRUE(covers_the_square(Policy(typename Policy::point_type{{1, 2}}, {3, 4}, typename Policy::tile_type{})));
}

HEDDLE_TEST(BoxPolicy, ATileMayLeaveOutItsLastEntries) {
  EXPECT_TRUE(covers_the_square(Plane<TypeParam>({1, 2}, {3, 4}, {2})));
  EXPECT_TRUE(covers_the_square(Plane<TypeParam>({1, 2}, {3, 4}, {})));
}

HEDDLE_TEST(BoxPolicy, TheRecommendedTileIsUsable) {
  const Plane<TypeParam> plain({1, 2}, {3, 4});
  const auto tile = plain.tile_size_recommended();
  EXPECT_GE(tile[0] * tile[1], 1);
  EXPECT_LE(tile[0] * tile[1], plain.max_total_tile_size());
  EXPECT_TRUE(covers_the_square(Plane<TypeParam>({1, 2}, {3, 4}, tile)));
}

HEDDLE_TEST(BoxPolicy, ConvertsToOtherTraitsAndCanBeAssigned) {
  Plane<TypeParam> policy;
  EXPECT_TRUE(visits(policy, 0).empty());
  policy = MDRangePolicy<Rank<2>, IndexType<int>, TypeParam>({1, 2}, {3, 4});
  EXPECT_TRUE(covers_the_square(policy));
}

HEDDLE_TEST(BoxPolicy, TheRankAndSpaceAreDeduced) {
  using Anywhere = MDRangePolicy<Rank<2>>;
  using There = std::conditional_t<std::is_same_v<TypeParam, DefaultExecutionSpace>, Anywhere, Plane<TypeParam>>;
  const TypeParam space;
  const int lower[] = {1, 2}, upper[] = {3, 4};
  const Array<int, 2> from{1, 2}, to{3, 4};
  static_assert(std::is_same_v<decltype(MDRangePolicy({0, 0, 0}, {1, 2, 3})), MDRangePolicy<Rank<3>>>);
  static_assert(std::is_same_v<decltype(MDRangePolicy({1, 2}, {3L, 4L}, {2})), Anywhere>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(lower, upper)), Anywhere>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(from, to)), Anywhere>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(from, to, to)), Anywhere>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(space, {1, 2}, {3, 4})), There>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(space, lower, upper, upper)), There>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(space, from, to, to)), There>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(std::declval<const There&>())), There>);
  EXPECT_TRUE(covers_the_square(Plane<TypeParam>(MDRangePolicy(space, lower, upper))));
  EXPECT_TRUE(covers_the_square(Plane<TypeParam>(MDRangePolicy(space, from, to))));
}

struct Count {
  HEDDLE_FUNCTION void operator()(int /*i*/, int /*j*/, int& count) const { ++count; }
};

/// Whether a launch fails with all these words and its label, and leaves its result alone.
template <class Policy>
testing::AssertionResult refused(const Policy& policy, std::initializer_list<const char*> words) {
  int count = 99;
  const auto launch = [&] { parallel_reduce("sweep", policy, Count(), count); };
  if (auto labelled = fails_with(launch, {"parallel_reduce \"sweep\""}); !labelled) return labelled;
  if (count != 99) return testing::AssertionFailure() << "the result became " << count;
  return fails_with(launch, words);
}

HEDDLE_TEST(BoxPolicy, AnInvertedSideIsRefused) {
  EXPECT_TRUE(refused(Plane<TypeParam>({0, 6}, {3, 2}), {"dimension 1", "6", "2"}));
  EXPECT_TRUE(refused(Plane<TypeParam>({7, 0}, {5, 0}), {"dimension 0", "7", "5"}));
  EXPECT_TRUE(refused(Plane<TypeParam>({0, 0}, {3, -4}), {"dimension 1", "-4"}));
  EXPECT_TRUE(fails_with([] { visits(Plane<TypeParam>({0, 6}, {3, 2}), 0); }, {"parallel_for", "dimension 1"}));
}

HEDDLE_TEST(BoxPolicy, ANegativeTileIsRefused) {
  EXPECT_TRUE(refused(Plane<TypeParam>({0, 0}, {4, 4}, {2, -3}), {"tile", "-3", "dimension 1"}));
}

HEDDLE_TEST(BoxPolicy, ABoundOutsideTheIndexTypeIsRefused) {
  EXPECT_TRUE(
      refused(MDRangePolicy<TypeParam, Rank<2>, unsigned>({-2, 0}, {1U << 31, 4}), {"dimension 0", "-2", "IndexType"}));
  EXPECT_TRUE(refused(MDRangePolicy<TypeParam, Rank<2>, int>({0, 0}, {4, 1LL << 32}), {"dimension 1", "4294967296"}));
}

HEDDLE_TEST(BoxPolicy, IndicesThatAnIntFunctorCannotTakeAreRefused) {
  using Wide = MDRangePolicy<TypeParam, Rank<2>, std::int64_t>;
  EXPECT_TRUE(refused(Wide({0, 1LL << 32}, {1, (1LL << 32) + 2}), {"4294967296", "int"}));
}

HEDDLE_TEST(BoxPolicy, MorePointsThanCanBeCountedAreRefused) {
  using Wide = MDRangePolicy<TypeParam, Rank<2>, std::int64_t>;
  EXPECT_TRUE(refused(Wide({0, 0}, {1LL << 32, 1LL << 32}), {"4294967296 x 4294967296", "overflows"}));
}

}  // namespace
}  // namespace heddle::test::policy_test
