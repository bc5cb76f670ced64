// What host back ends promise for teams: their sizes, their threads and the same bits.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <set>
#include <thread>
#include <vector>

#include "support/build.hpp"
#include "support/host_spaces.hpp"
#include "team/teams.hpp"

namespace heddle::test::host_test {
namespace {

using Host = DefaultHostExecutionSpace;
using Policy = TeamPolicy<Host>;

struct TeamSize {
  long operator()(const Team<Host>& team) const { return team.team_size(); }
};

TEST(HostTeam, AReductionSharesAShortLeagueEvenly) {
  const Experimental::UniqueToken<Host> token;  // Holding one makes a launch fork.
  const int threads = Host().concurrency();
  std::vector<int> teams(threads);
  int total = 0;
  parallel_reduce(
      Policy(5 * threads, 1),
      [token, counts = teams.data()](const Team<Host>& /*team*/, int& sum) {
        ++counts[Host::impl_hardware_thread_id()];
        ++sum;
      },
      total);
  EXPECT_EQ(total, 5 * threads);
  EXPECT_EQ(teams, std::vector<int>(threads, 5));
}

TEST(HostTeam, AutoIsOneMemberAndTheMaximumIsTheThreadCount) {
  const Policy policy(4, AUTO, AUTO);
  EXPECT_TRUE(members_answer(policy, TeamSize(), [](Place) { return 1L; }));
  EXPECT_EQ(policy.team_size_recommended(TeamSize(), ParallelForTag()), 1);
  EXPECT_EQ(policy.team_size_max(TeamSize(), ParallelForTag()), Host().concurrency());
  EXPECT_EQ(Policy::scratch_size_max(0), 32 << 10);
  EXPECT_EQ(Policy::scratch_size_max(1), 80 << 20);
}

TEST(HostTeam, AnyVectorLengthActsAsOne) {
  for (const int length : {0, 3, 32, 5000})
    EXPECT_TRUE(members_answer(Policy(3, 2, length), TeamSize(), [](Place) { return 2L; })) << length;
}

TEST(HostTeam, LevelZeroScratchMayExceedTheReportedMaximum) {
  const auto fits = [](const Team<Host>& team) { return team.team_shmem().get_shmem(1 << 20) != nullptr; };
  EXPECT_TRUE(members_answer(Policy(2, 2).set_scratch_size(0, PerTeam(1 << 20)), fits, [](Place) { return 1L; }));
}

TEST(HostTeam, EachMemberTakesOneContiguousRunOfARange) {
  for (const int size : {2, 7, 65}) {
    std::vector<int> owner(100, -1);
    parallel_for(Policy(1, size), [&](const Team<Host>& team) {
      parallel_for(TeamThreadRange(team, 100), [&](int i) { owner[i] = team.team_rank(); });
    });
    EXPECT_TRUE(std::is_sorted(owner.begin(), owner.end()));
    for (int rank = 0; rank < size; ++rank) EXPECT_GE(std::count(owner.begin(), owner.end(), rank), 100 / size);
  }
}

TEST(HostTeam, NeitherANestedLoopNorSingleEndsInABarrier) {
  // Member 0 alone makes the calls. Were one a barrier, it would pair with the others' before the value is written.
  std::vector<long> values(9);
  const auto question = [&](const Team<Host>& team) {
    if (team.team_rank() == 0) {
      parallel_for(TeamThreadRange(team, 10), [](int) {});
      single(PerTeam(team), [] {});
      values[team.league_rank()] = team.team_size();
    }
    team.team_barrier();
    return values[team.league_rank()];
  };
  EXPECT_TRUE(all_answer<Host>(question, [](Place at) { return at.size; }));
}

/// A member leaves after as many rounds as its rank and team decide. The others count who took part in each round.
template <class Space>
struct LeaveEarly {
  View<int**, Space> present{"present", 9, 4};

  void prepare(TeamPolicy<Space>& /*policy*/) const { deep_copy(present, 0); }

