// mdspan, its mappings and slices, and its conversions to and from Views.
#include <gtest/gtest.h>

#include <array>
#include <tuple>
#include <type_traits>

#include <heddle/interop/mdspan.hpp>

#include "support/errors.hpp"
#include "support/outside.hpp"
#include "support/views.hpp"

namespace mdspan_test {
namespace {

using namespace heddle;
using namespace heddle::test;

constexpr std::size_t dyn = dynamic_extent;

static_assert(extents<int, 2, dyn, 4, dyn>(3, 5) == dextents<std::size_t, 4>(2, 3, 4, 5));
static_assert(extents<int, 2, dyn>(std::array{2, 3}).extent(1) == 3 && extents(4, 5).rank_dynamic() == 2);
static_assert(std::is_convertible_v<extents<int, 2>, dextents<long, 1>> &&
              !std::is_convertible_v<dextents<int, 1>, extents<int, 2>> &&
              !std::is_convertible_v<dextents<long, 1>, dextents<int, 1>> &&
              !std::is_constructible_v<extents<int, 2>, extents<int, 3>>);

static_assert(std::is_convertible_v<std::array<int, 2>, dextents<int, 2>> &&
              !std::is_constructible_v<dextents<int, 1>, std::array<int, 2>>);
#if !defined(__clang__) && !defined(__NVCC__)
static_assert(layout_left::mapping(extents(2, 3))(1, 2) == 5);
#endif

using Box = dextents<int, 3>;
static_assert(layout_left::mapping<Box>(Box(2, 3, 4))(1, 1, 2) == 15 &&
              layout_right::mapping<Box>(Box(2, 3, 4))(1, 1, 2) == 18);
static_assert(layout_left_padded<4>::mapping<Box>(Box(5, 3, 2)).strides() == Array{1, 8, 24});
constexpr std::array<int, 3> padded_strides = layout_right_padded<>::mapping<Box>(Box(2, 3, 5), 4).strides();
static_assert(padded_strides == std::array{24, 8, 1});
static_assert(layout_right_padded<>::mapping<Box>(Box(2, 3, 5), 4).required_span_size() == 45);
static_assert(layout_stride::mapping<Box>(Box(2, 3, 4), std::array{1, 8, 2}).is_exhaustive());
static_assert(!std::is_constructible_v<layout_left::mapping<Box>, layout_right::mapping<Box>> &&
              std::is_convertible_v<layout_left::mapping<Box>, layout_stride::mapping<Box>> &&
              !std::is_convertible_v<layout_stride::mapping<Box>, layout_left::mapping<Box>>);

template <class Layout, class... Slices>
using Sliced = typename decltype(submdspan(mdspan<int, Box, Layout>(), Slices()...))::layout_type;
using Range = std::pair<int, int>;
using Full = full_extent_t;
using Stepped = strided_slice<int, int, int>;
static_assert(std::is_same_v<Sliced<layout_right, int, Range, Full>, layout_right> &&
              std::is_same_v<Sliced<layout_right, Range, Full, Range>, layout_right_padded<>> &&
              std::is_same_v<Sliced<layout_right, Full, int, Full>, layout_right_padded<>> &&
              std::is_same_v<Sliced<layout_right, Full, Range, Full>, layout_stride> &&
              std::is_same_v<Sliced<layout_left, Full, Range, int>, layout_left> &&
              std::is_same_v<Sliced<layout_left, Stepped, int, int>, layout_stride> &&
              std::is_same_v<Sliced<layout_left_padded<>, Range, int, int>, layout_left> &&
              std::is_same_v<Sliced<layout_left_padded<>, Full, Full, int>, layout_left_padded<>>);

TEST(Extents, RefuseWhatTheirTypeCannotHold) {
  EXPECT_TRUE(fails_with([] { extents<int, 2, dyn>(3, 4); }, {"static extent 2", "given 3"}));
  EXPECT_TRUE(fails_with([] { dextents<int, 1>(-1); }, {"-1", "negative"}));
  EXPECT_TRUE(fails_with([] { dextents<short, 1>(40000); }, {"40000", "32767"}));
  const layout_stride::mapping<Box> gapped(Box(2, 3, 4), std::array{1, 3, 9});
  EXPECT_TRUE(fails_with([&] { layout_left::mapping<Box>{gapped}; }, {"stride 3", "is not 2"}));
  EXPECT_EQ(layout_left_padded<>::mapping<Box>(gapped), gapped);
}

template <class Whole>
void expect_slices_name_the_right_elements(const Whole& whole, SeededRandom& draw) {
  const auto pick = [&](std::size_t r) {
    return static_cast<int>(draw(0, static_cast<std::size_t>(whole.extent(r)) - 1));
  };
  const int i = pick(0), j = pick(1), k = pick(2), step = static_cast<int>(draw(1, 3));
  const auto plane = submdspan(whole, full_extent, j, std::tuple(k, whole.extent(2)));
  const auto block = submdspan(whole, pair(i, whole.extent(0)), full_extent, pair(0, k + 1));
  const auto line = submdspan(whole, i, strided_slice{j, whole.extent(1) - j, step}, k);
  EXPECT_EQ(plane.extents(), extents(whole.extent(0), whole.extent(2) - k));
  EXPECT_EQ(&plane(i, plane.extent(1) - 1), &whole(i, j, whole.extent(2) - 1));
  EXPECT_EQ(&block(block.extent(0) - 1, j, k), &whole(whole.extent(0) - 1, j, k));
  EXPECT_EQ(line.extent(0), (whole.extent(1) - j + step - 1) / step);
  EXPECT_EQ(&line[line.extent(0) - 1], &whole(i, j + (line.extent(0) - 1) * step, k));
  EXPECT_EQ(&submdspan(whole, i, j, k)(), &whole(std::array{i, j, k}));
}

TEST(Submdspan, NamesTheElementsOfTheWholeInEveryLayout) {
  SeededRandom draw(5);
  int data[8 * 8 * 8];
  for (int trial = 0; trial != 50; ++trial) {
    const Box box(draw(1, 6), draw(1, 6), draw(1, 6));
    expect_slices_name_the_right_elements(mdspan(data, box), draw);
    expect_slices_name_the_right_elements(mdspan<int, Box, layout_left>(data, box), draw);
    expect_slices_name_the_right_elements(mdspan(data, layout_left_padded<4>::mapping<Box>(box)), draw);
    expect_slices_name_the_right_elements(mdspan(data, layout_right_padded<>::mapping<Box>(box, 8)), draw);
    expect_slices_name_the_right_elements(mdspan(data, layout_stride::mapping<Box>(box, std::array{8, 1, 64})), draw);
  }
  EXPECT_TRUE(fails_with([&] { submdspan(mdspan(data, 4), strided_slice{1, 4, 2}); }, {"[1, 5)", "extent is 4"}));
}

/// Holds its elements backwards, and slices itself.
struct Reversed {
  template <class Extents>
  struct mapping : outside::Tiled<1>::mapping<Extents> {
    using layout_type = Reversed;
    HEDDLE_FUNCTION constexpr int operator()(int i) const { return this->extents().extent(0) - 1 - i; }
    HEDDLE_FUNCTION friend constexpr auto submdspan_mapping(const mapping& whole, Range range) {
      const mapping part{outside::Tiled<1>::mapping<Extents>(Extents(range.second - range.first))};
      return submdspan_mapping_result<mapping>{part, static_cast<std::size_t>(whole(range.second - 1))};
    }
  };
};

TEST(Submdspan, UsesALayoutsOwnSlicing) {
  using Line = dextents<int, 1>;
  int data[] = {0, 1, 2, 3, 4};
  const mdspan whole(data, Reversed::mapping<Line>{outside::Tiled<1>::mapping<Line>(Line(5))});
  const auto part = submdspan(whole, Range(1, 3));
  static_assert(std::is_same_v<decltype(part), decltype(whole)>);
  EXPECT_EQ((Ints{part.extent(0), part(0), part(1)}), (Ints{2, 3, 2}));
}

HEDDLE_SPACE_SUITE(Mdspan);

HEDDLE_TEST(Mdspan, WorksOnAViewsElementsInKernels) {
  const View<int**, LayoutLeft, TypeParam> view("v", 3, 4);
  const mdspan<int, dextents<int, 2>, layout_left> whole = view;
  parallel_for(
      RangePolicy<TypeParam, int>(0, 4), HEDDLE_LAMBDA(int j) {
        const auto column = submdspan(whole, full_extent, j);
        const View<int*, LayoutLeft, TypeParam, MemoryUnmanaged> again = column;
        for (int i = 0; i != 3; ++i) column[i] = 10 * i;
        for (int i = 0; i != 3; ++i) again(i) += j + view.to_mdspan()(i, j);
      });
  EXPECT_EQ(elements_of(view), (Ints{0, 1, 2, 3, 20, 21, 22, 23, 40, 41, 42, 43}));
}

TEST(MdspanConversion, KeepsTheGapsOfABlockOrRefusesThem) {
  const View<int**, HostSpace> matrix("matrix", 5, 6);
  const auto block = subview(matrix, pair(1, 4), pair(2, 4));
  const View<const int**, HostSpace> again = block.to_mdspan();
  EXPECT_EQ(&again(2, 1), &matrix(3, 3));
  EXPECT_EQ(again.use_count(), 0);
  using Dense = mdspan<int, dextents<int, 2>>;
  EXPECT_TRUE(fails_with([&] { [[maybe_unused]] const Dense dense = block; }, {"stride 6", "is not 2"}));
  static_assert(!std::is_convertible_v<decltype(again), Dense> &&
                !std::is_convertible_v<View<int**, LayoutLeft, HostSpace>, Dense>);
}

TEST(MdspanConversion, ADataHandleSharesTheAllocation) {
  View<int**, HostSpace> first("first", 2, 3);
  const View<int*, HostSpace> flat(first.data_handle(), extents(6));
  first(1, 2) = 7;
  first = {};
  EXPECT_EQ((Ints{flat.use_count(), flat(5)}), (Ints{1, 7}));
  EXPECT_EQ(flat.label(), "first");
}

// Another library's mdspan, with only what the standard promises.
namespace other {

template <class T>
struct plain_accessor {
  using offset_policy = plain_accessor;
  using reference = T&;
  using data_handle_type = T*;
};

struct two_extents {
  using index_type = int;
  static constexpr std::size_t rank() { return 2; }
  static constexpr std::size_t rank_dynamic() { return 2; }
  static constexpr std::size_t static_extent(std::size_t /*r*/) { return dyn; }
  two_extents(int rows, int columns) : all{rows, columns} {}
  int extent(std::size_t r) const { return all[r]; }
  std::array<int, 2> all;
};

template <bool Strided>
struct rows {
  using extents_type = two_extents;
  using index_type = int;
  using layout_type = rows;
  explicit rows(const two_extents& given) requires(!Strided) : shape(given), steps{given.extent(1), 1} {}
  rows(const two_extents& given, const std::array<int, 2>& strides) requires Strided : shape(given), steps(strides) {}
  static constexpr bool is_always_strided() { return true; }
  const two_extents& extents() const { return shape; }
  int required_span_size() const { return (shape.extent(0) - 1) * steps[0] + (shape.extent(1) - 1) * steps[1] + 1; }
  int stride(std::size_t r) const { return steps[r]; }
  two_extents shape;
  std::array<int, 2> steps;
};

template <class T, class Extents, class Mapping, class Accessor = plain_accessor<T>>
struct span {
  using element_type = T;
  using extents_type = Extents;
  using index_type = int;
  using mapping_type = Mapping;
  using accessor_type = Accessor;
  using data_handle_type = T*;
  span(T* start, const Mapping& given) : data(start), map(given) {}
  static constexpr std::size_t static_extent(std::size_t /*r*/) { return dyn; }
  T* data_handle() const { return data; }
  const Mapping& mapping() const { return map; }
  bool is_exhaustive() const;
  T* data;
  Mapping map;
};

}  // namespace other

TEST(MdspanConversion, WorksWithAnotherLibrarysMdspan) {
  using Dense = other::span<int, other::two_extents, other::rows<false>>;
  using Strided = other::span<const int, other::two_extents, other::rows<true>>;
  const View<int**, HostSpace> matrix("matrix", 5, 6);
  const auto block = subview(matrix, pair(1, 4), pair(2, 4));
  const Dense dense = matrix;
  const Strided strided = block;
  EXPECT_EQ((View<int**, HostSpace>(dense)), matrix);
  const View<const int**, LayoutStride, HostSpace> back(strided);
  EXPECT_EQ(&back(2, 1), &matrix(3, 3));
  EXPECT_TRUE(fails_with([&] { [[maybe_unused]] const Dense gapped = block; }, {"\"matrix\"", "stride 6"}));
}

}  // namespace
}  // namespace mdspan_test
