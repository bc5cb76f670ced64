// What bounds checks add to a SparseGrid.
#include <gtest/gtest.h>

#include <heddle/containers/sparse_grid.hpp>

#include "support/errors.hpp"

namespace sparse_test {
namespace {

using namespace heddle;
using namespace heddle::test;

using Plane = SparseGrid<int, 2, HostSpace, 4>;

TEST(SparseBoundsCheck, ACellOutsideTheGridIsAnError) {
  const Plane grid("rho", {10, 6}, 4);
  EXPECT_TRUE(fails_with([&] { grid(10, 0); }, {"\"rho\"", "index 10", "dimension 0", "extent is 10"}));
  EXPECT_TRUE(fails_with([&] { grid.activate(0, 6); }, {"\"rho\"", "index 6", "dimension 1", "extent is 6"}));
  EXPECT_TRUE(fails_with([&] { grid.deactivate(-1, 0); }, {"\"rho\"", "index -1"}));
  EXPECT_TRUE(fails_with([&] { grid.is_active(0, -1); }, {"\"rho\"", "index -1"}));
  EXPECT_EQ(grid.active_blocks(), 0);
}

TEST(SparseBoundsCheck, AShiftStaysInItsBlockAndInTheGrid) {
  const Plane grid("rho", {10, 6}, 4);
  const auto corner = grid.activate(9, 5);
  EXPECT_TRUE(fails_with([&] { corner.shifted(-2, 0); }, {"index 9", "by -2", "dimension 0", "leaves its block"}));
  EXPECT_TRUE(fails_with([&] { grid[corner.shifted(0, 1)] = 1; }, {"\"rho\"", "index 6"}));
}

TEST(SparseBoundsCheck, ACellServesOnlyTheFieldsOnItsBlocks) {
  const Plane grid("rho", {10, 6}, 4), sibling("sibling", grid, 3), stranger("stranger", {10, 6}, 4);
  const auto cell = grid.activate(0, 0);
  EXPECT_EQ(sibling[cell], 3);
  EXPECT_TRUE(fails_with([&] { stranger[cell] = 1; }, {"\"stranger\"", "does not share"}));
}

}  // namespace
}  // namespace sparse_test
