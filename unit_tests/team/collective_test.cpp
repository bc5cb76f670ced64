// Barriers, single, and the operations that a whole team joins.
#include <algorithm>
#include <vector>

#include "team/teams.hpp"

namespace heddle::test::collective_test {
namespace {

HEDDLE_SPACE_SUITE(Collective);

/// Passes values around the team: to the left through scratch, and to the left again through global memory.
template <class Space>
struct PassAround {
  static constexpr int rounds = 3;
  View<long**, Space> global{"global", 9, 1024};

  void prepare(auto& policy) const {
    policy.set_scratch_size(0, PerTeam(Scratch<long*, Space>::shmem_size(policy.team_size())));
  }

  HEDDLE_FUNCTION long operator()(const Team<Space>& team) const {
    const Scratch<long*, Space> local(team.team_scratch(0), team.team_size());
    const int me = team.team_rank(), right = (me + 1) % team.team_size();
    long value = 10000 * team.league_rank() + me;
    for (int round = 0; round < rounds; ++round) {
      local(me) = value;
      team.team_barrier();
      global(team.league_rank(), me) = local(right);
      team.team_barrier();
      value = global(team.league_rank(), right);
    }
    return value;
  }
};

HEDDLE_TEST(Collective, ABarrierOrdersScratchAndGlobalMemory) {
  const PassAround<TypeParam> question;
  const auto formula = [](Place at) { return 10000 * at.team + (at.rank + 6) % at.size; };
  EXPECT_TRUE(all_answer<TypeParam>(question, formula));
  LargestTeams<TypeParam> largest(1, 1024);
  question.prepare(largest);
  EXPECT_TRUE(members_answer(largest, question, formula));
}

struct Singles {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    long ran = 0, shared = -1, own = -1;
    single(PerTeam(team), [&] { ran += 1; });
    single(PerThread(team), [&] { ran += 2; });
    single(
        PerTeam(team), [&](long& value) { value = 7 + team.league_rank() + team.team_rank(); }, shared);
    single(
        PerThread(team), [&](long& value) { value = team.team_rank(); }, own);
    return (ran * 100 + shared) * 100 + own;
  }
};

HEDDLE_TEST(Collective, SingleRunsOnRankZeroOrOnEachThreadAndSharesItsValue) {
  EXPECT_TRUE(all_answer<TypeParam>(
      Singles(), [](Place at) { return ((at.rank == 0 ? 3 : 2) * 100 + 7 + at.team) * 100 + at.rank; }));
}

struct Broadcasts {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    Array<long, 40> wide{};
    wide[39] = team.team_rank() + team.league_rank();
    team.team_broadcast(wide, team.team_size() - 1);
    long doubled = team.team_rank() + 1;
    team.team_broadcast([](long& value) { value *= 2; }, doubled, team.team_size() / 2);
    return wide[39] * 1000 + doubled;
  }
};

HEDDLE_TEST(Collective, ABroadcastGivesAllTheSourcesValue) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(
      Broadcasts(), [](Place at) { return (at.size - 1 + at.team) * 1000 + 2 * (at.size / 2 + 1); }));
}

HEDDLE_TEST(Collective, ATeamOfOneKeepsItsValueWhateverTheSource) {
  int sum = 0;
  parallel_reduce(
      TeamPolicy<TypeParam>(3, 1),
      HEDDLE_LAMBDA(const typename TeamPolicy<TypeParam>::member_type& team, int& part) {
        int value = 10 + team.league_rank();
        team.team_broadcast(value, 1);
        part += value;
      },
      sum);
  EXPECT_EQ(sum, 33);
}

struct Reductions {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    long sum = team.team_rank() + team.league_rank();
    int most = -team.team_rank() - 3;
    team.team_reduce(Sum<long>(sum));
    team.team_reduce(Max<int>(most));
    return sum * 10 - most;
  }
};

HEDDLE_TEST(Collective, TeamReduceJoinsEveryMembersValue) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(Reductions(),
                                          [](Place at) { return (sum_below(at.size) + at.size * at.team) * 10 + 3; }));
}

struct Prefix {
  HEDDLE_FUNCTION long operator()(const auto& team) const { return team.team_scan(team.team_rank() + 1L); }
};

HEDDLE_TEST(Collective, TeamScanSumsTheLowerRanks) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(Prefix(), [](Place at) { return sum_below(at.rank + 1); }));
}

template <class Space>
struct ClaimPlaces {
  View<int, Space> next;
  View<int*, Space> claims;
  HEDDLE_FUNCTION void operator()(const Team<Space>& team) const {
    const int place = team.team_scan(2, &next());
    claims(place) += 1;
    claims(place + 1) += 1;
  }
};

HEDDLE_TEST(Collective, TeamScanWithAGlobalCounterHandsOutDistinctPlaces) {
  for (const Shape shape : shapes) {
    const int places = 2 * shape.league * shape.size;
    const ClaimPlaces<TypeParam> functor{View<int, TypeParam>("next"), View<int*, TypeParam>("claims", places)};
    parallel_for(TeamPolicy<TypeParam>(shape.league, shape.size), functor);
    const auto claims = on_host(functor.claims);
    EXPECT_EQ(on_host(functor.next)(), places);
    EXPECT_EQ(std::count(claims.data(), claims.data() + places, 1), places);
  }
}

}  // namespace
}  // namespace heddle::test::collective_test