  long operator()(const Team<Space>& team) const {
    long met = 0;
    for (int round = 0; round < (team.team_rank() + team.league_rank()) % 4; ++round) {
      atomic_inc(&present(team.league_rank(), round));
      team.team_barrier();
      met += present(team.league_rank(), round);
    }
    return met;
  }
};

HEDDLE_HOST_SUITE(HostBarrier);

TYPED_TEST(HostBarrier, DoesNotWaitForMembersThatHaveReturned) {
  EXPECT_TRUE(all_answer<TypeParam>(LeaveEarly<TypeParam>(), [](Place at) {
    long met = 0;
    for (long other = 0; other < at.size; ++other) met += std::min((at.rank + at.team) % 4, (other + at.team) % 4);
    return met;
  }));
}

TEST(HostTeam, AMemberOnAFiberMayUseSeveralMebibytesOfStack) {
  static constexpr int count = 7 << 18, step = 1 << 13;
  const auto use_stack = [](const Team<Host>& team) __attribute__((noinline)) {
    volatile int values[count];
    for (int i = 0; i < count; i += step) values[i] = team.team_rank();
    team.team_barrier();
    long sum = 0;
    for (int i = 0; i < count; i += step) sum += values[i];
    return sum;
  };
  // The first member has the thread's own stack, whose size is not ours to choose.
  const auto question = [&](const Team<Host>& team) { return team.team_rank() == 0 ? 0 : use_stack(team); };
  const Policy on_one_thread(Experimental::partition_space(Host(), 0, 1)[0], 1, 20);
  EXPECT_TRUE(members_answer(on_one_thread, question, [](Place at) { return count / step * at.rank; }));
}

TEST(HostTeam, ScratchMayExceedAGibibyte) {
  static constexpr std::size_t bytes = (std::size_t{1} << 30) + 4096;
  const auto last_byte = [](const Team<Host>& team) -> long {
    auto* const start = static_cast<volatile char*>(team.team_scratch(1).get_shmem(bytes));
    if (start == nullptr) return 0;
    start[bytes - 1] = 7;
    return start[bytes - 1];
  };
  EXPECT_TRUE(members_answer(Policy(1, 1).set_scratch_size(1, PerTeam(bytes)), last_byte, [](Place) { return 7L; }));
}

TEST(HostTeam, AMemberMayLaunchTeamsOfItsOwn) {
  const auto question = [](const Team<Host>& outer) {
    long sum = 0;
    outer.team_barrier();
    parallel_reduce(
        Policy(2, 3), [&](const Team<Host>& inner, long& part) { part += inner.team_scan(outer.team_rank()); }, sum);
    outer.team_reduce(Sum<long>(sum));
    return sum;
  };
  EXPECT_TRUE(all_answer<Host>(question, [](Place at) { return 6 * sum_below(at.size); }));
}

struct Prefix {
  long operator()(const Team<Host>& team) const { return team.team_scan(2); }
};
long twice_the_rank(Place at) { return 2 * at.rank; }

TEST(HostTeam, HostThreadsMayLaunchOnThePartsOfASpaceAtOnce) {
  const auto parts = Experimental::partition_space(Host(), 1, 1);
  bool right = false;
  std::thread other([&] { right = members_answer(Policy(parts[0], 5, 9), Prefix(), twice_the_rank); });
  EXPECT_TRUE(members_answer(Policy(parts[1], 5, 9), Prefix(), twice_the_rank));
  other.join();
  EXPECT_TRUE(right);
}

#ifdef HEDDLE_ENABLE_OPENMP

/// The number of threads that run the members of the first team, on a pool of four.
std::size_t threads_of_a_team(int league, int size) {
  std::vector<std::thread::id> ids(size);
  parallel_for(TeamPolicy<OpenMP>(OpenMP(4), league, size), [&](const Team<OpenMP>& team) {
    if (team.league_rank() == 0) ids[team.team_rank()] = std::this_thread::get_id();
  });
  return std::set(ids.begin(), ids.end()).size();
}

TEST(HostTeam, ATeamThatFitsHasAThreadForEachMember) {
  for (const int size : {2, 3, 4}) EXPECT_EQ(threads_of_a_team(10, size), static_cast<std::size_t>(size));
}

TEST(HostTeam, ALargerTeamSpreadsOverThreadsOnlyIfTheLeagueIsShort) {
  EXPECT_EQ(threads_of_a_team(1, 64), 4U);
  EXPECT_EQ(threads_of_a_team(2, 64), 2U);
  EXPECT_EQ(threads_of_a_team(4, 64), 1U);
}

TEST(HostTeam, MembersOfATeamThatFitsMayWaitForEachOtherBySpinning) {
  std::atomic<long> turn = 2;
  const auto question = [&](const Team<OpenMP>& team) {
    while (turn != team.team_rank()) std::this_thread::yield();
    return turn--;
  };
  EXPECT_TRUE(members_answer(TeamPolicy<OpenMP>(OpenMP(3), 1, 3), question, [](Place at) { return at.rank; }));
}

TEST(HostTeam, TheLargestTeamsSpreadOverThreadsToKeepTheirStacksFew) {
#ifdef HEDDLE_TEST_SANITIZED
  GTEST_SKIP() << "a sanitizer cannot follow so many fibers";
#endif
  std::vector<std::thread::id> ids(1024);
  parallel_for(TeamPolicy<OpenMP>(OpenMP(17), 17, 1024), [&](const Team<OpenMP>& team) {
    if (team.league_rank() == 0) ids[team.team_rank()] = std::this_thread::get_id();
  });
  EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), 2U);
}

