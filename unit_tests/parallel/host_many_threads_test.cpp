// Results on 256 threads, however few cores there are, are those of one thread.
#include <gtest/gtest.h>

#include <cstddef>
#include <set>
#include <vector>

#include <heddle/containers/unordered_map.hpp>
#include <heddle/core.hpp>

#if defined(HEDDLE_ENABLE_OPENMP) && !defined(__NVCC__)

namespace heddle::test::host_many_threads_test {
namespace {

constexpr int threads = 256;
using Floats = std::vector<float>;
using Range = RangePolicy<OpenMP>;
using Teams = TeamPolicy<OpenMP>;

float term(int i) { return 1.0F / static_cast<float>(i + 1); }

template <class Compute>
void expect_as_on_one_thread(const Compute& compute) {
  EXPECT_TRUE(compute(OpenMP(threads)) == compute(OpenMP(1)));
}

struct Bins {
  using value_type = float[];
  int value_count = 50;
  void operator()(int i, float* bins) const { bins[i % value_count] += term(i); }
  void operator()(const Teams::member_type& team, float* bins) const {
    (*this)(team.league_rank() + team.team_rank(), bins);
  }
};

TEST(ManyThreads, EachTakesPartAndEachIndexIsVisitedOnce) {
  constexpr int count = 200003;
  std::vector<int> visits(count), ids(count);
  parallel_for(Range(OpenMP(threads), 0, count), [&](int i) {
    ++visits[i];
    ids[i] = OpenMP::impl_hardware_thread_id();
  });
  EXPECT_TRUE(visits == std::vector<int>(count, 1));
  EXPECT_EQ(std::set<int>(ids.begin(), ids.end()).size(), std::size_t{threads});
}

TEST(ManyThreads, ReduceAsOneDoes) {
  for (const int count : {100, 1000003}) {
    expect_as_on_one_thread([count](const OpenMP& space) {
      Floats out(52);
      const auto add = [](int i, float& sum) { sum += term(i); };
      parallel_reduce(Range(space, 0, count), Bins(), out.data());
      parallel_reduce(Range(space, 0, count), add, out[50]);
      parallel_reduce(RangePolicy<OpenMP, Schedule<Dynamic>>(space, 0, count), add, out[51]);
      return out;
    });
    long total = 0;
    parallel_reduce(
        Range(OpenMP(threads), 0, count), [](int i, long& sum) { sum += i; }, total);
    EXPECT_EQ(total, long{count} * (count - 1) / 2);
  }
}

TEST(ManyThreads, ScanAsOneDoes) {
  for (const int count : {100, 1000003}) {
    expect_as_on_one_thread([count](const OpenMP& space) {
      Floats out(static_cast<std::size_t>(count) + 1);
      const auto add = [&](int i, float& sum, bool final) {
        sum += term(i);
        if (final) out[i] = sum;
      };
      parallel_scan(Range(space, 0, count), add, out.back());
      return out;
    });
  }
}

TEST(ManyThreads, ReduceABoxInTiles) {
  expect_as_on_one_thread([](const OpenMP& space) {
    float total = 0;
    const MDRangePolicy<OpenMP, Rank<2>> box(space, {0, 0}, {301, 203}, {4, 5});
    parallel_reduce(
        box, [](int i, int j, float& sum) { sum += term(i * 203 + j); }, total);
    return total;
  });
}

TEST(ManyThreads, RunTeamsOfAnySize) {
  for (const int size : {1, 3, threads}) {
    expect_as_on_one_thread([size](const OpenMP& space) {
      const Teams teams(space, 1000 / size, size);
      Floats out(50 + 1000);
      parallel_reduce(teams, Bins(), out.data());
      parallel_for(teams, [&](const Teams::member_type& team) {
        float total = 0;
        parallel_reduce(
            TeamThreadRange(team, 500), [&](int j, float& sum) { sum += term(team.league_rank() + j); }, total);
        single(PerTeam(team), [&] { out[50 + team.league_rank()] = total; });
      });
      return out;
    });
  }
}

TEST(ManyThreads, InsertTheSameKeys) {
  UnorderedMap<int, void, OpenMP> set(1000);
  parallel_for(Range(OpenMP(threads), 0, 200000), [&](int i) { set.insert(i % 777); });
  EXPECT_EQ(set.size(), 777U);
}

}  // namespace
}  // namespace heddle::test::host_many_threads_test

#endif
