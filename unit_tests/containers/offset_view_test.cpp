#include <heddle/containers/offset_view.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test::offset_view_test {
namespace {

using Experimental::OffsetView;

/// Element (i, j) is 100 i + j, for i from -2 to 2 and j from 10 to 13.
template <class Space>
OffsetView<int**, Space> numbered() {
  const std::size_t last = 13;
  OffsetView<int**, Space> grid("grid", std::pair(-2, 2), {10, last});
  parallel_for(
      RangePolicy<Space, IndexType<int>>(grid.begin(0), grid.end(0)), HEDDLE_LAMBDA(int i) {
        for (auto j = grid.begin(1); j < grid.end(1); ++j) grid(i, j) = 100 * i + static_cast<int>(j);
      });
  return grid;
}

HEDDLE_SPACE_SUITE(Offset);

HEDDLE_TEST(Offset, RangesIncludeBothEnds) {
  const auto grid = numbered<TypeParam>();
  EXPECT_EQ(grid.label(), "grid");
  EXPECT_EQ(grid.size(), 20U);
  EXPECT_EQ(grid.begins(), (Array<std::int64_t, 2>{-2, 10}));
  const typename OffsetView<int**, TypeParam>::HostMirror host = create_mirror_view(grid);
  deep_copy(host, grid);
  EXPECT_EQ(host(-2, 10), -190);
  EXPECT_EQ(host(2, 13), 213);
  EXPECT_EQ(host.view()(1, 2), -88);
  EXPECT_EQ((OffsetView<int*, TypeParam>(view_alloc("empty", WithoutInitializing), {5, 4}).size()), 0U);
}

HEDDLE_TEST(Offset, OnlyAllKeepsTheFirstIndexOfASubview) {
  const auto grid = on_host(numbered<TypeParam>());
  const auto row = subview(grid, -1, ALL);
  EXPECT_EQ(row.begin(0), 10);
  for (const int no_dimension : {-1, 1}) EXPECT_EQ(row.begin(no_dimension), 0);
  EXPECT_EQ(row[12], -88);
  const auto block = Experimental::subview(grid, ALL, std::pair(11, 13));
  EXPECT_EQ(block.begins(), (Array<std::int64_t, 2>{-2, 0}));
  EXPECT_EQ(block.end(1), 2);
  EXPECT_EQ(block(2, 1), 212);
  int value = 0;
  deep_copy(value, subview(grid, 1, 11));
  EXPECT_EQ(value, 111);
}

HEDDLE_TEST(Offset, CopiesAndComparisonsWorkWithViews) {
  const View<int**, TypeParam> plain("plain", 5, 4);
  deep_copy(TypeParam(), plain, numbered<TypeParam>());
  const OffsetView<const int**, TypeParam> shifted(plain, {7, -7}), unshifted = plain;
  EXPECT_EQ(on_host(shifted)(7, -7), -190);
  EXPECT_TRUE(shifted == plain && plain == unshifted && shifted != unshifted);

  const OffsetView<int**, LayoutLeft, TypeParam> left("left", LayoutLeft(5, 4), {1, 1});
  deep_copy(left, 3);
  EXPECT_EQ(on_host(left)(5, 4), 3);
  deep_copy(left, plain);
  EXPECT_EQ(on_host(left)(5, 4), 213);
}

TEST(OffsetOnHost, WrappedMemoryExcludesItsEnds) {
  int data[] = {0, 1, 2, 3, 4, 5};
  const OffsetView<int**, HostSpace> wrapped(data, {-1, 2}, {1, 5});
  EXPECT_EQ(wrapped.size(), 6U);
  EXPECT_EQ(wrapped(0, 3), 4);
}

TEST(OffsetOnHost, BadRangesAreRefusedInTheUsersIndices) {
  using Grid = OffsetView<int**, HostSpace>;
  EXPECT_TRUE(fails_with([] { Grid("u", {0, 3}, {5, 2}); }, {"\"u\"", "begins at 5", "dimension 1"}));
  EXPECT_TRUE(fails_with([] { Grid("u", {0, 3}); }, {"\"u\"", "rank 2", "1 ranges"}));
  const Grid grid("u", {-3, 3}, {1, 2});
  EXPECT_TRUE(fails_with([&] { Grid(grid.view(), {1, 2, 3}); }, {"rank 2", "3 indices"}));
  EXPECT_TRUE(fails_with([&] { subview(grid, -4, ALL); }, {"\"u\"", "index -4", "[-3, 4)"}));
  EXPECT_TRUE(fails_with([&] { subview(grid, ALL, pair(0, 2)); }, {"\"u\"", "[0, 2)", "[1, 3)"}));
}

template <class... Arguments>
std::size_t size_of_view(const View<Arguments...>& view) {
  return view.size();
}

HEDDLE_TEST(Offset, IsAViewOfTheSameElementsFromZero) {
  const OffsetView<int*, TypeParam> halo("halo", {-2, 1});
  EXPECT_EQ(size_of_view(halo), 4U);
  test::numbered(View<int*, TypeParam>(halo));
  const auto host = create_mirror_view_and_copy(halo);
  EXPECT_EQ((Ints{host(-2), host(1)}), (Ints{1, 4}));
}

}  // namespace
}  // namespace heddle::test::offset_view_test
