// Lambdas and functors that are marked for the device alone, on every pattern and policy.
#include <gtest/gtest.h>

#include <heddle/algorithms/sort.hpp>
#include <heddle/algorithms/standard.hpp>
#include <heddle/containers/sparse_grid.hpp>
#include <heddle/core.hpp>

#include "gpu/device.hpp"
#include "support/views.hpp"

namespace heddle::test::device_lambda_test {
namespace {

HEDDLE_DEVICE_SUITE(DeviceLambda);

using Team = TeamPolicy<>::member_type;
struct Tag {};

HEDDLE_TEST(DeviceLambda, Ranges) {
  const View<int*> values("values", 4), before("before", 4);
  parallel_for(4, [=] __device__(int i) { values(i) = __popc(i); });
  parallel_for(RangePolicy<Tag>(0, 4), [=] __device__(Tag, int i) -> void { ++values(i); });
  int sum = 0, most = 0, total = 0;
  parallel_reduce(
      4, [=] __device__(int i, int& own, int& largest) { own += values(i), largest = max(largest, values(i)); }, sum,
      Max<int>(most));
  parallel_scan(
      4,
      [=] __device__(int i, int& own, bool final) {
        if (final) before(i) = own;
        own += values(i);
      },
      total);
  EXPECT_EQ((Ints{sum, most, total}), (Ints{8, 3, 8}));
  EXPECT_EQ(elements_of(before), (Ints{0, 1, 3, 5}));
}

HEDDLE_TEST(DeviceLambda, Boxes) {
  const View<int**> values("values", 2, 3);
  const MDRangePolicy<Rank<2>> box({0, 0}, {2, 3});
  parallel_for(box, [=] __device__(int i, int j) { values(i, j) = 10 * i + j; });
  int sum = 0;
  parallel_reduce(
      box, [=] __device__(int i, int j, int& own) { own += values(i, j); }, sum);
  EXPECT_EQ(sum, 36);
}

HEDDLE_TEST(DeviceLambda, Teams) {
  const View<int*> sums("sums", 3);
  const auto add_up = [=] __device__(const Team& team) {
    int sum = 0;
    parallel_reduce(
        TeamThreadRange(team, 100), [&](int i, int& own) { own += i * team.league_rank(); }, sum);
    single(PerTeam(team), [&] { sums(team.league_rank()) = sum; });
  };
  parallel_for(TeamPolicy<>(3, TeamPolicy<>(3, AUTO).team_size_max(add_up, ParallelForTag())), add_up);
  EXPECT_EQ(elements_of(sums), (Ints{0, 4950, 9900}));

  const auto count = [] __device__(const Team&, int& own) { ++own; };
  const int size = TeamPolicy<>(3, AUTO).team_size_recommended(count, ParallelReduceTag());
  int members = 0;
  parallel_reduce(TeamPolicy<>(3, size), count, members);
  EXPECT_EQ(members, 3 * size);
}

HEDDLE_TEST(DeviceLambda, SparseGrids) {
  using Grid = SparseGrid<int, 1>;
  const Grid grid("grid", {4096}, 4);
  parallel_for(1, [=] __device__(int) { grid.activate(7); });
  parallel_for(active_cells(grid), [=] __device__(Grid::cell_type cell) { grid[cell] = cell.index[0] == 7 ? 5 : 0; });
  int sum = 0;
  parallel_reduce(
      active_cells(grid), [=] __device__(Grid::cell_type cell, int& own) { own += grid[cell]; }, sum);
  EXPECT_EQ(sum, 5);
}

HEDDLE_TEST(DeviceLambda, Algorithms) {
  const auto values = numbered(View<int*>("values", 5));
  Experimental::for_each(Cuda(), values, [] __device__(int& value) { value *= 3; });
  sort(Cuda(), values, [] __device__(int a, int b) { return a > b; });
  EXPECT_EQ(Experimental::count_if(Cuda(), values, [] __device__(int value) { return value > 7; }), 3);
  EXPECT_EQ(elements_of(values), (Ints{15, 12, 9, 6, 3}));
}

struct Ones {
  __device__ void operator()(int i) const { values(i) = 1; }
  __device__ void operator()(int i, int& own) const { own += values(i); }
  View<int*> values{"values", 9};
};

HEDDLE_TEST(DeviceLambda, AFunctorsOperatorMayBeForTheDeviceAlone) {
  const Ones ones;
  int sum = 0;
  parallel_for(9, ones);
  parallel_reduce(9, ones, sum);
  EXPECT_EQ(sum, 9);
}

}  // namespace
}  // namespace heddle::test::device_lambda_test
