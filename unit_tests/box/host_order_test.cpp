// A thread's choice between rows and blocks, on a made-up clock.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include <heddle/backends/host/drivers/box_order.hpp>
#include <heddle/core.hpp>

#ifndef __NVCC__

namespace heddle::test::host_order_test {
namespace {

namespace host = detail::host;

std::uint64_t now = 0;

/// Counts its visits. A row costs `row_ticks`, and the points in it `point_ticks` more for each 64 before them.
struct Visitor {
  template <class... Index>
  void operator()(Index... index) const {
    const std::int64_t at[] = {index...};
    constexpr int rank = sizeof...(Index);
    std::int64_t place = 0;
    for (int level = 0; level < rank; ++level) {
      const int r = reversed ? rank - 1 - level : level;
      place = place * extents[r] + at[r] + 2;
    }
    ++visits[place];
    along = place == previous + 1 ? along + 1 : 0;
    previous = place;
    now += along == 0 ? row_ticks : 10 + point_ticks * std::min<std::uint64_t>(along / 64, 9);
  }

  std::vector<int>& visits;
  const std::int64_t* extents;
  bool reversed;
  std::uint64_t row_ticks, point_ticks;
  mutable std::int64_t previous = -1;
  mutable std::uint64_t along = 0;
};

template <unsigned Levels, Iterate Outer, Iterate Inner>
void expect_each_point_once(std::vector<std::int64_t> least) {
  std::mt19937 random(Levels);
  if (Inner == Iterate::Left) std::ranges::reverse(least);
  for (int trial = 0; trial < 4; ++trial) {
    Array<std::int64_t, Levels> lower, upper, extents;
    for (unsigned r = 0; r < Levels; ++r) {
      extents[r] = least[r] + static_cast<std::int64_t>(random() % 3);
      lower[r] = -2;
      upper[r] = extents[r] - 2;
    }
    const MDRangePolicy<DefaultHostExecutionSpace, Rank<Levels, Outer, Inner>, IndexType<std::int64_t>> box(lower,
                                                                                                            upper);
    const bool likes_blocks = trial % 2 == 0;
    std::vector<int> visits;
    const Visitor visitor{visits, extents.data(), Inner == Iterate::Left, likes_blocks ? 10U : 1000U,
                          likes_blocks ? 200U : 0U};
    const detail::Call call{"a test", {}};
    host::Launch launch{call, nullptr, 0};
    const auto walker = host::make_walker<detail::TypeList<>>(box, visitor, launch);
    const host::Kernel kernel{host::run_piece<host::ForLoop, decltype(walker), Visitor>, &visitor, &walker};

    const std::uint64_t first = random() % 500, last = launch.size - random() % 500;
    ASSERT_TRUE(host::may_use_blocks(walker.shape, last - first));
    visits.assign(launch.size, 0);
    EXPECT_EQ(host::run_in_best_order(kernel, walker.shape, first, last, [] { return now; }), likes_blocks);
    std::vector<int> expected(launch.size);
    std::fill(&expected[first], expected.data() + last, 1);
    EXPECT_TRUE(visits == expected) << trial;
  }
}

TEST(BoxOrder, TheFasterIsChosenAndEachPointIsVisitedOnce) {
  expect_each_point_once<2, Iterate::Right, Iterate::Right>({300, 130});
  expect_each_point_once<2, Iterate::Left, Iterate::Right>({290, 191});
  expect_each_point_once<3, Iterate::Left, Iterate::Left>({50, 23, 128});
  expect_each_point_once<4, Iterate::Right, Iterate::Right>({3, 19, 20, 129});
}

#ifdef HEDDLE_ENABLE_OPENMP
TEST(BoxOrder, ATransposeIsRightInWhicheverIsChosen) {
  constexpr int rows = 600, columns = 130;
  const View<int**, HostSpace> from("from", columns, 1024), to("to", rows, columns);
  for (int e = 0; e < columns * 1024; ++e) from.data()[e] = e;
  for (int launch = 0; launch < 3; ++launch) {
    parallel_for(MDRangePolicy<OpenMP, Rank<2>>(OpenMP(2), {0, 0}, {rows, columns}),
                 [=](int i, int j) { to(i, j) += from(j, i); });
  }
  int wrong = 0;
  for (int e = 0; e < rows * columns; ++e) wrong += to.data()[e] != 3 * (e % columns * 1024 + e / columns) ? 1 : 0;
  EXPECT_EQ(wrong, 0);
}
#endif

}  // namespace
}  // namespace heddle::test::host_order_test

#endif
