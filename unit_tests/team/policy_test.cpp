// Launching leagues: sizes, schedules, results and the requests that are refused.
#include <climits>
#include <type_traits>

#include "support/errors.hpp"
#include "team/teams.hpp"

namespace heddle::test::policy_test {
namespace {

HEDDLE_SPACE_SUITE(League);

struct WhoAmI {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    return ((team.league_size() * 2000L + team.team_size()) * 2000 + team.league_rank()) * 2000 + team.team_rank();
  }
};
long who(Place at) { return ((at.league * 2000 + at.size) * 2000 + at.team) * 2000 + at.rank; }

HEDDLE_TEST(League, EveryMemberRunsOnceAndKnowsItsPlace) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(WhoAmI(), who));
  EXPECT_TRUE(members_answer(LargestTeams<TypeParam>(1, 1024), WhoAmI(), who));
}

HEDDLE_TEST(League, ADynamicScheduleRunsEveryTeamOnce) {
  for (const Shape shape : {Shape{301, 1}, Shape{23, 2}, Shape{23, 9}, Shape{2, 9}}) {
    TeamPolicy<TypeParam, Schedule<Dynamic>> policy(shape.league, shape.size);
    EXPECT_TRUE(members_answer(policy, WhoAmI(), who));
    EXPECT_TRUE(members_answer(policy.set_chunk_size(5), WhoAmI(), who));
  }
}

template <class Space>
struct CountMembers {
  HEDDLE_FUNCTION void operator()(const Team<Space>& /*team*/, int& count) const { ++count; }
};

template <class Space, class... Traits>
int members_of(const TeamPolicy<Space, Traits...>& policy) {
  int count = 99;
  parallel_reduce("census", policy, CountMembers<Space>(), count);
  return count;
}

HEDDLE_TEST(League, EveryMemberAddsToAReduction) {
  EXPECT_EQ(members_of(TeamPolicy<TypeParam>(3, 2)), 6);
  EXPECT_EQ(members_of(LargestTeams<TypeParam>(1, 1024)), 1024);
  EXPECT_EQ(members_of(TeamPolicy<TypeParam>(2500, 9)), 22500);
}

HEDDLE_TEST(League, AnEmptyLeagueGivesTheIdentity) {
  EXPECT_EQ(members_of(TeamPolicy<TypeParam>(0, 1)), 0);
  EXPECT_EQ(members_of(TeamPolicy<TypeParam>(0, 64)), 0);
  EXPECT_EQ(members_of(TeamPolicy<TypeParam>(0, AUTO)), 0);
  EXPECT_EQ(members_of(TeamPolicy<TypeParam>()), 0);
}

HEDDLE_TEST(League, TheQueriedSizesCanBeLaunched) {
  const TeamPolicy<TypeParam> query(3, AUTO());
  const int most = query.team_size_max(CountMembers<TypeParam>(), ParallelReduceTag());
  const int best = query.team_size_recommended(CountMembers<TypeParam>(), ParallelReduceTag());
  EXPECT_TRUE(1 <= best && best <= most);
  EXPECT_EQ(members_of(query), 3 * best);
  EXPECT_EQ(members_of(TeamPolicy<TypeParam>(3, most)), 3 * most);
  EXPECT_EQ(members_of(TeamPolicy<TypeParam>(3, 1, TeamPolicy<TypeParam>::vector_length_max())), 3);
}

HEDDLE_TEST(League, APolicyReportsWhatItWasGiven) {
  TeamPolicy<TypeParam> given(7, 4, 2);
  given.set_chunk_size(3).set_scratch_size(0, PerTeam(1)).set_scratch_size(0, PerTeam(100), PerThread(10));
  given.set_scratch_size(1, PerThread(20), PerTeam(200));
  const TeamPolicy<Schedule<Dynamic>, TypeParam> policy = given;
  EXPECT_EQ(policy.league_size(), 7);
  EXPECT_EQ(policy.team_size(), 4);
  EXPECT_EQ(policy.chunk_size(), 3);
  EXPECT_EQ(policy.team_scratch_size(1), 200U);
  EXPECT_EQ(policy.thread_scratch_size(1), 20U);
  EXPECT_EQ(policy.scratch_size(0), 140U);
  EXPECT_EQ(policy.scratch_size(1, 5), 300U);
}

