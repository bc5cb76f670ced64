// A RangePolicy's bounds: what it keeps, what it runs and what it refuses.
#include <gtest/gtest.h>

#include <climits>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>

#include <heddle/core.hpp>

#include "support/build.hpp"
#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace heddle::test::range_policy_test {
namespace {

/// Adds each index's distance from `origin`, plus 1, modulo 2^64.
template <class Index>
struct AddOffsets {
  std::uint64_t origin = 0;
  HEDDLE_FUNCTION void operator()(Index i, std::uint64_t& sum) const {
    sum += static_cast<std::uint64_t>(i) - origin + 1;
  }
};

struct AddIndex {
  HEDDLE_FUNCTION void operator()(int i, int& sum) const { sum += i; }
};

struct Count {
  HEDDLE_FUNCTION void operator()(std::int64_t /*i*/, std::int64_t& count) const { ++count; }
};

/// Does nothing, in any pattern.
template <class Index>
struct Idle {
  HEDDLE_FUNCTION void operator()(Index /*i*/) const {}
  HEDDLE_FUNCTION void operator()(Index /*i*/, int& /*sum*/) const {}
  HEDDLE_FUNCTION void operator()(Index /*i*/, int& /*sum*/, bool /*final*/) const {}
};

/// All three patterns refuse the policy, name themselves and the label, and leave the result alone.
template <class Index = std::int64_t, class Policy>
testing::AssertionResult is_refused(const Policy& policy, std::initializer_list<const char*> parts) {
  int result = 99;
  const auto run_for = [&] { parallel_for("flux", policy, Idle<Index>()); };
  const auto run_reduce = [&] { parallel_reduce("flux", policy, Idle<Index>(), result); };
  const auto run_scan = [&] { parallel_scan("flux", policy, Idle<Index>(), result); };
  for (const auto& outcome : {fails_with(run_for, parts), fails_with(run_reduce, parts), fails_with(run_scan, parts),
                              fails_with(run_for, {"heddle: parallel_for \"flux\""}),
                              fails_with(run_reduce, {"heddle: parallel_reduce \"flux\""}),
                              fails_with(run_scan, {"heddle: parallel_scan \"flux\""})}) {
    if (!outcome) return outcome;
  }
  return result == 99 ? testing::AssertionSuccess() : testing::AssertionFailure() << "the result changed";
}

/// The lowest and the highest 100 indices that the type can bound are each run once.
template <class Space, class Index>
bool runs_both_ends() {
  bool right = true;
  for (const Index begin : {std::numeric_limits<Index>::min(), Index(std::numeric_limits<Index>::max() - 100)}) {
    std::uint64_t sum = 0;
    parallel_reduce(RangePolicy<Space, IndexType<Index>>(begin, begin + 100),
                    AddOffsets<Index>{static_cast<std::uint64_t>(begin)}, sum);
    right = right && sum == 5050;
  }
  return right;
}

HEDDLE_SPACE_SUITE(Range);

HEDDLE_TEST(Range, KeepsItsBoundsAndChunkSize) {
  RangePolicy<TypeParam, int> policy(-3, 8L, ChunkSize(4));
  EXPECT_EQ(policy.begin(), -3);
  EXPECT_EQ(policy.end(), 8);
  EXPECT_EQ(policy.chunk_size(), 4);
  EXPECT_EQ(policy.set_chunk_size(9).chunk_size(), 9);
}

HEDDLE_TEST(Range, ConvertsToOtherTraits) {
  const RangePolicy<TypeParam, Schedule<Dynamic>, int> policy = RangePolicy<TypeParam>(2, 7, ChunkSize(3));
  EXPECT_TRUE(policy.begin() == 2 && policy.end() == 7 && policy.chunk_size() == 3);
}

HEDDLE_TEST(Range, IsEmptyByDefault) {
  std::int64_t count = 99;
  parallel_reduce(RangePolicy<TypeParam>(), Count(), count);
  EXPECT_EQ(count, 0);
}

HEDDLE_TEST(Range, TakesEnumsAndWholeFloatingPointNumbersAsBounds) {
  enum { first = 10 };
  std::int64_t count = 0;
  parallel_reduce(RangePolicy<TypeParam>(first, 1e3), Count(), count);
  EXPECT_EQ(count, 990);
}

HEDDLE_TEST(Range, RunsNegativeIndicesOfASignedType) {
  int sum = 0;
  parallel_reduce(RangePolicy<TypeParam, IndexType<int>>(-5, 4), AddIndex(), sum);
  EXPECT_EQ(sum, -9);
  parallel_reduce(RangePolicy<TypeParam, IndexType<std::int64_t>>(-5, -2), AddIndex(), sum);
  EXPECT_EQ(sum, -12);
}

HEDDLE_TEST(Range, RunsUpToTheLimitsOfItsIndexType) {
  EXPECT_TRUE((runs_both_ends<TypeParam, std::uint8_t>()));
  EXPECT_TRUE((runs_both_ends<TypeParam, short>()));
  EXPECT_TRUE((runs_both_ends<TypeParam, int>()));
  EXPECT_TRUE((runs_both_ends<TypeParam, unsigned>()));
  EXPECT_TRUE((runs_both_ends<TypeParam, std::int64_t>()));
  EXPECT_TRUE((runs_both_ends<TypeParam, std::uint64_t>()));
}

HEDDLE_TEST(Range, GivesAnIntFunctorTheLargestInt) {
  constexpr std::int64_t end = std::int64_t{INT_MAX} + 1;
  std::uint64_t sum = 0;
  parallel_reduce(RangePolicy<TypeParam, std::int64_t>(end - 100, end), AddOffsets<int>{end - 100}, sum);
  EXPECT_EQ(sum, 5050U);
}

HEDDLE_TEST(Range, CountsMoreIndicesThan32BitsHold) {
  const bool is_quick = is_gpu<TypeParam> ? is_real_gpu<TypeParam> : optimised_and_plain;
  if (!is_quick && std::getenv("HEDDLE_TEST_SLOW") == nullptr) GTEST_SKIP() << "slow here; HEDDLE_TEST_SLOW runs it";
  std::int64_t count = 0;
  parallel_reduce(RangePolicy<TypeParam, IndexType<std::int64_t>>(0, (std::int64_t{1} << 32) + 5), Count(), count);
  EXPECT_EQ(count, 4294967301);
  parallel_reduce(RangePolicy<TypeParam, IndexType<int>>(INT_MIN, INT_MAX), Count(), count);
  EXPECT_EQ(count, 4294967295);
}

HEDDLE_TEST(Range, RunsEveryIndexUnderLaunchBoundsAndHints) {
  std::int64_t count = 0;
  const RangePolicy<TypeParam, LaunchBounds<128, 2>> policy(0, 1000);
  parallel_reduce(Experimental::require(policy, Experimental::WorkItemProperty::HintLightWeight), Count(), count);
  EXPECT_EQ(count, 1000);
}

HEDDLE_TEST(Range, RefusesABeginAfterItsEnd) {
  EXPECT_TRUE(is_refused(RangePolicy<TypeParam>(9, 4), {"begins at 9, after its end 4"}));
  EXPECT_TRUE(is_refused(RangePolicy<TypeParam>(0U, -1), {"begins at 0, after its end -1"}));
}

TEST(IterationCount, MayNotBeNegative) { EXPECT_TRUE(is_refused(-3, {"-3"})); }

HEDDLE_TEST(Range, RefusesABoundThatDoesNotFitItsIndexType) {
  using Ints = RangePolicy<TypeParam, IndexType<int>>;
  EXPECT_TRUE(is_refused(Ints(0, (std::int64_t{1} << 32) + 5), {"4294967301", "does not fit", "signed 32-bit"}));
  EXPECT_TRUE(is_refused(Ints(0, 1U << 31), {"2147483648"}));
  EXPECT_TRUE(is_refused(Ints(std::int64_t{INT_MIN} - 1, 0), {"-2147483649"}));
  EXPECT_TRUE(is_refused(RangePolicy<TypeParam, unsigned>(-2, 1U << 31), {"-2", "unsigned 32-bit"}));
  EXPECT_TRUE(is_refused(RangePolicy<TypeParam, std::int64_t>(-2, UINT64_MAX), {"18446744073709551615", "not fit"}));
}

HEDDLE_TEST(Range, RefusesIndicesThatAnIntFunctorCannotTake) {
  using Wide = RangePolicy<TypeParam, std::int64_t>;
  EXPECT_TRUE(is_refused<int>(Wide(0, std::int64_t{INT_MAX} + 2), {"2147483649", "functor's index type"}));
  EXPECT_TRUE(is_refused<int>(Wide(std::int64_t{INT_MIN} - 1, 0), {"-2147483649", "functor's index type"}));
}

HEDDLE_TEST(Range, RefusesABoundThatWrappedAround) {
  using Sizes = RangePolicy<TypeParam, std::size_t>;
  const std::size_t none = 0;
  EXPECT_TRUE(is_refused(Sizes(1, none - 1), {"18446744073709551615", "wrapped"}));
  EXPECT_TRUE(is_refused(Sizes(0, std::numeric_limits<double>::quiet_NaN()), {"over 2^62"}));
  EXPECT_TRUE(is_refused(RangePolicy<TypeParam, std::int64_t>(INT64_MIN, INT64_MAX), {"over 2^62"}));
}

HEDDLE_TEST(Range, RefusesANegativeChunkSize) {
  EXPECT_TRUE(is_refused(RangePolicy<TypeParam>(0, 10, ChunkSize(-4)), {"chunk size -4"}));
}

TEST(LaunchLabel, MayBeAString) {
  const auto launch = [] { parallel_for(std::string("step ") + "7", RangePolicy<>(9, 4), Idle<std::int64_t>()); };
  EXPECT_TRUE(fails_with(launch, {"\"step 7\""}));
}

}  // namespace
}  // namespace heddle::test::range_policy_test
