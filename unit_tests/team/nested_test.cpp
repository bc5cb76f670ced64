// The ranges that a team's threads and lanes share.
#include <climits>
#include <cstddef>
#include <type_traits>

#include "team/teams.hpp"

namespace heddle::test::nested_test {
namespace {

HEDDLE_SPACE_SUITE(Nested);

/// Counts the visits to each cell with each kind of range, and answers with a weighted sum of the counts.
template <class Space>
struct CountVisits {
  static constexpr int cells = 30;
  void prepare(TeamPolicy<Space>& policy) const {
    policy.set_scratch_size(0, PerTeam(Scratch<long*, Space>::shmem_size(cells)));
  }

  HEDDLE_FUNCTION long operator()(const Team<Space>& team) const {
    const Scratch<long*, Space> count(team.team_scratch(0), cells);
    parallel_for(TeamVectorRange(team, cells), [&](int i) { count(i) = 0; });
    team.team_barrier();
    parallel_for(TeamThreadRange(team, -4, 20), [&](int i) { atomic_add(&count(i + 4), 1); });
    parallel_for(TeamVectorRange(team, 3, 9), [&](int i) { atomic_add(&count(i), 10); });
    parallel_for(ThreadVectorRange(team, 1, 3), [&](int i) { atomic_add(&count(i), 100); });
    parallel_for(TeamThreadMDRange(team, 3, 10), [&](int i, int j) { atomic_add(&count(10 * i + j), 1000); });
    parallel_for(TeamVectorMDRange(team, 2, 1, 4), [&](int i, int j, int k) { atomic_add(&count(4 * i + j + k), 7); });
    parallel_for(ThreadVectorMDRange(team, 2, 2), [&](int i, int j) { atomic_add(&count(2 * i + j), 10000); });
    parallel_for(TeamThreadRange(team, 9, 4), [&](int /*i*/) { atomic_add(&count(1), -1); });
    parallel_for(TeamThreadMDRange(team, 3, -2), [&](int /*i*/, int /*j*/) { atomic_add(&count(1), -1); });
    team.team_barrier();
    long sum = 0;
    for (int i = 0; i < cells; ++i) sum += (i + 1) * count(i);
    return sum;
  }
};

HEDDLE_TEST(Nested, TeamRangesVisitOncePerTeamAndVectorRangesOncePerThread) {
  EXPECT_TRUE(all_answer<TypeParam>(CountVisits<TypeParam>(), [](Place at) {
    return sum_below(25) + 10 * (sum_below(10) - sum_below(4)) + 100 * at.size * (2 + 3) + 1000 * sum_below(31) +
           7 * sum_below(9) + 10000 * at.size * sum_below(5);
  }));
}

struct AddIndex {
  HEDDLE_FUNCTION void operator()(int i, long& sum) const { sum += i; }
};

struct SumThreeWays {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    long threads = 50, both = 50, lanes = 50;
    parallel_reduce(TeamThreadRange(team, 20 + team.league_rank()), AddIndex(), threads);
    parallel_reduce(TeamVectorRange(team, -3, 100), AddIndex(), both);
    parallel_reduce(ThreadVectorRange(team, team.team_rank()), AddIndex(), lanes);
    return (threads * 10000 + both) * 10000 + lanes;
  }
};

HEDDLE_TEST(Nested, AReductionOverwritesTheResultOfEveryMember) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(
      SumThreeWays(), [](Place at) { return (sum_below(20 + at.team) * 10000 + 4944) * 10000 + sum_below(at.rank); }));
}

struct SumInSum {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    double total = 50;
    const auto add_row = [&](int i, double& sum) {
      double row = 50;
      parallel_reduce(
          ThreadVectorRange(team, i), [](int j, double& part) { part += j; }, row);
      single(PerThread(team), [&] { sum += row; });
    };
    parallel_reduce(TeamThreadRange(team, 100), add_row, total);
    return static_cast<long>(total);
  }
};

HEDDLE_TEST(Nested, VectorReductionsNestInThreadReductions) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(SumInSum(), [](Place) { return 100L * 99 * 98 / 6; }));
}

struct SumBoxes {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    using Member = std::remove_cvref_t<decltype(team)>;
    long count = 50, left = 50, lanes = 50;
    parallel_reduce(
        TeamThreadMDRange(team, 3, 5), [](int /*i*/, int /*j*/, long& sum) { ++sum; }, count);
    parallel_reduce(
        TeamVectorMDRange<Rank<3, Iterate::Left>, Member>(team, 2, 3, 4),
        [](int i, int j, int k, long& sum) { sum += 100 * i + 10 * j + k; }, left);
    parallel_reduce(
        ThreadVectorMDRange(team, 2, 1, 1, 1, 1, 1, 1, 3),
        [](int i, int, int, int, int, int, int, int j, long& sum) { sum += 10 * i + j; }, lanes);
    return (count * 10000 + left) * 100 + lanes;
  }
};

