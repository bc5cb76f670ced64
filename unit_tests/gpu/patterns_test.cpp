// The engine's kernels, at the sizes where their warps, blocks, tiles and grids end.
#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <vector>

#include <heddle/core.hpp>

#include "gpu/device.hpp"
#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test::patterns_test {
namespace {

HEDDLE_DEVICE_SUITE(GpuPatterns);

constexpr int edges[] = {0, 1, 31, 32, 33, 255, 256, 257, 1023, 1025, 3840, 3841, 20011};

template <class T>
struct Prefixes {
  HEDDLE_FUNCTION void operator()(int i, T& sum, bool final) const {
    sum += T::of(i);
    if (final) out(i) = sum;
  }
  View<T*> out;
};

template <class T, class... Traits>
void expect_prefixes(int n) {
  const Prefixes<T> functor{View<T*>("prefixes", n)};
  T total = T::of(9), expected;
  parallel_scan(RangePolicy<Traits...>(0, n), functor, total);
  const auto found = on_host(functor.out);
  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += (expected += T::of(i)) == found(i) ? 0 : 1;
  EXPECT_EQ(wrong, 0) << n;
  EXPECT_TRUE(total == expected) << n;
}

HEDDLE_TEST(GpuPatterns, AScanKeepsTheOrderAtEverySize) {
  for (const int n : edges) expect_prefixes<Affine>(n);
}

HEDDLE_TEST(GpuPatterns, AScanLooksBackThroughThreeLevels) {
  // Blocks of one warp make tiles of 480 at most.
  for (const int tiles : {32, 33, 1024, 1060}) expect_prefixes<Affine, LaunchBounds<32>>(480 * tiles);
}

HEDDLE_TEST(GpuPatterns, AScanOfWordsIsRightAcrossWholeTilesFromAnyStart) {
  constexpr int tile = 32 * 31;
  SeededRandom draw(7);
  for (const int n : {tile * 140 - 1, tile * 140, tile * 140 + 1}) {
    const int first = static_cast<int>(draw(0, 2000)) - 1000;
    const View<int*> before("before", n);
    int total = 0, expected = 0, wrong = 0;
    parallel_scan(
        RangePolicy<LaunchBounds<32>, int>(first, first + n),
        HEDDLE_LAMBDA(int i, int& sum, bool final) {
          if (final) before(i - first) = sum;
          sum += i % 7;
        },
        total);
    const auto found = on_host(before);
    for (int i = 0; i < n; expected += (first + i++) % 7) wrong += found(i) == expected ? 0 : 1;
    EXPECT_EQ(wrong, 0) << n;
    EXPECT_EQ(total, expected) << n;
  }
}

HEDDLE_TEST(GpuPatterns, AScanRunsInBlocksOfAnySize) {
  expect_prefixes<Affine, LaunchBounds<5>>(1000);
  expect_prefixes<Affine, LaunchBounds<100, 2>>(9000);
}

HEDDLE_TEST(GpuPatterns, LargeValuesAreScannedAndReduced) {
  for (const int n : {1, 33, 3000}) {
    expect_prefixes<Wide>(n);
    Wide sum;
    parallel_reduce(
        n, HEDDLE_LAMBDA(int i, Wide& own) { own += Wide::of(i); }, sum);
    EXPECT_TRUE(sum == Wide::of(n * (n - 1) / 2)) << n;
  }
}

HEDDLE_TEST(GpuPatterns, ASumIsRightAtEverySize) {
  for (const std::int64_t n : edges) {
    std::int64_t sum = -1, bounded = -1;
    const auto add = HEDDLE_LAMBDA(int i, std::int64_t& own) { own += i; };
    parallel_reduce(n, add, sum);
    parallel_reduce(RangePolicy<LaunchBounds<7>>(0, n), add, bounded);
    EXPECT_EQ(sum, n * (n - 1) / 2);
    EXPECT_EQ(bounded, sum);
  }
}

HEDDLE_TEST(GpuPatterns, SumsAndScansGiveTheSameBitsEachTime) {
  constexpr int n = 150001;
  const View<float*> prefixes("prefixes", n);
  std::vector<float> first;
  for (int run = 0; run < 3; ++run) {
    float sum = 0;
    parallel_reduce(
        n, HEDDLE_LAMBDA(int i, float& own) { own += 1.0F / static_cast<float>(i + 1); }, sum);
    parallel_scan(
        n, HEDDLE_LAMBDA(int i, float& own, bool final) {
          own += 1.0F / static_cast<float>(i + 1);
          if (final) prefixes(i) = own;
        });
    std::vector<float> now = elements_of(prefixes);
    now.push_back(sum);
    if (run == 0) first = now;
    EXPECT_TRUE(now == first);
    EXPECT_NEAR(sum, 12.49561, 1e-4);
  }
}

struct Histogram {
  using value_type = int[];
  int value_count;
  HEDDLE_FUNCTION void operator()(int i, int* counts) const { ++counts[i % value_count]; }
  HEDDLE_FUNCTION void operator()(const TeamPolicy<>::member_type& team, int* counts) const {
    ++counts[team.league_rank() % value_count];
  }
};

HEDDLE_TEST(GpuPatterns, ArraysFitInSharedMemoryOrElseInScratch) {
  for (const int width : {1, 6, 200, 5000}) {
    std::vector<int> counts(width, -1);
    parallel_reduce(3 * width, Histogram{width}, counts.data());
    EXPECT_EQ(counts, Ints(width, 3));

    const View<int*> on_device("counts", width);
    parallel_reduce(TeamPolicy<>(width, 3, 2), Histogram{width}, on_device);
    EXPECT_EQ(elements_of(on_device), Ints(width, 3));
  }
}

HEDDLE_TEST(GpuPatterns, AGridCoversMoreIterationsThanItHasBlocks) {
  constexpr int n = 70001;  // Past Check's limit, with blocks of one thread.
  const View<int*> visits("visits", n);
  parallel_for(
      RangePolicy<LaunchBounds<1>>(0, n), HEDDLE_LAMBDA(int i) { ++visits(i); });
  parallel_for(
      TeamPolicy<>(n, 2).set_scratch_size(0, PerTeam(4)), HEDDLE_LAMBDA(const TeamPolicy<>::member_type& team) {
        int* const shared = static_cast<int*>(team.team_shmem().get_shmem(4));
        if (team.team_rank() == 0) *shared = team.league_rank();
        team.team_barrier();
        if (team.team_rank() == 1) ++visits(*shared);
      });
  parallel_for(
      MDRangePolicy<LaunchBounds<1>, Rank<2>>({0, 0}, {1, n}), HEDDLE_LAMBDA(int i, int j) { ++visits(i + j); });
  EXPECT_EQ(elements_of(visits), Ints(n, 3));
}

HEDDLE_TEST(GpuPatterns, IndicesPassTwoToThe31And32) {
  for (const std::int64_t middle : {std::int64_t{1} << 31, std::int64_t{1} << 32}) {
    std::int64_t sum = 0, box = 0;
    parallel_reduce(
        RangePolicy<std::int64_t>(middle - 500, middle + 501),
        HEDDLE_LAMBDA(std::int64_t i, std::int64_t & own) { own += i; }, sum);
    parallel_reduce(
        MDRangePolicy<Rank<2>, std::int64_t>({middle - 500, 0}, {middle + 501, 2}),
        HEDDLE_LAMBDA(std::int64_t i, std::int64_t j, std::int64_t & own) { own += i * j; }, box);
    EXPECT_EQ(sum, 1001 * middle);
    EXPECT_EQ(box, sum);
  }
}

TEST(GpuRadix, MultiplyingDividesExactly) {
  SeededRandom draw(5);
  for (int trial = 0; trial < 20000; ++trial) {
    const auto base = static_cast<std::uint32_t>(draw(1, std::size_t{1} << draw(0, 31)));
    const auto multiple = static_cast<std::uint32_t>(draw(0, 0x7FFFFFFF)) / base * base;
    for (const std::uint32_t number : {multiple, multiple - (multiple > 0 ? 1 : 0), 0x7FFFFFFFU}) {
      std::uint32_t rest = number;
      ASSERT_EQ(detail::gpu::Radix(base).take(rest), number % base);
      ASSERT_EQ(rest, number / base);
    }
  }
}

template <class T>
using ReadOnly = View<const T*, MemoryTraits<RandomAccess>>;

HEDDLE_TEST(GpuPatterns, RandomAccessGivesTheElementsThemselvesInAnyMemory) {
  const View<int*> table("table", 64), wrong("wrong", 64);
  const ReadOnly<int> read_only = table;
  const auto policy = TeamPolicy<>(1, 64).set_scratch_size(0, PerTeam(64 * sizeof(int)));
  for (const int round : {1, 2}) {
    parallel_for(
        64, HEDDLE_LAMBDA(int i) { table(i) = round * i; });
    parallel_for(
        policy, HEDDLE_LAMBDA(const TeamPolicy<>::member_type& team) {
          const int i = team.team_rank();
          int* const shared = static_cast<int*>(team.team_shmem().get_shmem(64 * sizeof(int)));
          const int own[] = {i, -i};
          shared[i] = read_only(i);
          team.team_barrier();
          wrong(i) += &read_only(i) != table.data() + i || ReadOnly<int>(shared, 64)(63 - i) != round * (63 - i) ||
                      ReadOnly<int>(+own, 2)(i % 2) != (i % 2 == 0 ? i : -i);
        });
  }
  EXPECT_EQ(elements_of(wrong), Ints(64, 0));
}

struct LargeFunctor {
  HEDDLE_FUNCTION void operator()(int i, long& sum) const { sum += table[i]; }
  int table[10000];
};

HEDDLE_TEST(GpuPatterns, AFunctorTooLargeForParametersGoesThroughMemory) {
  LargeFunctor functor{};
  const View<long*> sums("sums", 2);
  for (const int round : {0, 1}) {
    for (int& entry : functor.table) entry = round + 1;
    parallel_reduce(10000, functor, subview(sums, round));
  }
  EXPECT_EQ(elements_of(sums), (std::vector<long>{10000, 20000}));
}

struct BlockSize {
  template <class... Index>
  HEDDLE_FUNCTION void operator()(Index... /*index*/) const {
    atomic_max(&largest(), detail::gpu::flat_size());
  }
  View<unsigned> largest{"largest"};
};

HEDDLE_TEST(GpuPatterns, NoBlockExceedsTheLaunchBounds) {
  const BlockSize functor;
  using Bounds = LaunchBounds<96, 2>;
  parallel_for(RangePolicy<Bounds>(0, 100000), functor);
  parallel_for(MDRangePolicy<Bounds, Rank<2>>({0, 0}, {300, 300}), functor);
  parallel_for(MDRangePolicy<Bounds, Rank<2>>({0, 0}, {300, 300}, {4}), functor);
  parallel_for(TeamPolicy<Bounds>(10, AUTO, 4), functor);
  EXPECT_EQ(on_host(functor.largest)(), 96);
  EXPECT_EQ(TeamPolicy<Bounds>(10, AUTO, 4).team_size_max(functor, ParallelForTag()), 24);
}

HEDDLE_TEST(GpuPatterns, ABlockAboveALimitIsRefused) {
  const BlockSize functor;
  using Bounds = LaunchBounds<256>;
  const MDRangePolicy<Bounds, Rank<2>> tiled({0, 0}, {64, 64}, {32, 32});
  EXPECT_TRUE(fails_with([&] { parallel_for("tiles", tiled, functor); }, {"\"tiles\"", "1024", "LaunchBounds", "256"}));
  EXPECT_TRUE(fails_with([&] { parallel_for("teams", TeamPolicy<Bounds>(1, 65, 4), functor); },
                         {"\"teams\"", "260", "LaunchBounds", "256"}));
  EXPECT_TRUE(
      fails_with([&] { parallel_for("lanes", TeamPolicy<>(1, 64, 32), functor); }, {"\"lanes\"", "2048", "1024"}));
  const auto greedy = TeamPolicy<>(1, 1).set_scratch_size(0, PerTeam(1 << 20));
  EXPECT_TRUE(fails_with([&] { parallel_for("greedy", greedy, functor); }, {"\"greedy\"", "shared memory", "level 1"}));
}

}  // namespace
}  // namespace heddle::test::patterns_test
