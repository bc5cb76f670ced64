// Allocating and wrapping Views, and what they then say of themselves.
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <string_view>

#include <heddle/core.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace construction_test {
namespace {

using namespace heddle;
using namespace heddle::test;

HEDDLE_SPACE_SUITE(NewView);

/// Too long for a string to hold within itself, so that a sanitizer sees it used late.
struct Name {
  operator std::string() const { return std::string(40, 'n'); }
};

HEDDLE_TEST(NewView, TakesALabelThatOnlyConvertsToAString) {
  EXPECT_EQ((View<int*, TypeParam>(Name(), 2).label()), std::string(Name()));
  const auto launch = [] { parallel_for(Name(), RangePolicy<TypeParam>(2, 1), detail::ConstructElements<int>()); };
  EXPECT_TRUE(fails_with(launch, {std::string(Name()).c_str()}));
}

HEDDLE_TEST(NewView, HoldsZerosInTheExtentsGiven) {
  const View<int** [2], TypeParam> view("rho", 3, 4L);
  EXPECT_EQ(extents_of(view), (Sizes{3, 4, 2}));
  EXPECT_EQ(elements_of(view), Ints(24, 0));
  EXPECT_EQ(view.label(), "rho");
}

HEDDLE_TEST(NewView, OfRankZeroHoldsOneElement) {
  const View<int, TypeParam> view("one");
  EXPECT_EQ((Sizes{view.size(), view.span()}), (Sizes{1, 1}));
  EXPECT_EQ(on_host(view)(), 0);
}

HEDDLE_TEST(NewView, OfSizeZeroIsAllocated) {
  const View<int**, TypeParam> view("none", 0, 5);
  EXPECT_TRUE(view.is_allocated());
  EXPECT_EQ((Sizes{view.size(), view.span(), view.extent(1)}), (Sizes{0, 0, 5}));
}

HEDDLE_TEST(NewView, OfANegativeExtentWrapsNothingInAKernel) {
  using Wrapper = View<int*, TypeParam, MemoryUnmanaged>;
  const View<int*, TypeParam> sizes("sizes", 4);
  parallel_for(
      RangePolicy<TypeParam>(0, 4),
      HEDDLE_LAMBDA(int i) { sizes(i) = 10 + Wrapper(sizes.data(), i - 2).extent_int(0); });
  EXPECT_EQ(elements_of(sizes), (Ints{10, 10, 10, 11}));
  EXPECT_TRUE(fails_with([&] { Wrapper(sizes.data(), -2); }, {"-2", "negative"}));
}

HEDDLE_TEST(NewView, IsAlignedToACacheLine) {
  for (const int size : {1, 3, 1000, 3 << 20}) {
    const View<char*, TypeParam> view(view_alloc("bytes", WithoutInitializing), size);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(view.data()) % 64, 0U) << size;
  }
}

HEDDLE_TEST(NewView, TakesItsOptionsInAnyOrder) {
  using V = View<int*, TypeParam>;
  const typename TypeParam::memory_space memory;
  EXPECT_EQ(V(view_alloc(WithoutInitializing, memory, std::string("a"), TypeParam()), 2).label(), "a");
  EXPECT_EQ(elements_of(V(view_alloc(TypeParam(), "c"), 2)), (Ints{0, 0}));
}

HEDDLE_TEST(NewView, TooFewExtentsAreRefusedOnlyIfThatCodeRuns) {
  const auto make = [](int rank) {
    return rank == 1 ? View<int**, TypeParam>("rho", 4) : View<int**, TypeParam>("rho", 4, 2);
  };
  auto view = make(2);
  EXPECT_TRUE(fails_with([&] { make(1); }, {"\"rho\"", "2 dynamic dimensions", "given 1"}));
  EXPECT_TRUE(fails_with([&] { resize(view, 3); }, {"\"rho\"", "given 1"}));
  EXPECT_EQ(extents_of(view), (Sizes{4, 2}));
}

HEDDLE_TEST(NewView, ALayoutsStrideIsTheDistanceBetweenContiguousRows) {
  LayoutRight layout(2, 3, 4);
  layout.stride = 5;
  const View<int***, LayoutRight, TypeParam> padded("padded", layout);
  EXPECT_EQ(strides_of(padded), (Sizes{15, 5, 1}));
  EXPECT_EQ((View<int***, LayoutRight, TypeParam>(padded.data(), padded.layout()).mapping()), padded.mapping());
  EXPECT_EQ((View<int***, LayoutRight, TypeParam>("dense", 2, 3, 4).layout().stride), 4U);

  using Static = View<int** [4], LayoutRight, TypeParam>;
  EXPECT_EQ(strides_of(Static("static", layout)), (Sizes{12, 4, 1}));
  EXPECT_TRUE(fails_with([&] { Static(padded.data(), layout); }, {"stride 5", "is not 4"}));
  EXPECT_TRUE(fails_with([&] { Static(padded.data(), padded.mapping()); }, {"stride 15", "is not 12"}));
  EXPECT_TRUE(fails_with([&] { Static{padded}; }, {"\"padded\"", "stride 15"}));
}

