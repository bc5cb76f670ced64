// Collectives in blocks of every shape: part of a warp, several warps, and with vector lanes.
#include <gtest/gtest.h>

#include <utility>

#include <heddle/core.hpp>

#include "gpu/device.hpp"
#include "support/views.hpp"

namespace heddle::test::teams_test {
namespace {

HEDDLE_DEVICE_SUITE(GpuTeams);

using Member = TeamPolicy<>::member_type;
constexpr std::pair<int, int> shapes[] = {{1, 1}, {1, 32}, {3, 4}, {5, 16}, {32, 1}, {33, 1}, {50, 2}, {7, 32}};

template <class T>
HEDDLE_FUNCTION T total_below(int n) {
  T total;
  for (int i = 0; i < n; ++i) total += T::of(i);
  return total;
}

/// Counts, over all threads and lanes, the results that differ from a plain loop's.
template <class T>
struct ScanAtEachLevel {
  HEDDLE_FUNCTION void operator()(const Member& team) const {
    check(TeamThreadRange(team, n));
    check(ThreadVectorRange(team, n));
    check(TeamVectorRange(team, n));
  }
  template <class Range>
  HEDDLE_FUNCTION void check(const Range& range) const {
    T total;
    parallel_scan(
        range,
        [&](int i, T& sum, bool final) {
          if (final && !(sum == total_below<T>(i))) atomic_inc(&wrong());
          sum += T::of(i);
        },
        total);
    if (!(total == total_below<T>(n))) atomic_inc(&wrong());
  }
  int n;
  View<int> wrong{"wrong"};
};

HEDDLE_TEST(GpuTeams, NestedScansKeepTheOrder) {
  for (const auto& [threads, lanes] : shapes) {
    const ScanAtEachLevel<Affine> small{75};
    const ScanAtEachLevel<Wide> large{9};
    parallel_for(TeamPolicy<>(2, threads, lanes), small);
    parallel_for(TeamPolicy<>(2, threads, lanes), large);
    EXPECT_EQ(on_host(small.wrong)() + on_host(large.wrong)(), 0) << threads << " x " << lanes;
  }
}

struct Collectives {
  HEDDLE_FUNCTION void operator()(const Member& team) const {
    const int rank = team.team_rank(), size = team.team_size();
    const auto expect = [&](bool right) {
      if (!right) atomic_inc(&wrong());
    };
    Wide sum;
    parallel_reduce(
        TeamThreadRange(team, 40),
        [&](int i, Wide& outer) {
          int inner = -1;
          parallel_reduce(
              ThreadVectorRange(team, i), [](int /*j*/, int& count) { ++count; }, inner);
          outer += Wide::of(inner);
        },
        sum);
    expect(sum == Wide::of(780));

    int count = -1;
    parallel_reduce(
        TeamVectorMDRange<Rank<2>, Member>(team, 7, 9), [](int i, int j, int& own) { own += i * j; }, count);
    expect(count == 21 * 36);

    Wide told = Wide::of(rank);
    team.team_broadcast(told, size - 1);
    expect(told == Wide::of(size - 1));
    expect(team.team_scan(Affine::of(rank)) == total_below<Affine>(rank));

    int ticket = -1;
    single(
        PerThread(team), [&](int& own) { own = atomic_fetch_inc(&tickets()); }, ticket);
    team.team_reduce(Sum<int>(ticket));
    expect(ticket == size * (size - 1) / 2);
  }
  View<int> wrong{"wrong"}, tickets{"tickets"};
};

HEDDLE_TEST(GpuTeams, EveryThreadAndLaneGetsTheResult) {
  for (const auto& [threads, lanes] : shapes) {
    const Collectives functor;
    parallel_for(TeamPolicy<>(1, threads, lanes), functor);
    EXPECT_EQ(on_host(functor.wrong)(), 0) << threads << " x " << lanes;
  }
}

/// Its size is no multiple of a word or of a piece, and its join shows any change of order.
struct Digits {
  HEDDLE_FUNCTION static Digits of(int i) {
    Digits value;
    for (int k = 0; k < 17; ++k) value.scale[k] = static_cast<unsigned char>(2 * (i + k) + 3);
    for (int k = 0; k < 17; ++k) value.shift[k] = static_cast<unsigned char>(i * i + k);
    value.count = 1;
    return value;
  }
  HEDDLE_FUNCTION Digits& operator+=(const Digits& later) {
    if (count == 0) return *this = later;
    for (int k = 0; k < 17 && later.count != 0; ++k) {
      scale[k] *= later.scale[k];
      shift[k] = shift[k] * later.scale[k] + later.shift[k];
    }
    count |= later.count;
    return *this;
  }
  bool operator==(const Digits&) const = default;

  unsigned char scale[17] = {}, shift[17] = {}, count = 0;
};

struct JoinInOrder {
  using reducer = JoinInOrder;
  using value_type = Digits;
  HEDDLE_FUNCTION void join(Digits& into, const Digits& later) const { into += later; }
};

HEDDLE_TEST(GpuTeams, ALargeValueIsJoinedInTheOrderOfRanks) {
  for (const auto& [threads, lanes] : shapes) {
    const View<int> wrong("wrong");
    parallel_for(
        TeamPolicy<>(2, threads, lanes), HEDDLE_LAMBDA(const Member& team) {
          Digits value = Digits::of(team.team_rank());
          team.team_reduce(JoinInOrder(), value);
          if (!(value == total_below<Digits>(team.team_size()))) atomic_inc(&wrong());
        });
    EXPECT_EQ(on_host(wrong)(), 0) << threads << " x " << lanes;
  }
}

HEDDLE_TEST(GpuTeams, AThreadAddsToAReductionOnceWhateverItsLanes) {
  for (const auto& [threads, lanes] : shapes) {
    int count = 0;
    parallel_reduce(
        TeamPolicy<>(45, threads, lanes), HEDDLE_LAMBDA(const Member&, int& own) { ++own; }, count);
    EXPECT_EQ(count, 45 * threads) << lanes;
  }
}

struct RankSize {
  HEDDLE_FUNCTION void operator()(const Member& team, int& size) const { size = team.team_size(); }
};

HEDDLE_TEST(GpuTeams, AutoFillsWarpsAndShrinksToFitScratch) {
  const auto launched = [](const TeamPolicy<>& policy) {
    int size = 0;
    parallel_reduce(policy, RankSize(), Max<int>(size));
    EXPECT_EQ(size, policy.team_size_recommended(RankSize(), Max<int>(size), ParallelReduceTag()));
    EXPECT_LE(size, policy.team_size_max(RankSize(), ParallelReduceTag()));
    return size;
  };
  EXPECT_EQ(launched(TeamPolicy<>(3, AUTO)), 128);
  EXPECT_EQ(launched(TeamPolicy<>(3, AUTO, 16)), 8);
  const int hungry = launched(TeamPolicy<>(3, AUTO).set_scratch_size(0, PerThread(10000)));
  EXPECT_TRUE(hungry >= 4 && hungry <= 16) << hungry;
}

}  // namespace
}  // namespace heddle::test::teams_test
