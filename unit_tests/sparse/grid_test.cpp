// Making, filling and emptying a SparseGrid.
#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "sparse/grids.hpp"
#include "support/errors.hpp"

namespace grid_test {
namespace {

using namespace heddle;
using namespace heddle::test;

HEDDLE_SPACE_SUITE(Sparse);

HEDDLE_TEST(Sparse, InactiveCellsAndNewBlocksReadAsTheBackground) {
  const Cube<TypeParam> grid("rho", {20, 30, 40}, 4, 2.5F);
  EXPECT_EQ(write(grid, {{19, 29, 39, 1}}), Floats{1});
  EXPECT_EQ(read(grid, {{19, 29, 39}, {16, 24, 32}, {0, 0, 0}}), (Floats{1, 2.5, 2.5}));
  EXPECT_EQ(grid.label(), "rho");
  for (const int no_dimension : {-1, 3}) EXPECT_EQ(grid.extent(no_dimension), 1);
  EXPECT_EQ((Ints{int(grid.extent(1)), int(grid.active_blocks()), int(grid.capacity())}), (Ints{30, 1, 4}));
}

HEDDLE_TEST(Sparse, AFullGridReportsFailureAndKeepsWhatItHolds) {
  const Cube<TypeParam> grid("rho", {64, 64, 64}, 2);
  EXPECT_EQ(write(grid, {{0, 0, 0, 1}, {8, 0, 0, 2}}), (Floats{1, 1}));
  EXPECT_FALSE(grid.failed_activation());
  EXPECT_EQ(write(grid, {{16, 0, 0, 3}, {9, 0, 0, 4}}), (Floats{0, 1}));
  EXPECT_TRUE(grid.failed_activation());
  EXPECT_EQ(read(grid, {{0, 0, 0}, {8, 0, 0}, {16, 0, 0}, {9, 0, 0}}), (Floats{1, 2, 0, 4}));

  grid.reserve(3);
  EXPECT_FALSE(grid.failed_activation());
  EXPECT_EQ(write(grid, {{16, 0, 0, 3}}), Floats{1});
  EXPECT_EQ(sum_of(grid), 10);
}

HEDDLE_TEST(Sparse, ADeactivatedBlockMakesRoomAndLeavesNoValueBehind) {
  const Cube<TypeParam> grid("rho", {8, 8, 8000}, 1);
  for (int k = 0; k < 400; k += 8) {
    ASSERT_EQ(write(grid, {{k % 7, 0, k, 1}}), Floats{1});
    ASSERT_EQ(sum_of(grid), 1);
    ASSERT_EQ(act(Action::deactivate, grid, {{7, 7, k + 7}, {0, 0, k}}), (Floats{1, 0}));
  }
  EXPECT_EQ(sum_of(grid), 0);
}

HEDDLE_TEST(Sparse, MemoryFollowsTheBlocksAndNotTheDomain) {
  constexpr std::int64_t edge = 8'000'000;
  const Cube<TypeParam> grid("space", {edge, edge, edge}, 100);
  write(grid, {{0, 0, 0, 1}, {edge - 1, edge - 1, edge - 1, 2}, {edge / 2, 5, edge - 9, 4}});
  EXPECT_EQ(sum_of(grid), 7);
  EXPECT_LT(grid.allocated_bytes(), 103 * 2048);
  grid.reserve(grid.active_blocks());
  EXPECT_LT(grid.allocated_bytes(), 5 * 2048);
  EXPECT_EQ(read(grid, {{edge - 1, edge - 1, edge - 1}, {edge - 1, edge - 1, 7}}), (Floats{2, 0}));
}

HEDDLE_TEST(Sparse, FieldsShareTheirBlocksAndOutliveEachOther) {
  Cube<TypeParam> first("first", {64, 64, 64}, 4);
  write(first, {{0, 0, 0, 1}});
  const Cube<TypeParam> second("second", first, 2);
  write(first, {{8, 0, 0, 1}});
  EXPECT_EQ(sum_of(second), 2 * 2 * 512);
  const std::size_t both = second.allocated_bytes();
  first = {};
  EXPECT_EQ(both - second.allocated_bytes(), 5 * 2048);
  write(second, {{16, 0, 0, 2}});
  EXPECT_EQ(sum_of(second), 3 * 2 * 512);
}

HEDDLE_TEST(Sparse, ManyThreadsActivateAndDeactivateAtOnce) {
  using Line = SparseGrid<int, 1, TypeParam, 8>;
  constexpr int blocks = 500, threads = 8 * blocks;
  const Line grid("line", {1'000'000}, 2 * blocks);
  for (int round = 0; round < 6; ++round) {
    // Each thread adds to a block of this round, and drops one of the round before.
    int dropped = 0, sum = 0;
    parallel_reduce(
        RangePolicy<TypeParam>(0, threads),
        HEDDLE_LAMBDA(int t, int& count) {
          const int at = (round + 1) * 100'000 + t % blocks * 40;
          atomic_inc(&grid[grid.activate(at)]);
          count += grid.deactivate(at - 100'000);
        },
        dropped);
    parallel_reduce(
        active_cells(grid), HEDDLE_LAMBDA(typename Line::cell_type c, int& s) { s += grid[c] * grid[c]; }, sum);
    EXPECT_EQ((Ints{dropped, sum}), (Ints{round == 0 ? 0 : blocks, 8 * 8 * blocks}));
  }
}

HEDDLE_TEST(Sparse, EmptyGridsWork) {
  const Cube<TypeParam> flat("flat", {5, 0, 5}, 10), roomless("roomless", {5, 5, 5}, 0);
  EXPECT_EQ(flat.capacity(), 0);
  EXPECT_EQ(sum_of(flat), 0);
  EXPECT_EQ(write(roomless, {{1, 1, 1, 1}}), Floats{0});
  EXPECT_EQ(Cube<TypeParam>().active_blocks(), 0);
}

HEDDLE_TEST(Sparse, ACellOutsideTheGridTouchesNothing) {
  if (detail::bounds_checked) GTEST_SKIP() << "it is an error in this build";
  const Cube<TypeParam> grid("rho", {12, 12, 12}, 8, 3);
  write(grid, {{11, 11, 11, 3}, {8, 0, 0, 5}});
  EXPECT_EQ(write(grid, {{12, 11, 11, 9}, {-1, 0, 0, 9}, {0, 16, 0, 9}}), (Floats{0, 0, 0}));
  EXPECT_EQ(read(grid, {{0, 16, 0}, {0, 0, -8}}), (Floats{3, 3}));
  EXPECT_EQ(act(Action::deactivate, grid, {{12, 12, 12}}), Floats{0});
  EXPECT_EQ(grid.active_blocks(), 2);
}

HEDDLE_TEST(Sparse, BadSizesAreErrors) {
  using Grid = Cube<TypeParam>;
  constexpr std::int64_t huge = std::int64_t{1} << 40;
  EXPECT_TRUE(fails_with([] { Grid("rho", {8, -3, 8}, 1); }, {"\"rho\"", "-3", "dimension 1"}));
  EXPECT_TRUE(fails_with([] { Grid("rho", {8, 8, 8}, -2); }, {"\"rho\"", "capacity of -2"}));
  EXPECT_TRUE(fails_with([&] { Grid("rho", {huge, huge, 8}, 1); }, {"\"rho\"", "1099511627776 x ", "2^63 blocks"}));
  EXPECT_TRUE(fails_with([&] { Grid("rho", {huge, 8, 8}, huge); }, {"\"rho\"", "1099511627776 blocks", "2^30"}));
  EXPECT_TRUE(fails_with([] { Grid("rho", Grid()); }, {"\"rho\"", "not allocated"}));
  EXPECT_TRUE(fails_with([] { active_cells(Grid()); }, {"active_cells", "not allocated"}));
}

HEDDLE_TEST(Sparse, AReserveThatFailsLosesNothing) {
  const Cube<TypeParam> grid("rho", {1 << 20, 1 << 20, 8}, 2);
  write(grid, {{0, 0, 0, 1}, {8, 0, 0, 2}});
  EXPECT_TRUE(fails_with([&] { grid.reserve(1); }, {"reserve", "\"rho\"", "1 blocks", "2 that are active"}));
  EXPECT_TRUE(fails_with([&] { grid.reserve(1 << 30 | 1); }, {"\"rho\"", "2^30"}));
  EXPECT_EQ(sum_of(grid), 3);
  EXPECT_EQ(grid.capacity(), 2);
}

TEST(SparseOnHost, TheHostUsesAGridInItsOwnMemoryDirectly) {
  const SparseGrid<double, 2, HostSpace> grid("rho", {100, 100}, 1, -1);
  const auto cell = grid.activate(40, 70U);
  grid[cell] = 4;
  grid[cell.shifted(1, -2)] = 5;
  EXPECT_EQ((std::vector{grid(40, 70), grid(41, 68), grid(grid.find(0, 0))}), (std::vector<double>{4, 5, -1}));
  EXPECT_TRUE(fails_with([&] { grid[grid.activate(0, 0)] = 1; }, {"\"rho\"", "inactive", "full"}));
  EXPECT_EQ(grid(0, 0), -1);
}

HEDDLE_TEST(Sparse, TheHostCannotReachTheCellsOnADevice) {
  if (!is_gpu<TypeParam>) GTEST_SKIP() << "not a device";
  const Cube<TypeParam> grid("rho", {8, 8, 8}, 1);
  EXPECT_TRUE(fails_with([&] { grid.activate(0, 0, 0); }, {"\"rho\"", "host cannot touch"}));
}

}  // namespace
}  // namespace grid_test