HEDDLE_TEST(NewView, TooLargeForMemoryNamesTheSpaceAndTheSize) {
  EXPECT_TRUE(fails_with([] { View<double*, TypeParam>("rho", std::size_t{1} << 50); },
                         {"\"rho\"", TypeParam::memory_space::name(), "9007199254740992"}));
}

using ViewShape = OnDefaultSpace;

TEST_F(ViewShape, OfADefaultViewIsEmpty) {
  const View<int* [3]> view;
  EXPECT_EQ((Sizes{view.size(), view.span(), view.extent(0), view.extent(1)}), (Sizes{0, 0, 0, 3}));
  EXPECT_FALSE(view.is_allocated());
  EXPECT_EQ(view.label(), "");
  EXPECT_EQ(view.use_count(), 0);
}

TEST_F(ViewShape, IsOneWhereNoExtentIsGivenAndPastTheRank) {
  const View<int** [3]> view("x");
  Sizes extents;
  for (int r = 0; r < 8; ++r) extents.push_back(view.extent_int(r));
  EXPECT_EQ(extents, (Sizes{1, 1, 3, 1, 1, 1, 1, 1}));
}

TEST_F(ViewShape, MayBeSpelledInEveryWayThatProgramsDo) {
  using V = View<int* [3], LayoutRight>;
  enum { four = 4 };
  constexpr std::size_t none = ~std::size_t{0};
  for (const V& view :
       {V("x", 4, 3), V("x", four), V("x", 4e0), V("x", LayoutRight(4)), V("x", LayoutRight(4, 3)), V("x", 4, 3, 1, 0),
        V("x", 4, none, none, none, none, none, none, none), V(View<int(*)[3], LayoutRight>("x", 4))}) {
    EXPECT_EQ(extents_of(view), (Sizes{4, 3}));
  }
}

TEST_F(ViewShape, GivesEveryStrideAndThenTheSpan) {
  const View<int** [4], LayoutRight> right("right", 2, 3);
  const View<int** [4], LayoutLeft> left("left", 2, 3);
  Ints strides(5, -1);
  right.stride(strides.data());
  EXPECT_EQ(strides, (Ints{12, 4, 1, 24, -1}));
  EXPECT_EQ((Sizes{left.stride_0(), left.stride_1(), left.stride_2()}), (Sizes{1, 2, 6}));
}

TEST_F(ViewShape, OfAStridedViewSpansFromItsFirstElementToItsLast) {
  const View<int**, LayoutStride> view("gaps", LayoutStride(3, 10, 2, 4));
  EXPECT_EQ((Sizes{view.size(), view.span()}), (Sizes{6, 25}));
  EXPECT_FALSE(view.span_is_contiguous());
  EXPECT_TRUE(view.layout() == LayoutStride(3, 10, 2, 4));
}

TEST_F(ViewShape, MayListItsDimensionsFromFastestToSlowest) {
  const int order[] = {1, 2, 0}, extents[] = {2, 3, 4};
  const View<int***, LayoutStride> view("ordered", LayoutStride::order_dimensions(3, order, extents));
  EXPECT_EQ(strides_of(view), (Sizes{12, 1, 3}));
  EXPECT_TRUE(view.span_is_contiguous());
}

TEST_F(ViewShape, IsPaddedOnlyOnRequestAndOnlyInLongRows) {
  using Right = View<double**, LayoutRight>;
  EXPECT_EQ(Right("plain", 3, 33).stride(0), 33U);
  EXPECT_EQ(Right(view_alloc("padded", AllowPadding), 3, 33).stride(0), 40U);
  EXPECT_EQ(Right(view_alloc("short", AllowPadding), 33, 3).stride(0), 3U);
  EXPECT_EQ((View<double**, LayoutLeft>(view_alloc("padded", AllowPadding), 33, 3).stride(1)), 40U);
}

TEST_F(ViewShape, TakenFromADefaultViewCarriesNoStride) {
  using V = View<int* [3], LayoutRight, HostSpace>;
  int data[6] = {};
  LayoutRight layout = V().layout();
  layout.dimension[0] = 2;
  EXPECT_EQ(V(data, layout).stride(0), 3U);
}

using ViewLabel = OnDefaultSpace;

TEST_F(ViewLabel, IsCopiedFromAnyKindOfText) {
  char buffer[] = "buffer";
  const View<int*> from_buffer(buffer, 1);
  buffer[0] = '?';
  EXPECT_EQ(from_buffer.label(), "buffer");
  EXPECT_EQ(View<int*>(std::string(300, 'x'), 1).label(), std::string(300, 'x'));
  EXPECT_EQ(View<int*>(std::string_view("abcdef", 3), 1).label(), "abc");
}

