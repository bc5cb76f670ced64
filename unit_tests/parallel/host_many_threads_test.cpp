// Results on 256 threads, however few cores there are, are those of one thread.
#include <gtest/gtest.h>

#include <algorithm>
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

/// It is added to like a number, and is as large as Count of them.
template <int Count>
struct Sums {
  Sums& operator+=(const Sums& other) {
    for (int k = 0; k < Count; ++k) at[k] += other.at[k];
    return *this;
  }
  void operator+=(int i) { at[i % Count] += term(i); }
  float at[Count] = {};
};

/// Notes which thread takes each iteration. The token makes every launch fork, in equal runs.
template <class T>
struct Noting {
  void operator()(int i, T& sum) const {
    ids[i] = OpenMP::impl_hardware_thread_id();
    sum += i % 7;
  }
  void operator()(int i, int j, T& sum) const { (*this)(3 * i + j, sum); }
  void operator()(const Teams::member_type& team, T& sum) const { (*this)(team.league_rank(), sum); }
  int* ids;
  Experimental::UniqueToken<OpenMP> token = {};
};

/// Expects all of 128 threads to take part, and none to get much more than its share, in `units` of iterations.
template <class T, class Policy>
void expect_none_idle(const Policy& policy, int count, int unit = 1) {
  std::vector<int> ids(static_cast<std::size_t>(count)), taken(128);
  T total = {};
  parallel_reduce(policy, Noting<T>{ids.data()}, total);
  for (const int id : ids) ++taken[id];
  EXPECT_EQ(128 - std::ranges::count(taken, 0), std::min(count / unit, 128))
      << count << " of " << sizeof(T) << " bytes";
  EXPECT_LE(std::ranges::max(taken), 2 * unit * ((count / unit + 127) / 128)) << count;
}

TEST(ManyThreads, NoneIsIdleInAReductionOfNumbersOrSmallStructs) {
  const OpenMP space(128);
  for (const int count : {100, 128, 129, 257, 1000, 2047, 2048, 4097, 32000, 200003}) {
    expect_none_idle<double>(Range(space, 0, count), count);
    expect_none_idle<long>(Range(space, 0, count), count);
    expect_none_idle<Sums<4>>(Range(space, 0, count), count);
    expect_none_idle<Sums<16>>(Range(space, 0, count), count);
  }
  for (const int count : {128, 200, 5000}) {
    expect_none_idle<double>(Teams(space, count, 1), count);
    expect_none_idle<Sums<16>>(Teams(space, count, 1), count);
    expect_none_idle<double>(MDRangePolicy<OpenMP, Rank<2>>(space, {0, 0}, {count, 3}), 3 * count, 3);
  }
}

TEST(ManyThreads, ShareTheLeavesOfAShortReductionAndKeepItsBits) {
  for (const int count : {17, 130, 255, 500, 2047, 2048, 5000}) {
    const auto compute = [count](const OpenMP& space) {
      Floats out(3);
      const auto add = [](int i, float& sum, float& least, float& products) {
        sum += term(i + 40), least = fmin(least, term(i + 40)), products += term(i + 40) * term(i + 41);
      };
      parallel_reduce(Range(space, -30, count - 30), add, out[0], Min<float>(out[1]), out[2]);
      Sums<16> sums;
      parallel_reduce(
          Range(space, 0, count), [](int i, Sums<16>& more) { more += i; }, sums);
      out.insert(out.end(), sums.at, sums.at + 16);
      return out;
    };
    const Floats alone = compute(OpenMP(1));
    EXPECT_EQ(alone[1], term(count + 9));
    for (const int some : {5, 48, threads}) EXPECT_EQ(compute(OpenMP(some)), alone) << count << " on " << some;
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
