// Indices and slices, outside kernels and in them.
#include <gtest/gtest.h>

#include <cstdint>
#include <utility>

#include <heddle/core.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace indexing_test {
namespace {

using namespace heddle;
using namespace heddle::test;

using Range = pair<int, int>;

TEST(Indices, MayBeOfAnyIntegerType) {
  enum Axis { x, y };
  const auto view = numbered(View<int**, HostSpace>("v", 2, 3));
  EXPECT_EQ((Ints{view(y, 2UL), view(short{1}, std::uint8_t{1}), view(true, x), view.access(1, 2, 0, 0)}),
            (Ints{6, 5, 4, 6}));
}

TEST(HostSlices, OfStaticExtentsKeepThemAcrossASkippedDimension) {
  const auto right = numbered(View<int[2][3][2], LayoutRight, HostSpace>("right"));
  const View<int[2][2], LayoutRight, HostSpace> rows = subview(right, ALL, 1, ALL);
  EXPECT_EQ((Ints{rows(0, 0), rows(0, 1), rows(1, 0), rows(1, 1)}), (Ints{3, 4, 9, 10}));
  EXPECT_EQ((Sizes{rows.stride(0), rows.span()}), (Sizes{6, 8}));
  const auto left = numbered(View<int[2][3][2], LayoutLeft, HostSpace>("left"));
  const View<int[2][2], LayoutLeft, HostSpace> columns = subview(left, ALL, 1, ALL);
  EXPECT_EQ((Ints{columns(0, 0), columns(0, 1), columns(1, 0), columns(1UL, 1UL)}), (Ints{3, 4, 9, 10}));
  EXPECT_EQ(decltype(rows)().stride(0), 2U);
  const View<int**, LayoutStride, HostSpace> far_apart(rows.data(), LayoutStride(2, 1UL << 31, 2, 1));
  EXPECT_TRUE(fails_with([&] { View<int[2][2], LayoutRight, HostSpace>{far_apart}; }, {"stride 2147483648"}));
}

TEST(HostSlices, OfTheFirstDimensionKeepLayoutLeft) {
  const auto view = numbered(View<int***, LayoutLeft, HostSpace>("v", 3, 2, 3));
  const View<int***, LayoutLeft, HostSpace> part = subview(view, Range(1, 3), ALL, Range(1, 2));
  EXPECT_EQ((Ints{part(0, 0, 0), part(0, 1, 0), part(1, 0, 0), part(1, 1, 0)}), (Ints{8, 11, 14, 17}));
}

TEST(Indices, ReachPastFourBillionElements) {
  int origin = 0;
  const View<int**, LayoutRight, HostSpace> view(&origin, 100'000, 100'000);
  EXPECT_EQ((Sizes{view.size(), view.mapping()(99'999, 99'999)}), (Sizes{10'000'000'000, 9'999'999'999}));
}

using Slices = OnDefaultSpace;

TEST_F(Slices, MayBeSpelledInEveryWayThatProgramsDo) {
  const auto view = numbered(View<int**>("v", 3, 2));
  using Rows = View<int**>;
  for (const Rows& rows : {Rows(subview(view, std::make_pair(1, 3), ALL())),
                           Rows(subview(view, make_pair(1UL, 3), ALL_t())), Rows(view, Range(1, 3), ALL)}) {
    EXPECT_EQ(elements_of(rows), (Ints{3, 4, 5, 6}));
    EXPECT_EQ(rows.label(), "v");
  }
}

TEST_F(Slices, OfAnEmptyViewAreEmpty) {
  const View<int**> view("v", 0, 5);
  const auto columns = subview(view, ALL, Range(1, 3));
  EXPECT_EQ((Sizes{columns.extent(1), columns.size(), columns.span()}), (Sizes{2, 0, 0}));
  EXPECT_EQ(subview(View<int**>("v", 0, 0), 0, ALL).size(), 0U);
}

TEST_F(Slices, KeepTheirStrideWhenRebuiltFromDataAndLayout) {
  using Matrix = View<int**, LayoutLeft>;
  const Matrix rows = subview(numbered(Matrix("v", 8, 3)), Range(2, 5), ALL);
  const Matrix rebuilt(rows.data(), rows.layout());
  EXPECT_EQ(rebuilt.stride(1), 8U);
  EXPECT_EQ(elements_of(rebuilt), (Ints{7, 8, 9, 10, 11, 12, 13, 14, 15}));
  EXPECT_FALSE(rebuilt.span_is_contiguous());
}

TEST_F(Slices, OutsideTheViewAreNamed) {
  const View<int*> view("rho", 10);
  EXPECT_TRUE(fails_with([&] { subview(view, Range(6, 14)); }, {"\"rho\"", "[6, 14)", "10"}));
  EXPECT_TRUE(fails_with([&] { subview(view, Range(-1, 4)); }, {"\"rho\"", "[-1, 4)", "10"}));
  EXPECT_TRUE(fails_with([&] { subview(view, Range(5, 4)); }, {"\"rho\"", "[5, 4)", "inverted"}));
  EXPECT_TRUE(fails_with([&] { subview(view, 10); }, {"\"rho\"", "index 10"}));
  EXPECT_TRUE(fails_with([&] { subview(view, -1); }, {"\"rho\"", "index -1"}));
  EXPECT_EQ(subview(view, Range(10, 10)).size(), 0U);
}

HEDDLE_SPACE_SUITE(KernelAccess);

template <class Space>
void write_through_rows(const View<int**, Space>& view) {
  parallel_for(
      RangePolicy<Space>(0, view.extent(0)), HEDDLE_LAMBDA(int i) {
        const auto row = subview(view, i, ALL);
        const View<int[2], LayoutStride, Space, MemoryTraits<Unmanaged | Restrict>> tail = subview(row, Range(1, 3));
        tail[0] = i;
        tail(1) = 10 * i;
      });
}

HEDDLE_TEST(KernelAccess, GoesThroughSlicesAndConversions) {
  const View<int**, TypeParam> view("v", 3, 3);
  write_through_rows(view);
  EXPECT_EQ(elements_of(view), (Ints{0, 0, 0, 0, 1, 10, 0, 2, 20}));
}

template <class Space, class Layout>
int misplaced_elements(const Layout& layout) {
  const auto view = numbered(View<int****** [2][3], Layout, Space>("v", layout));
  int misplaced = 0;
  parallel_reduce(
      RangePolicy<Space>(0, view.size()),
      HEDDLE_LAMBDA(int k, int& count) {
        int at[8];
        for (int r = 7, rest = k; r >= 0; rest /= view.extent_int(r--)) at[r] = rest % view.extent_int(r);
        const auto plane = subview(view, ALL, at[1], at[2], Range(at[3], 3), at[4], at[5], at[6], at[7]);
        count += view(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7]) != k + 1 || plane(at[0], 0) != k + 1;
      },
      misplaced);
  return misplaced;
}