TEST_F(ViewLabel, IsToldFromTheDataOfAViewOfCharacters) {
  using Text = View<char*, HostSpace>;
  char buffer[] = "data";
  EXPECT_EQ(Text("name", 4).label(), "name");
  EXPECT_EQ(Text(buffer, 4).data(), buffer);
  EXPECT_EQ(Text::const_type(std::as_const(buffer) + 0, 4).data(), buffer);
}

TEST(WrappedMemory, IsUsedAsItIsAndHasNoOwner) {
  int data[] = {1, 2, 3, 4, 5, 6};
  const View<int**, LayoutLeft, HostSpace> view(data, 2, 3);
  EXPECT_EQ(elements_of(view), (Ints{1, 3, 5, 2, 4, 6}));
  EXPECT_EQ(view.use_count(), 0);
  EXPECT_EQ((View<const int[6], HostSpace, MemoryUnmanaged>(data).data()), data);
  EXPECT_FALSE(View<int*>(nullptr, 0).is_allocated());
  EXPECT_FALSE(View<char*>(NULL, 0).is_allocated());  // NOLINT(modernize-use-nullptr)
}

using BadExtent = OnDefaultSpace;

TEST_F(BadExtent, NegativeIsNamed) {
  const int n = -3;
  EXPECT_TRUE(fails_with([&] { View<double*>("rho", n); }, {"\"rho\"", "-3"}));
  EXPECT_TRUE(fails_with([] { View<double**>(view_alloc("rho"), 0, -1); }, {"\"rho\"", "-1", "dimension 1"}));
  EXPECT_TRUE(fails_with([&] { View<double*>(static_cast<double*>(nullptr), n); }, {"-3"}));
}

TEST_F(BadExtent, NegativeIsNamedAfterItWrapsAround) {
  const auto wrapped = static_cast<std::size_t>(-3);
  EXPECT_TRUE(fails_with([&] { View<double*>("rho", wrapped); }, {"\"rho\"", "-3"}));
  EXPECT_TRUE(fails_with([&] { View<double*>("rho", wrapped + 2); }, {"\"rho\"", "-1"}));
  EXPECT_TRUE(fails_with([&] { View<double*, LayoutLeft>("rho", LayoutLeft(wrapped)); }, {"\"rho\"", "-3"}));
}

TEST_F(BadExtent, OverflowIsNamed) {
  const std::size_t big = std::size_t{1} << 32;
  EXPECT_TRUE(
      fails_with([&] { View<double**>("rho", big, big); }, {"\"rho\"", "4294967296 x 4294967296", "overflows"}));
  EXPECT_TRUE(fails_with([&] { View<double*>("rho", big << 29); }, {"\"rho\"", "overflows"}));
  EXPECT_TRUE(
      fails_with([&] { View<char*, LayoutStride>("rho", LayoutStride(big + 1, big)); }, {"\"rho\"", "overflows"}));
  EXPECT_TRUE(fails_with([] { View<char*>("rho", 1e30); }, {"\"rho\"", "overflows"}));
}

TEST_F(BadExtent, DifferingFromAStaticOneIsNamed) {
  using V = View<int* [3], LayoutRight>;
  int* const data = nullptr;
  EXPECT_TRUE(fails_with([] { V("rho", 4, 5); }, {"\"rho\"", "static extent 3", "5"}));
  EXPECT_TRUE(fails_with([] { V("rho", LayoutRight(4, 5)); }, {"\"rho\"", "static extent 3", "5"}));
  EXPECT_TRUE(fails_with([&] { V(data, 4, 5); }, {"static extent 3", "5"}));
  EXPECT_TRUE(fails_with([&] { V(data, LayoutRight(4, 5)); }, {"static extent 3", "5"}));
}

TEST_F(BadExtent, PastTheRankIsNamed) {
  EXPECT_TRUE(fails_with([] { View<int*>("rho", 4, 5); }, {"\"rho\"", "rank 1", "5"}));
  EXPECT_TRUE(fails_with([] { View<int*, LayoutLeft>("rho", LayoutLeft(4, 5)); }, {"\"rho\"", "rank 1", "5"}));
  EXPECT_TRUE(fails_with([] { View<int*>(static_cast<int*>(nullptr), 4, 5); }, {"rank 1", "5"}));
}

TEST_F(BadExtent, MissingFromALayoutIsNamed) {
  EXPECT_TRUE(fails_with([] { View<int**, LayoutLeft>("rho", LayoutLeft(4)); }, {"\"rho\"", "rank 2", "dimension 1"}));
  EXPECT_TRUE(fails_with([] { View<int**, LayoutStride>("rho", LayoutStride(4, 1)); }, {"\"rho\"", "dimension 1"}));
}

}  // namespace
}  // namespace construction_test
