// Mirrors, resize and realloc.
#include <gtest/gtest.h>

#include <type_traits>

#include <heddle/core.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace mirror_resize_test {
namespace {

using namespace heddle;
using namespace heddle::test;

using Matrix = View<int**, HostSpace>;
constexpr std::size_t too_many = std::size_t{1} << 48;

TEST(HostMirror, IsItsSourceInEverySpelling) {
  const Matrix view("v", 2, 3);
  const DefaultHostExecutionSpace space;
  for (const int* data : {create_mirror_view(view).data(), create_mirror_view(HostSpace(), view).data(),
                          create_mirror_view(space, view).data(), create_mirror_view(WithoutInitializing, view).data(),
                          create_mirror_view(WithoutInitializing, HostSpace(), view).data(),
                          create_mirror_view(view_alloc(space, WithoutInitializing), view).data(),
                          create_mirror_view_and_copy(HostSpace(), view, "name").data(),
                          create_mirror_view_and_copy(view_alloc(space, HostSpace()), view).data()}) {
    EXPECT_EQ(data, view.data());
  }
}

TEST(HostMirror, OfConstElementsIsNewOnlyWhereItMustBeWritable) {
  const Matrix::const_type view = numbered(Matrix("v", 1, 2));
  const Matrix writable = create_mirror_view(view);
  EXPECT_EQ(elements_of(writable), (Ints{0, 0}));
  EXPECT_EQ(create_mirror_view(HostSpace(), view).data(), view.data());
  EXPECT_EQ(create_mirror_view_and_copy(HostSpace(), view).data(), view.data());
  EXPECT_EQ(create_mirror_view_and_copy(view).data(), view.data());
}

TEST(HostMirror, DropsMemoryTraits) {
  const Matrix view("v", 1, 1);
  const View<int**, HostSpace, MemoryTraits<Atomic | Unmanaged>> atomic = view;
  int& element = create_mirror_view(atomic)(0, 0);
  EXPECT_EQ(&element, view.data());
}

HEDDLE_SPACE_SUITE(Mirror);

HEDDLE_TEST(Mirror, IsAlwaysNewAndCopiesNothing) {
  const auto view = numbered(View<int* [2], TypeParam>("rho", 2));
  const typename decltype(view)::HostMirror mirror = create_mirror(view);
  EXPECT_EQ(mirror.label(), "rho_mirror");
  EXPECT_EQ(elements_of(mirror), Ints(4, 0));
  EXPECT_NE(create_mirror(TypeParam(), view).data(), view.data());
  EXPECT_NE(create_mirror(WithoutInitializing, HostSpace(), view).data(), view.data());
}

HEDDLE_TEST(Mirror, OfASliceHasItsExtentsAndStrides) {
  const View<int**, LayoutRight, TypeParam> view("v", 4, 6);
  const auto block = create_mirror(subview(view, ALL, pair(1, 3)));
  EXPECT_EQ(extents_of(block), (Sizes{4, 2}));
  EXPECT_EQ(strides_of(block), (Sizes{6, 1}));
  EXPECT_EQ(strides_of(create_mirror(subview(view, ALL, 1))), Sizes{6});
}

HEDDLE_SPACE_SUITE(Resize);

HEDDLE_TEST(Resize, KeepsTheCommonCornerAndTheLabel) {
  auto view = numbered(View<int**, TypeParam>("rho", 2, 3));
  resize(view, 3, 2);
  EXPECT_EQ(elements_of(view), (Ints{1, 2, 4, 5, 0, 0}));
  EXPECT_EQ(view.label(), "rho");
}

HEDDLE_TEST(Resize, LeavesOtherHandlesTheOldData) {
  auto view = numbered(View<int**, TypeParam>("rho", 1, 3));
  const auto other = view;
  resize(view_alloc(TypeParam(), WithoutInitializing), view, 1, 2);
  EXPECT_EQ(elements_of(view), (Ints{1, 2}));
  deep_copy(view, 0);
  EXPECT_EQ(elements_of(other), (Ints{1, 2, 3}));
}

HEDDLE_TEST(Resize, ToEqualExtentsChangesNothing) {
  auto view = numbered(View<int**, TypeParam>("rho", 1, 2));
  const auto before = view;
  resize(view, 1, 2);
  EXPECT_EQ(view.data(), before.data());
  EXPECT_EQ(elements_of(view), (Ints{1, 2}));
}

HEDDLE_TEST(Resize, MatchesPlainLoopsOnRandomShapes) {
  SeededRandom draw(4);
  for (int round = 0; round < 40; ++round) {
    const Sizes before{draw(0, 30), draw(0, 30), draw(0, 30)}, after{draw(0, 30), draw(0, 30), draw(0, 30)};
    auto view = numbered(View<int***, LayoutLeft, TypeParam>("v", before[0], before[1], before[2]));
    resize(view, after[0], after[1], after[2]);
    Ints expected(view.size());
    for (std::size_t n = 0; n < expected.size(); ++n) {
      const std::size_t i = n / after[2] / after[1], j = n / after[2] % after[1], k = n % after[2];
      if (i < before[0] && j < before[1] && k < before[2]) expected[n] = (i * before[1] + j) * before[2] + k + 1;
    }
    ASSERT_EQ(elements_of(view), expected) << "round " << round;
  }
}

HEDDLE_TEST(Resize, AndReallocNameABadRequestAndChangeNothing) {
  auto view = numbered(View<int* [3], TypeParam>("rho", 1));
  EXPECT_TRUE(fails_with([&] { resize(view, 4, 5); }, {"\"rho\"", "static extent 3", "5"}));
  EXPECT_TRUE(fails_with([&] { realloc(view, 4, 5); }, {"\"rho\"", "static extent 3", "5"}));
  EXPECT_TRUE(fails_with([&] { resize(view, -2); }, {"\"rho\"", "-2"}));
  EXPECT_TRUE(fails_with([&] { realloc(view, -1); }, {"\"rho\"", "-1"}));
  EXPECT_TRUE(fails_with([&] { resize(view, too_many); }, {"\"rho\"", "3377699720527872 bytes"}));
  EXPECT_TRUE(fails_with([&] { realloc(view, too_many); }, {"\"rho\"", "3377699720527872 bytes"}));
  EXPECT_EQ(elements_of(view), (Ints{1, 2, 3}));
}

TEST(HostResize, AllocatesADefaultView) {
  Matrix matrix;
  View<int[2], HostSpace> fixed;
  resize(matrix, 1, 2);
  resize(fixed);
  EXPECT_EQ(elements_of(matrix), (Ints{0, 0}));
  EXPECT_EQ(elements_of(fixed), (Ints{0, 0}));
}

TEST(HostResize, TakesALayout) {
  auto view = numbered(View<int**, LayoutStride, HostSpace>("v", LayoutStride(2, 1, 2, 2)));
  resize(WithoutInitializing, view, LayoutStride(2, 5, 2, 2));
  EXPECT_EQ(strides_of(view), (Sizes{5, 2}));
  EXPECT_EQ(elements_of(view), (Ints{1, 2, 3, 4}));
}

TEST(HostResize, OfASliceGivesItDenseMemoryOfItsOwn) {
  Matrix block = subview(numbered(Matrix("v", 2, 9)), ALL, pair(1, 3));
  LayoutRight layout = block.layout();
  layout.dimension[1] = 10;
  resize(block, layout);
  EXPECT_TRUE(block.span_is_contiguous());
  EXPECT_EQ((Ints{block(0, 1), block(0, 9), block(1, 0)}), (Ints{3, 0, 11}));
}

HEDDLE_SPACE_SUITE(Realloc);

HEDDLE_TEST(Realloc, GivesZerosUnderTheSameLabel) {
  auto view = numbered(View<int**, TypeParam>("rho", 1, 2));
  const auto other = view;
  realloc(view, 2, 2);
  EXPECT_EQ(elements_of(view), Ints(4, 0));
  EXPECT_EQ(view.label(), "rho");
  EXPECT_EQ(elements_of(other), (Ints{1, 2}));
}

HEDDLE_TEST(Realloc, ToEqualExtentsKeepsThePointerAndZeroesUnlessToldNotTo) {
  auto view = numbered(View<int**, TypeParam>("rho", 1, 2));
  const auto before = view;
  realloc(WithoutInitializing, view, 1, 2);
  EXPECT_EQ(elements_of(view), (Ints{1, 2}));
  realloc(view_alloc(TypeParam()), view, 1, 2);
  EXPECT_EQ(view.data(), before.data());
  EXPECT_EQ(elements_of(view), (Ints{0, 0}));
}

struct Particular {
  HEDDLE_FUNCTION explicit Particular(int /*value*/) {}
};

HEDDLE_TEST(Realloc, WithoutInitializingNeedsNoDefaultConstructor) {
  View<Particular*, TypeParam> view;
  realloc(WithoutInitializing, view, 6);
  EXPECT_EQ(view.size(), 6U);
}

}  // namespace
}  // namespace mirror_resize_test
