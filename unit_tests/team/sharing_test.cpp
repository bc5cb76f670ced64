// What iterations share: tokens, and the threads of a space.
#include <limits>
#include <vector>

#include "support/death.hpp"
#include "support/errors.hpp"
#include "team/teams.hpp"

namespace heddle::test::sharing_test {
namespace {

using Experimental::partition_space;
using Experimental::UniqueToken;
using Experimental::UniqueTokenScope;

HEDDLE_SPACE_SUITE(Tokens);
HEDDLE_SPACE_SUITE(Partition);

/// Counts in the token's own cell with no atomic, so a token that is held twice loses counts or races.
template <class Space, UniqueTokenScope Scope>
struct CountByToken {
  UniqueToken<Space, Scope> tokens;
  View<long*, Space> counts{"counts", tokens.size()};

  HEDDLE_FUNCTION void operator()(const auto& /*iteration*/) const {
    const Experimental::AcquireUniqueToken<Space, Scope> token(tokens);
    counts(token.value()) += 1;
  }
};

template <class Policy, class Space, UniqueTokenScope Scope>
long count_by_token(const Policy& policy, const UniqueToken<Space, Scope>& tokens) {
  const CountByToken<Space, Scope> functor{tokens};
  parallel_for(policy, functor);
  const auto counts = on_host(functor.counts);
  long total = 0;
  for (int token = 0; token < tokens.size(); ++token) total += counts(token);
  return total;
}

HEDDLE_TEST(Tokens, NoTwoIterationsHoldTheSameOne) {
  const RangePolicy<TypeParam> range(0, 20000);
  EXPECT_EQ(count_by_token(range, UniqueToken<TypeParam>()), 20000);
  EXPECT_EQ(count_by_token(range, UniqueToken<TypeParam, UniqueTokenScope::Global>()), 20000);
  EXPECT_EQ(count_by_token(TeamPolicy<TypeParam>(500, 1), UniqueToken<TypeParam>(1)), 500);
#ifdef HEDDLE_ENABLE_CHECK
  if (detail::check::warp_width == 64) return;  // One token is a lock, which the threads of a warp cannot share there.
#endif
  EXPECT_EQ(count_by_token(RangePolicy<TypeParam>(0, 500), UniqueToken<TypeParam>(1)), 500);
}

HEDDLE_TEST(Tokens, MembersOfLargeTeamsTakeThemInTurn) {
  for (const Shape shape : shapes) {
    const TeamPolicy<TypeParam> policy(shape.league, shape.size);
    EXPECT_EQ(count_by_token(policy, UniqueToken<TypeParam>()), shape.league * shape.size);
  }
}

HEDDLE_TEST(Tokens, TheSizeIsTheConcurrencyOrAPositiveNumber) {
  const UniqueToken<TypeParam> from_space = TypeParam();
  EXPECT_EQ(from_space.size(), TypeParam().concurrency());
  EXPECT_EQ(UniqueToken<TypeParam>(5, TypeParam()).size(), 5);
  EXPECT_TRUE(fails_with([] { return UniqueToken<TypeParam>(-2); }, {"UniqueToken", "-2"}));
}

template <class Space>
struct HoldAcrossBarrier {
  UniqueToken<Space> tokens{2 * 65};
  View<long*, Space> cells{"cells", tokens.size()};

  HEDDLE_FUNCTION long operator()(const Team<Space>& team) const {
    const int token = tokens.acquire();
    cells(token) = 100 * team.league_rank() + team.team_rank();
    team.team_barrier();
    const long kept = cells(token);
    tokens.release(token);
    return kept;
  }
};

HEDDLE_TEST(Tokens, WithEnoughForAllTheyCanBeHeldAcrossABarrier) {
  EXPECT_TRUE(all_answer<TypeParam>(HoldAcrossBarrier<TypeParam>(), [](Place at) { return 100 * at.team + at.rank; }));
}

template <class Space>
struct HoldForTeam {
  UniqueToken<Space> tokens{2};
  View<long*, Space> cells{"cells", 2};

  HEDDLE_FUNCTION long operator()(const Team<Space>& team) const {
    const Experimental::AcquireTeamUniqueToken<TeamPolicy<Space>> token(tokens, team);
    single(PerTeam(team), [&] { cells(token.value()) = team.league_rank() + 1; });
    team.team_barrier();
    return cells(token.value());
  }
};

HEDDLE_TEST(Tokens, AWholeTeamCanHoldOne) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(HoldForTeam<TypeParam>(), [](Place at) { return at.team + 1; }));
}

HEDDLE_SPACE_SUITE(TokensDeathTest);

HEDDLE_TEST(TokensDeathTest, GivingBackOneThatDoesNotExistIsNamed) {
  const UniqueToken<TypeParam, UniqueTokenScope::Global> tokens(3);
  const auto give_back = HEDDLE_LAMBDA(int) { tokens.release(7); };
  EXPECT_DEATH(run_to_the_end(RangePolicy<TypeParam>(0, 1), give_back), "UniqueToken of size 3 .* token 7");
}

template <class Space>
int sum_to_100_on(const Space& space) {
  int sum = 0;
  parallel_reduce(
      RangePolicy<Space>(space, 0, 100), HEDDLE_LAMBDA(int i, int& part) { part += i; }, sum);
  return sum;
}

HEDDLE_TEST(Partition, EveryPartRunsKernelsHoweverFewTheThreads) {
  const auto [first, second, third] = partition_space(TypeParam(), 1, 2.5, 0);
  EXPECT_FALSE(first == second || second == third || first == TypeParam());
  for (const TypeParam& part : {first, second, third}) EXPECT_EQ(sum_to_100_on(part), 4950);
  EXPECT_EQ(sum_to_100_on(partition_space(third, 1, 1, 1)[2]), 4950);
}

HEDDLE_TEST(Partition, AVectorOfWeightsGivesAVector) {
  const std::vector<TypeParam> parts = partition_space(TypeParam(), std::vector<int>(9, 1));
  ASSERT_EQ(parts.size(), 9U);
  EXPECT_EQ(sum_to_100_on(parts.back()), 4950);
}

HEDDLE_TEST(Partition, WeightsThatGiveNoSharesAreRefused) {
  const TypeParam space;
  EXPECT_TRUE(fails_with([&] { partition_space(space, 3, -1); }, {"partition_space", "-1"}));
  EXPECT_TRUE(fails_with([&] { partition_space(space, 0, 0); }, {"partition_space", "0"}));
  EXPECT_TRUE(fails_with([&] { partition_space(space, 1, std::numeric_limits<double>::quiet_NaN()); }, {"nan"}));
}

}  // namespace
}  // namespace heddle::test::sharing_test