HEDDLE_TEST(KernelAccess, FindsEachElementOfRankEightInEveryLayout) {
  const int order[] = {3, 0, 7, 5, 1, 6, 2, 4}, extents[] = {2, 3, 2, 3, 1, 4, 2, 3};
  EXPECT_EQ(misplaced_elements<TypeParam>(LayoutLeft(2, 3, 2, 3, 1, 4)), 0);
  EXPECT_EQ(misplaced_elements<TypeParam>(LayoutRight(2, 3, 2, 3, 1, 4)), 0);
  EXPECT_EQ(misplaced_elements<TypeParam>(LayoutStride::order_dimensions(8, order, extents)), 0);
}

template <class Space>
void update_together(const View<int**, Space, MemoryTraits<Atomic>>& view, int count) {
  parallel_for(
      RangePolicy<Space>(0, count), HEDDLE_LAMBDA(int i) {
        view(0, 0) += 2;
        view.access(0, 1)++;
        subview(view, 1, ALL)[0] -= 1;
        view(1, 1) |= 1 << i % 8;
      });
}

HEDDLE_TEST(KernelAccess, IsAtomicWithThatTrait) {
  const View<int**, TypeParam> view("v", 2, 2);
  update_together<TypeParam>(view, 50'000);
  EXPECT_EQ(elements_of(view), (Ints{100'000, 50'000, -50'000, 255}));
}

}  // namespace
}  // namespace indexing_test
