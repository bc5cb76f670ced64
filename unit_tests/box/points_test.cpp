// Which points a box visits, and in which order.
#include <algorithm>
#include <cstdint>
#include <random>
#include <tuple>
#include <vector>

#include "box/boxes.hpp"

namespace heddle::test {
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

/// Random boxes with negative bounds and empty sides; tiles that are absent, partly zero, uneven or too large.
template <class Space, std::size_t N, Iterate Outer, Iterate Inner, class Kind = Static>
void check_random_boxes() {
  using Policy = MDRangePolicy<Space, Rank<N, Outer, Inner>, IndexType<int>, Schedule<Kind>>;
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

    const auto expected = by_plain_loops<N>(lower, upper, tiled && !tile_has_zeros ? tile : whole, Outer, Inner);
    const auto seen = visits(Policy(lower, upper, tile), expected.size());
    if (Space().concurrency() == 1 && !tile_has_zeros) {
      ASSERT_EQ(seen, expected);
    } else {
      ASSERT_EQ(sorted(seen), sorted(expected));
    }
  }
}

template <class Space, std::size_t N>
void check_all_orders() {
  check_random_boxes<Space, N, right, right>();
  check_random_boxes<Space, N, left, right, Dynamic>();
  check_random_boxes<Space, N, right, left, Dynamic>();
  check_random_boxes<Space, N, left, left>();
}

TYPED_TEST(BoxPoints, RandomBoxesOfRank2MatchPlainLoops) { check_all_orders<TypeParam, 2>(); }
TYPED_TEST(BoxPoints, RandomBoxesOfRank3MatchPlainLoops) { check_all_orders<TypeParam, 3>(); }
TYPED_TEST(BoxPoints, RandomBoxesOfRank4MatchPlainLoops) { check_all_orders<TypeParam, 4>(); }
TYPED_TEST(BoxPoints, RandomBoxesOfRank5MatchPlainLoops) { check_all_orders<TypeParam, 5>(); }
TYPED_TEST(BoxPoints, RandomBoxesOfRank6MatchPlainLoops) { check_all_orders<TypeParam, 6>(); }

TYPED_TEST(BoxPoints, AHugeTileIsTheWholeBox) {
  const MDRangePolicy<TypeParam, Rank<2>> policy({0, 0}, {2, 2}, {INT64_MAX, UINT64_MAX});
  EXPECT_EQ(sorted(visits(policy, 4)), (std::vector{code_of(0, 0), code_of(0, 1), code_of(1, 0), code_of(1, 1)}));
}

TYPED_TEST(BoxPoints, AnEmptySideEmptiesABoxHoweverLongTheOthers) {
  using Wide = MDRangePolicy<TypeParam, Rank<3>, std::int64_t>;
  constexpr std::int64_t far = 1LL << 60;
  EXPECT_TRUE(visits(Wide({0, 0, 5}, {far, far, 5}), 0).empty());
  EXPECT_TRUE(visits(Wide({5, 0, 0}, {5, far, far}, {2, 2, 2}), 0).empty());
}

}  // namespace
}  // namespace heddle::test