TEST(HostTeam, NoMemberStartsItsNextTeamWhileATeammateIsInTheLast) {
  std::atomic<int> ended = 0, early = 0;
  const auto kernel = [&](const Team<OpenMP>& team) {
    if (ended < 2 * team.league_rank()) ++early;
    if (team.team_rank() == 1) std::this_thread::sleep_for(std::chrono::microseconds(50));
    ++ended;
  };
  parallel_for(TeamPolicy<OpenMP>(OpenMP(2), 50, 2), kernel);
  EXPECT_EQ(early, 0);
}

TEST(HostTeam, TeamsRunInsideTheUsersOwnParallelRegion) {
  std::atomic<int> wrong = 0;
#pragma omp parallel num_threads(2)
  if (!members_answer(Policy(3, 2), Prefix(), twice_the_rank)) ++wrong;
  EXPECT_EQ(wrong, 0);
}

TEST(HostTeam, PartsGetThreadsInProportionToTheirWeights) {
  const auto [small, large] = Experimental::partition_space(OpenMP(8), 1, 3);
  EXPECT_EQ(TeamPolicy<OpenMP>(small, 1, AUTO).team_size_max(TeamSize(), ParallelForTag()), 2);
  EXPECT_EQ(TeamPolicy<OpenMP>(large, 1, AUTO).team_size_max(TeamSize(), ParallelForTag()), 6);
}

#endif

/// The sum of 1 / (1 + i), with `terms` values of i for each team.
struct Harmonic {
  int terms;
  void operator()(const auto& team, float& sum) const {
    const int first = team.league_rank() * terms;
    float part = 0;
    parallel_reduce(
        TeamThreadRange(team, first, first + terms), [](int i, float& own) { own += 1.0F / static_cast<float>(1 + i); },
        part);
    sum += part / static_cast<float>(team.team_size());
  }
};

template <class Size>
void expect_same_bits(int league, Size size, int terms) {
  double exact = 0;
  for (int i = 0; i < league * terms; ++i) exact += 1.0 / (1 + i);
  expect_reproducible_sum(exact, [&]<class Space, class Kind>(const Space& space, Schedule<Kind> /*schedule*/) {
    float sum = 0;
    parallel_reduce(TeamPolicy<Space, Schedule<Kind>>(space, league, size), Harmonic{terms}, sum);
    return sum;
  });
}

TEST(HostTeam, ASumOverAutoTeamsHasTheSameBitsAtAnyThreadCount) { expect_same_bits(100003, AUTO, 1); }

TEST(HostTeam, ASumOverTeamsOfAFixedSizeHasTheSameBitsAtAnyThreadCount) {
  expect_same_bits(13, 3, 1001);
  expect_same_bits(2, 33, 1001);
  expect_same_bits(1100, 8, 5);
}

}  // namespace
}  // namespace heddle::test::host_test
