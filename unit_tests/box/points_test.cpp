// Which points a box visits, and in which order.
#include <algorithm>
#include <cstdint>
#include <random>
#include <tuple>
#include <vector>

#include "box/boxes.hpp"

namespace heddle::test::points_test {
namespace {

HEDDLE_SPACE_SUITE(BoxPoints);

constexpr Iterate left = Iterate::Left, right = Iterate::Right;

/// The codes of a box's points, tile by tile.
template <std::size_t N>
std::vector<std::int64_t> by_plain_loops(const Corner<N>& lower, const Corner<N>& upper, const Corner<N>& tile,
                                         Iterate outer, Iterate inner) {
  Corner<N> tiles{};
  for (std::size_t r = 0; r < N; ++r) tiles[r] = (upper[r] - lower[r] + tile[r] - 1) / tile[r];
  std::vector<std::int64_t> codes;
  for_each_point<N>({}, tiles, outer, [&](const Corner<N>& which) {
    Corner<N> from{}, to{};
    for (std::size_t r = 0; r < N; ++r) {
      from[r] = lower[r] + which[r] * tile[r];
      to[r] = std::min(from[r] + tile[r], upper[r]);
    }
    for_each_point<N>(from, to, inner, [&](const Corner<N>& point) {
      codes.push_back(std::apply([](auto... indices) { return code_of(indices...); }, point));
    });
  });
  return codes;
}

std::vector<std::int64_t> sorted(std::vector<std::int64_t> codes) {
  std::sort(codes.begin(), codes.end());
  return codes;
}

template <std::size_t N>
using Launcher = std::vector<std::int64_t> (*)(const Corner<N>&, const Corner<N>&, const Corner<N>&, std::size_t);

/// Random boxes with negative bounds and empty sides; tiles that are absent, partly zero, uneven or too large.
template <std::size_t N>
void check_random_boxes(Launcher<N> launch, Iterate outer, Iterate inner, bool in_order) {
  constexpr int longest[] = {0, 0, 40, 12, 7, 5, 4};
  std::mt19937 random(N);
  const auto draw = [&](int least, int most) { return least + static_cast<int>(random() % (most - least + 1)); };

  for (int trial = 0; trial < 24; ++trial) {
    const bool tiled = trial % 3 != 0, tile_has_zeros = trial % 6 == 1;
    Corner<N> lower{}, upper{}, tile{}, whole{};
    for (std::size_t r = 0; r < N; ++r) {
      lower[r] = draw(-20, 20);
      upper[r] = lower[r] + draw(trial < 3 ? 0 : 1, longest[N]);
      tile[r] = tiled ? draw(tile_has_zeros ? 0 : 1, longest[N] / 2 + 2) : 0;
      whole[r] = longest[N];
    }
    SCOPED_TRACE(testing::PrintToString(std::vector{lower, upper, tile}));

    const auto expected = by_plain_loops<N>(lower, upper, tiled && !tile_has_zeros ? tile : whole, outer, inner);
    const auto seen = launch(lower, upper, tile, expected.size());
    if (in_order && !tile_has_zeros) {
      ASSERT_EQ(seen, expected);
    } else {
      ASSERT_EQ(sorted(seen), sorted(expected));
    }
  }
}

template <class Space, std::size_t N, Iterate Outer, Iterate Inner, class Kind = Static>
void check() {
  const Launcher<N> launch = [](const auto& lower, const auto& upper, const auto& tile, std::size_t expected) {
    return visits(MDRangePolicy<Space, Rank<N, Outer, Inner>, int, Schedule<Kind>>(lower, upper, tile), expected);
  };
  check_random_boxes<N>(launch, Outer, Inner, Space().concurrency() == 1);
}

HEDDLE_TEST(BoxPoints, RandomBoxesOfRank2MatchPlainLoops) {
  check<TypeParam, 2, right, right>();
  check<TypeParam, 2, left, right, Dynamic>();
  check<TypeParam, 2, right, left>();
  check<TypeParam, 2, left, left, Dynamic>();
}

HEDDLE_TEST(BoxPoints, RandomBoxesOfRanks3To6MatchPlainLoops) {
  check<TypeParam, 3, right, right, Dynamic>();
  check<TypeParam, 3, right, left>();
  check<TypeParam, 4, left, right>();
  check<TypeParam, 4, left, left, Dynamic>();
  check<TypeParam, 5, right, right>();
  check<TypeParam, 5, left, left>();
  check<TypeParam, 6, left, right, Dynamic>();
  check<TypeParam, 6, right, left>();
}

HEDDLE_TEST(BoxPoints, AHugeTileIsTheWholeBox) {
  const MDRangePolicy<TypeParam, Rank<2>> policy({0, 0}, {2, 2}, {INT64_MAX, UINT64_MAX});
  EXPECT_EQ(sorted(visits(policy, 4)), (std::vector{code_of(0, 0), code_of(0, 1), code_of(1, 0), code_of(1, 1)}));
}

HEDDLE_TEST(BoxPoints, AnEmptySideEmptiesABoxHoweverLongTheOthers) {
  using Wide = MDRangePolicy<TypeParam, Rank<3>, std::int64_t>;
  constexpr std::int64_t far = 1LL << 60;
  EXPECT_TRUE(visits(Wide({0, 0, 5}, {far, far, 5}), 0).empty());
  EXPECT_TRUE(visits(Wide({5, 0, 0}, {5, far, far}, {2, 2, 2}), 0).empty());
}

}  // namespace
}  // namespace heddle::test::points_test