HEDDLE_TEST(League, TheSpaceIsDeduced) {
  constexpr bool is_default = std::is_same_v<TypeParam, DefaultExecutionSpace>;
  TeamPolicy policy(TypeParam(), 3, 2);
  static_assert(std::is_same_v<decltype(policy), std::conditional_t<is_default, TeamPolicy<>, TeamPolicy<TypeParam>>>);
  static_assert(std::is_same_v<decltype(TeamPolicy(3, AUTO, 4)), TeamPolicy<>>);
  static_assert(std::is_same_v<decltype(TeamPolicy(policy)), decltype(policy)>);
  static_assert(is_team_handle_v<Team<TypeParam>> && !is_team_handle_v<TypeParam>);
  EXPECT_EQ(members_of(TeamPolicy<TypeParam>(policy)), 6);
}

struct Ranks {};
struct Teams {};

struct Tagged {
  HEDDLE_FUNCTION void operator()(Ranks /*tag*/, const auto& team, long& sum, int& least) const {
    sum += team.team_rank();
    least = min(least, 50 - team.team_rank());
  }
  HEDDLE_FUNCTION void operator()(Teams /*tag*/, const auto& /*team*/, long& sum, int& /*least*/) const { sum = -1; }
};

HEDDLE_TEST(League, ATaggedReductionGivesSeveralResults) {
  for (const Shape shape : shapes) {
    long sum = 99;
    int least = -99;
    parallel_reduce(TeamPolicy<TypeParam, Ranks>(shape.league, shape.size), Tagged(), sum, Min<int>(least));
    EXPECT_EQ(sum, shape.league * sum_below(shape.size));
    EXPECT_EQ(least, 51 - shape.size);
  }
}

struct Histogram {
  using value_type = long[];
  int value_count;
  HEDDLE_FUNCTION void operator()(const auto& team, long* bins) const { bins[team.team_rank()] += team.league_rank(); }
};

HEDDLE_TEST(League, AWideArrayResultSumsEachEntry) {
  const View<long*, HostSpace> bins("bins", 3000);
  parallel_reduce(TeamPolicy<TypeParam>(37, 20), Histogram{3000}, bins);
  fence();
  for (int bin = 0; bin < 3000; ++bin) ASSERT_EQ(bins(bin), bin < 20 ? sum_below(37) : 0) << bin;
}

template <class Space>
testing::AssertionResult refused(const TeamPolicy<Space>& policy, std::initializer_list<const char*> words) {
  return fails_with([&] { members_of(policy); }, words);
}

HEDDLE_TEST(League, ASizeOutsideTheLimitsIsRefused) {
  using Policy = TeamPolicy<TypeParam>;
  EXPECT_TRUE(refused(Policy(2, 5000), {"\"census\"", "team size", "5000", "1024"}));
  EXPECT_TRUE(refused(Policy(0, 1025), {"1025", "1024"}));
  EXPECT_TRUE(refused(Policy(2, 0), {"team size is 0"}));
  EXPECT_TRUE(refused(Policy(2, -3), {"team size is -3"}));
  EXPECT_TRUE(refused(Policy(2, (1LL << 32) + 1), {"4294967297"}));
  EXPECT_TRUE(refused(Policy(-1, 1), {"\"census\"", "league size is -1"}));
  EXPECT_TRUE(refused(Policy(1LL << 32, AUTO), {"league size is 4294967296"}));
}

HEDDLE_TEST(League, ScratchOutsideTheLimitsIsRefused) {
  using Policy = TeamPolicy<TypeParam>;
  EXPECT_TRUE(
      refused(Policy(2, 1).set_scratch_size(0, PerTeam(1LL << 45)), {"\"census\"", "scratch", "35184372088832"}));
  EXPECT_TRUE(refused(Policy(2, 1).set_scratch_size(1, PerTeam(-8)), {"scratch of level 1", "-8"}));
  EXPECT_TRUE(refused(Policy(2, 4).set_scratch_size(1, PerThread(1ULL << 62)), {"4611686018427387904"}));
  EXPECT_TRUE(refused(Policy(2, 1024).set_scratch_size(0, PerThread(1LL << 31)), {"2147483648", "1024"}));
  EXPECT_TRUE(fails_with([] { Policy(2, 1).set_scratch_size(2, PerTeam(8)); }, {"level is 2"}));
}

}  // namespace
}  // namespace heddle::test::policy_test
