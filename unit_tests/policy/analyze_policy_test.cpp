// How a policy's template arguments become its traits.
#include <gtest/gtest.h>

#include <cstdint>
#include <type_traits>

#include <heddle/core.hpp>

#include "support/spaces.hpp"

namespace heddle::test::analyze_policy_test {
namespace {

struct Tag {};
template <int N>
struct NumberedTag {};

template <class Policy, class Space, class Kind, class Index, class WorkTag, class Pattern, class Bounds>
constexpr bool has_traits = std::conjunction_v<
    std::is_same<typename Policy::execution_space, Space>, std::is_same<typename Policy::schedule_type, Schedule<Kind>>,
    std::is_same<typename Policy::index_type, Index>, std::is_same<typename Policy::work_tag, WorkTag>,
    std::is_same<typename Policy::iteration_pattern, Pattern>, std::is_same<typename Policy::launch_bounds, Bounds>>;

template <class... T>
struct List {};

/// How many orders of the traits that are Left, put after those already Placed, satisfy Check.
template <class Check, class... Placed>
constexpr int orders_that_pass(List<Placed...> /*placed*/, List<> /*skipped*/, List<> /*left*/) {
  return Check::template holds<AnalyzePolicy<Placed...>> ? 1 : 0;
}
template <class Check, class Placed, class First, class... Skipped>
constexpr int orders_that_pass(Placed /*placed*/, List<First, Skipped...> /*skipped*/, List<> /*left*/) {
  return 0;
}
template <class Check, class... Placed, class... Skipped, class Next, class... Left>
constexpr int orders_that_pass(List<Placed...> placed, List<Skipped...> /*skipped*/, List<Next, Left...> /*left*/) {
  return orders_that_pass<Check>(List<Placed..., Next>(), List<>(), List<Skipped..., Left...>()) +
         orders_that_pass<Check>(placed, List<Skipped..., Next>(), List<Left...>());
}

template <class Space>
struct AllGiven {
  template <class Policy>
  static constexpr bool holds = has_traits<Policy, Space, Dynamic, short, Tag, Rank<3>, LaunchBounds<128, 2>>;
};

HEDDLE_SPACE_SUITE(Traits);

TEST(DefaultTraits, AreTheDefaultSpaceAStaticScheduleAndNothingElse) {
  using Index = DefaultExecutionSpace::size_type;
  EXPECT_TRUE((has_traits<AnalyzePolicy<>, DefaultExecutionSpace, Static, Index, void, void, LaunchBounds<>>));
  EXPECT_TRUE((has_traits<RangePolicy<void, void>, DefaultExecutionSpace, Static, Index, void, void, LaunchBounds<>>));
}

TEST(DefaultTraits, HostSpacesIndexWithSizeT) {
  EXPECT_TRUE((std::is_same_v<RangePolicy<DefaultHostExecutionSpace>::index_type, std::size_t>));
  EXPECT_TRUE((std::is_same_v<RangePolicy<DefaultHostExecutionSpace>::member_type, std::size_t>));
}

HEDDLE_TEST(Traits, ComeInAnyOrder) {
  using Middle = List<TypeParam, Schedule<Dynamic>, IndexType<short>, Tag>;
  constexpr int after =
      orders_that_pass<AllGiven<TypeParam>>(List<Rank<3>, LaunchBounds<128, 2>>(), List<>(), Middle());
  EXPECT_EQ(after, 24);
  using Others = List<Rank<3>, LaunchBounds<128, 2>, Tag, TypeParam>;
  constexpr int before = orders_that_pass<AllGiven<TypeParam>>(List<short, Schedule<Dynamic>>(), List<>(), Others());
  EXPECT_EQ(before, 24);
}

HEDDLE_TEST(Traits, OneLeavesTheOthersAtTheirDefaults) {
  using S = TypeParam;
  using Index = typename S::size_type;
  EXPECT_TRUE((has_traits<RangePolicy<S, Schedule<Dynamic>>, S, Dynamic, Index, void, void, LaunchBounds<>>));
  EXPECT_TRUE((has_traits<RangePolicy<std::int64_t, S>, S, Static, std::int64_t, void, void, LaunchBounds<>>));
  EXPECT_TRUE((has_traits<RangePolicy<NumberedTag<4>, S>, S, Static, Index, NumberedTag<4>, void, LaunchBounds<>>));
  EXPECT_TRUE((has_traits<RangePolicy<S, LaunchBounds<64>>, S, Static, Index, void, void, LaunchBounds<64, 0>>));
}

HEDDLE_TEST(Traits, ADeviceStandsForItsExecutionSpace) {
  EXPECT_TRUE((std::is_same_v<typename RangePolicy<typename TypeParam::device_type>::execution_space, TypeParam>));
}

TEST(LaunchBoundsTrait, IsUnsetUnlessAThreadLimitIsGiven) {
  EXPECT_FALSE(RangePolicy<>::launch_bounds::is_set);
  EXPECT_FALSE((RangePolicy<LaunchBounds<0, 0>>::launch_bounds::is_set));
  using Bounds = RangePolicy<LaunchBounds<256, 4>>::launch_bounds;
  EXPECT_TRUE(Bounds::is_set);
  EXPECT_EQ(Bounds::maxTperB, 256U);
  EXPECT_EQ(Bounds::minBperSM, 4U);
}

HEDDLE_TEST(Traits, AreDeducedFromTheConstructorsArguments) {
  EXPECT_TRUE((std::is_same_v<decltype(RangePolicy()), RangePolicy<>>));
  EXPECT_TRUE((std::is_same_v<decltype(RangePolicy(0, 5UL, ChunkSize(2))), RangePolicy<>>));
  EXPECT_TRUE((std::is_same_v<decltype(RangePolicy(DefaultExecutionSpace(), 0, 5)), RangePolicy<>>));
  EXPECT_TRUE((std::is_same_v<typename decltype(RangePolicy(TypeParam(), 0, 5))::execution_space, TypeParam>));
}

HEDDLE_TEST(Traits, TellPoliciesAndSpacesApart) {
  EXPECT_TRUE(is_execution_policy_v<RangePolicy<TypeParam>> && !is_execution_policy_v<TypeParam>);
  EXPECT_TRUE(is_execution_space_v<TypeParam> && !is_execution_space_v<RangePolicy<TypeParam>>);
  EXPECT_TRUE(is_memory_space_v<typename TypeParam::memory_space> && !is_memory_space_v<TypeParam>);
  EXPECT_TRUE(is_device_v<typename TypeParam::device_type> && !is_device_v<TypeParam>);
  EXPECT_TRUE((SpaceAccessibility<TypeParam, typename TypeParam::memory_space>::accessible));
}

}  // namespace
}  // namespace heddle::test::analyze_policy_test
