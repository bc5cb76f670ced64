// What iterations share: atomics, tokens and the threads of a space.
#include <cstdint>
#include <limits>
#include <vector>

#include "support/errors.hpp"
#include "team/teams.hpp"

namespace heddle::test {
namespace {

using Experimental::partition_space;
using Experimental::UniqueToken;
using Experimental::UniqueTokenScope;

HEDDLE_SPACE_SUITE(KernelAtomics);
HEDDLE_SPACE_SUITE(Tokens);
HEDDLE_SPACE_SUITE(Partition);

/// A small struct of any size and alignment.
template <class T, int N>
struct Tuple {
  T at[N];
  HEDDLE_FUNCTION Tuple operator+(const Tuple& other) const {
    Tuple sum{};
    for (int i = 0; i < N; ++i) sum.at[i] = static_cast<T>(at[i] + other.at[i]);
    return sum;
  }
  bool operator==(const Tuple&) const = default;
};

/// Whether 1000 atomic additions of `step` from a kernel give `total`.
template <class Space, class T>
bool adds_up_to(T step, T total) {
  const View<T, Space> sum("sum");
  parallel_for(
      RangePolicy<Space>(0, 1000), HEDDLE_LAMBDA(int) { atomic_add(&sum(), step); });
  return on_host(sum)() == total;
}

TYPED_TEST(KernelAtomics, NumbersOfEverySizeAddUp) {
  EXPECT_TRUE((adds_up_to<TypeParam, std::uint8_t>(1, 1000 % 256)));
  EXPECT_TRUE((adds_up_to<TypeParam, short>(-3, -3000)));
  EXPECT_TRUE(adds_up_to<TypeParam>(1LL << 40, 1000LL << 40));
  EXPECT_TRUE(adds_up_to<TypeParam>(0.5F, 500.0F));
  EXPECT_TRUE(adds_up_to<TypeParam>(0.25, 250.0));
  EXPECT_TRUE(adds_up_to<TypeParam>(0.25L, 250.0L));
}

TYPED_TEST(KernelAtomics, ComplexNumbersAndStructsAddUp) {
  EXPECT_TRUE((adds_up_to<TypeParam, complex<double>>({1, -2}, {1000, -2000})));
  EXPECT_TRUE((adds_up_to<TypeParam, complex<float>>({1, -2}, {1000, -2000})));
  EXPECT_TRUE((adds_up_to<TypeParam, Tuple<short, 3>>({{1, 2, 3}}, {{1000, 2000, 3000}})));
  EXPECT_TRUE((adds_up_to<TypeParam, Tuple<double, 3>>({{1, 2, 3}}, {{1000, 2000, 3000}})));
}

template <class Space>
struct Contend {
  View<unsigned[6], Space> cells{"cells"};
  HEDDLE_FUNCTION void operator()(int i) const {
    atomic_max(&cells(0), i == 500 ? 3000000000U : 4U);
    atomic_min(&cells(1), 1002U - i);
    atomic_or(&cells(2), 1U << i % 32);
    atomic_add(&cells(4), atomic_exchange(&cells(3), i));
    for (unsigned seen = 0, guess = 1; seen != guess;) {
      guess = atomic_load(&cells(5));
      seen = atomic_compare_exchange(&cells(5), guess, guess + 2);
    }
  }
};

TYPED_TEST(KernelAtomics, NoUpdateOfAnyKindIsLost) {
  const Contend<TypeParam> functor;
  deep_copy(functor.cells, 5U);
  parallel_for(RangePolicy<TypeParam>(0, 1000), functor);
  const auto cells = on_host(functor.cells);
  EXPECT_EQ(cells(0), 3000000000U);
  EXPECT_EQ(cells(1), 3U);
  EXPECT_EQ(cells(2), 0xFFFFFFFFU);
  EXPECT_EQ(cells(3) + cells(4), 10 + sum_below(1000));
  EXPECT_EQ(cells(5), 2005U);
}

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

TYPED_TEST(Tokens, NoTwoIterationsHoldTheSameOne) {
  const RangePolicy<TypeParam> range(0, 20000);
  EXPECT_EQ(count_by_token(range, UniqueToken<TypeParam>()), 20000);
  EXPECT_EQ(count_by_token(range, UniqueToken<TypeParam, UniqueTokenScope::Global>()), 20000);
  EXPECT_EQ(count_by_token(RangePolicy<TypeParam>(0, 500), UniqueToken<TypeParam>(1)), 500);
}

TYPED_TEST(Tokens, MembersOfLargeTeamsTakeThemInTurn) {
  for (const Shape shape : shapes) {
    const TeamPolicy<TypeParam> policy(shape.league, shape.size);
    EXPECT_EQ(count_by_token(policy, UniqueToken<TypeParam>()), shape.league * shape.size);
  }
}

TYPED_TEST(Tokens, TheSizeIsTheConcurrencyOrAPositiveNumber) {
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

TYPED_TEST(Tokens, WithEnoughForAllTheyCanBeHeldAcrossABarrier) {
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

TYPED_TEST(Tokens, AWholeTeamCanHoldOne) {
  EXPECT_TRUE(all_answer<TypeParam>(HoldForTeam<TypeParam>(), [](Place at) { return at.team + 1; }));
}

template <class Space>
int sum_to_100_on(const Space& space) {
  int sum = 0;
  parallel_reduce(
      RangePolicy<Space>(space, 0, 100), HEDDLE_LAMBDA(int i, int& part) { part += i; }, sum);
  return sum;
}

TYPED_TEST(Partition, EveryPartRunsKernelsHoweverFewTheThreads) {
  const auto [first, second, third] = partition_space(TypeParam(), 1, 2.5, 0);
  EXPECT_FALSE(first == second || second == third || first == TypeParam());
  for (const TypeParam& part : {first, second, third}) EXPECT_EQ(sum_to_100_on(part), 4950);
  EXPECT_EQ(sum_to_100_on(partition_space(third, 1, 1, 1)[2]), 4950);
}

TYPED_TEST(Partition, AVectorOfWeightsGivesAVector) {
  const std::vector<TypeParam> parts = partition_space(TypeParam(), std::vector<int>(9, 1));
  ASSERT_EQ(parts.size(), 9U);
  EXPECT_EQ(sum_to_100_on(parts.back()), 4950);
}

TYPED_TEST(Partition, WeightsThatGiveNoSharesAreRefused) {
  const TypeParam space;
  EXPECT_TRUE(fails_with([&] { partition_space(space, 3, -1); }, {"partition_space", "-1"}));
  EXPECT_TRUE(fails_with([&] { partition_space(space, 0, 0); }, {"partition_space", "0"}));
  EXPECT_TRUE(fails_with([&] { partition_space(space, 1, std::numeric_limits<double>::quiet_NaN()); }, {"nan"}));
}

}  // namespace
}  // namespace heddle::test
