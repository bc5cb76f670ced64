// Conversions, and the lifetimes of Views and their elements in every space.
#include <gtest/gtest.h>

#include <cstdint>
#include <new>
#include <type_traits>

#include <heddle/core.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace ownership_test {
namespace {

using namespace heddle;
using namespace heddle::test;

using Conversion = OnDefaultSpace;

TEST_F(Conversion, GoesBetweenStaticAndDynamicExtentsAndThroughLayoutStride) {
  const auto start = numbered(View<int* [2], LayoutLeft>("v", 3));
  const View<int**, LayoutStride> loose = start;
  const View<const int[3][2], LayoutLeft> fixed = loose;
  const View<const int**, LayoutLeft> dynamic = fixed;
  EXPECT_EQ(elements_of(dynamic), (Ints{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(dynamic.label(), "v");
}

TEST_F(Conversion, ToAnotherStaticExtentFailsAndChangesNothing) {
  View<int* [3]> to("to", 2);
  const View<int**> from("rho", 4, 5);
  EXPECT_FALSE(is_assignable(to, from));
  EXPECT_TRUE(is_assignable(View<int**>(), to));
  EXPECT_FALSE(is_assignable(from, to));  // It is const.
  EXPECT_TRUE(fails_with([&] { to = from; }, {"\"rho\"", "static extent 3", "5"}));
  EXPECT_EQ(to.label(), "to");
  EXPECT_EQ(from.use_count(), 1);
}

TEST_F(Conversion, ToALayoutThatCannotHoldTheStridesFails) {
  const View<int**, LayoutRight> matrix("rho", 4, 3);
  const View<int**, LayoutStride> loose = matrix;
  EXPECT_TRUE(
      fails_with([&] { return View<int*, LayoutRight>(subview(matrix, ALL, 1)); }, {"\"rho\"", "stride 3", "not 1"}));
  EXPECT_TRUE(fails_with([&] { return View<int**, LayoutLeft>(loose); }, {"\"rho\"", "stride 3", "not 1"}));
  const View<int***, LayoutRight> cube("cube", 2, 2, 3);
  EXPECT_TRUE(fails_with([&] { return View<int[2][2][2], LayoutRight>(subview(cube, ALL, ALL, pair(0, 2))); },
                         {"stride 6", "not 4"}));
}

TEST_F(Conversion, IgnoresTheStrideOfADimensionWithOneIndex) {
  const auto row = numbered(View<int**, LayoutRight>("row", 1, 3));
  EXPECT_EQ(elements_of(View<int*, LayoutRight>(subview(row, ALL, 2))), Ints{3});
}

/// Counts its own end, once it has been told where.
struct Watched {
  HEDDLE_FUNCTION Watched() : value(7), ends(nullptr) {}
  Watched(const Watched&) = delete;
  HEDDLE_FUNCTION ~Watched() {
    if (ends != nullptr) atomic_inc(ends);
  }
  int value;
  int* ends;
};

HEDDLE_SPACE_SUITE(Elements);

HEDDLE_TEST(Elements, AreConstructedAndDestroyedInTheirSpace) {
  const View<int, TypeParam> ends("ends");
  View<Watched**, TypeParam> view("watched", 300, 7);
  auto row = subview(view, 299, ALL);
  int sum = 0;
  parallel_reduce(
      RangePolicy<TypeParam>(0, 2100),
      HEDDLE_LAMBDA(int k, int& part) {
        view(k / 7, k % 7).ends = ends.data();
        part += view(k / 7, k % 7).value;
      },
      sum);
  EXPECT_EQ(sum, 7 * 2100);
  view = {};
  EXPECT_EQ(on_host(ends)(), 0);
  row = {};
  EXPECT_EQ(on_host(ends)(), 2100);
}

HEDDLE_TEST(Elements, WithoutInitializingAreNotDestroyed) {
  const View<int, TypeParam> ends("ends");
  View<Watched*, TypeParam> view(view_alloc("raw", WithoutInitializing), 5);
  parallel_for(
      RangePolicy<TypeParam>(0, 5), HEDDLE_LAMBDA(int i) { (::new (&view(i)) Watched)->ends = ends.data(); });
  view = {};
  EXPECT_EQ(on_host(ends)(), 0);
}

struct alignas(8192) Page {
  int first;
};

HEDDLE_TEST(Elements, AreAlignedAsTheirTypeAsks) {
  for (const int count : {1, 300}) {
    const View<Page*, TypeParam> view("pages", count);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(view.data()) % 8192, 0U);
    EXPECT_EQ(on_host(view)(count - 1).first, 0);
  }
}

HEDDLE_SPACE_SUITE(KernelViews);

HEDDLE_TEST(KernelViews, CopiesOfACapturedViewLeaveItsOwnersAsTheyWere) {
  const View<int*, TypeParam> view("v", 100);
  parallel_for(
      RangePolicy<TypeParam>(0, 100), HEDDLE_LAMBDA(int i) {
        View<int*, TypeParam> copy;
        copy = view;
        subview(copy, pair(i, 100))(0) = 1;
      });
  EXPECT_EQ(elements_of(view), Ints(100, 1));
  EXPECT_EQ(view.use_count(), 1);
}

HEDDLE_TEST(KernelViews, MayBeTheElementsOfAViewThatTheHostFills) {
  using Inner = View<int*, TypeParam>;
  using Memory = std::conditional_t<is_gpu<TypeParam>, SharedSpace, HostSpace>;
  const Inner kept = numbered(Inner("kept", 4));
  View<Inner*, Memory> outer(view_alloc("outer", SequentialHostInit), 3);
  for (int i = 0; i < 3; ++i) outer(i) = i == 1 ? kept : numbered(Inner("own", i + 1));
  int sum = 0;
  parallel_reduce(
      RangePolicy<TypeParam>(0, 3),
      HEDDLE_LAMBDA(int i, int& part) {
        const Inner inner = outer(i);
        part += inner(inner.size() - 1);
      },
      sum);
  EXPECT_EQ(sum, 1 + 4 + 3);
  EXPECT_EQ(kept.use_count(), 2);
  outer = {};
  EXPECT_EQ(kept.use_count(), 1);
}

}  // namespace
}  // namespace ownership_test