HEDDLE_TEST(Nested, MDRangesReduce) {
  EXPECT_TRUE(
      all_lanes_answer<TypeParam>(SumBoxes(), [](Place) { return (15L * 10000 + 1200 + 240 + 36) * 100 + 36; }));
}

struct SumAndSearch {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    long sum = 50;
    int most = 50;
    ValLocScalar<int, int> least{};
    const auto visit = [](int i, long& total, int& high, ValLocScalar<int, int>& low) {
      total += i;
      high = max(high, -5 - i);
      if ((i - 4) * (i - 4) < low.val) low = {(i - 4) * (i - 4), i};
    };
    parallel_reduce(TeamThreadRange(team, 6), visit, sum, Max<int>(most), MinLoc<int, int>(least));
    return sum * 10000 - most * 100 + least.loc;
  }
};

HEDDLE_TEST(Nested, SeveralResultsMayMixSumsAndReducers) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(SumAndSearch(), [](Place) { return 150504L; }));
}

struct ReduceNothing {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    long least = 50, product = 50, sum = 50;
    parallel_reduce(TeamThreadRange(team, 4, 4), AddIndex(), Min<long>(least));
    parallel_reduce(ThreadVectorRange(team, 0), AddIndex(), Prod<long>(product));
    parallel_reduce(TeamVectorRange(team, 9, 4), AddIndex(), sum);
    return least == LONG_MAX && product == 1 && sum == 0;
  }
};

HEDDLE_TEST(Nested, AnEmptyRangeGivesTheIdentity) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(ReduceNothing(), [](Place) { return 1L; }));
}

/// Each final call adds its exclusive prefix, weighted by its index, to a checksum of the whole team.
struct ScanThreeWays {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    long checksum = 0, threads = 50, lanes = 50, empty = 50;
    const auto step = [&](int i, long& prefix, bool final) {
      if (final) checksum += (i + 1) * prefix;
      prefix += i;
    };
    parallel_scan(TeamThreadRange(team, 3, 20), step, threads);
    parallel_scan(TeamVectorRange(team, 5), step);
    parallel_scan(TeamThreadRange(team, 0), step, empty);
    team.team_reduce(Sum<long>(checksum));
    const long of_team = checksum;
    parallel_scan(ThreadVectorRange(team, 4), step, lanes);
    return ((of_team * 1000 + threads + empty) * 100 + lanes) * 100 + (checksum - of_team);
  }
};

HEDDLE_TEST(Nested, AScanGivesEachPrefixOnceAndEveryMemberTheTotal) {
  EXPECT_TRUE(all_answer<TypeParam>(ScanThreeWays(), [](Place) {
    long checksum = 0;
    for (long i = 3; i < 20; ++i) checksum += (i + 1) * (sum_below(i) - 3);
    for (long i = 0; i < 5; ++i) checksum += (i + 1) * sum_below(i);
    return ((checksum * 1000 + 187) * 100 + 6) * 100 + 15;
  }));
}

/// Appending digits does not commute, so the total shows the order of every join.
struct Digits {
  struct value_type {
    long scale, number;
  };
  HEDDLE_FUNCTION void init(value_type& value) const { value = {1, 0}; }
  HEDDLE_FUNCTION void join(value_type& into, const value_type& from) const {
    into = {into.scale * from.scale, into.number * from.scale + from.number};
  }
  HEDDLE_FUNCTION void operator()(int i, int j, value_type& value, bool /*final*/) const {
    join(value, {10, 1 + 3 * i + j});
  }
};

struct ScanBox {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    Digits::value_type total{};
    parallel_scan(TeamThreadMDRange<Rank<2, Iterate::Right>, std::remove_cvref_t<decltype(team)>>(team, 3, 3), Digits(),
                  total);
    return total.number;
  }
};

HEDDLE_TEST(Nested, AnMDRangeIsScannedInTheOrderOfItsLoops) {
  EXPECT_TRUE(all_lanes_answer<TypeParam>(ScanBox(), [](Place) { return 123456789L; }));
}

struct SumFarIndices {
  HEDDLE_FUNCTION long operator()(const auto& team) const {
    constexpr long far = 1L << 40;
    static_assert(std::is_same_v<typename decltype(TeamThreadRange(team, 0, std::size_t{3}))::index_type, std::size_t>);
    long wide = 0, edge = 0;
    parallel_reduce(
        TeamThreadRange(team, far, far + 5),
        [](auto i, long& sum) { sum += std::is_same_v<decltype(i), long> ? i : 0; }, wide);
    parallel_reduce(TeamThreadRange(team, INT_MAX - 3, INT_MAX), AddIndex(), edge);
    return wide + edge;
  }
};

HEDDLE_TEST(Nested, IndicesHaveTheCommonTypeOfTheBounds) {
  EXPECT_TRUE(all_answer<TypeParam>(SumFarIndices(), [](Place) { return (5L << 40) + 10 + 3L * INT_MAX - 6; }));
}

}  // namespace
}  // namespace heddle::test::nested_test
