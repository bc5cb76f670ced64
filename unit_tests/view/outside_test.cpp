// Views with a layout or an accessor from outside the library.
#include "support/outside.hpp"

#include <gtest/gtest.h>

#include <type_traits>
#include <vector>

#include <heddle/core.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace outside_test {
namespace {

using namespace heddle;
using namespace heddle::test;
using outside::Dual;

template <class Space>
using Tiles = View<int**, outside::Tiled<4>, Space>;
template <class Space, class Layout = LayoutRight>
using Duals = View<Dual**, Layout, Space, outside::DualAccessor<Dual>>;

template <class V>
auto box_of(const V& view) {
  return MDRangePolicy<typename V::execution_space, Rank<2>, IndexType<int>>({0, 0}, {view.extent(0), view.extent(1)});
}

template <class V>
V with_positions(const V& view) {
  parallel_for(
      box_of(view), HEDDLE_LAMBDA(int i, int j) { view(i, j) = 100 * i + j; });
  return view;
}

template <class V>
V with_derivatives(const V& view) {
  parallel_for(
      box_of(view), HEDDLE_LAMBDA(int i, int j) {
        for (std::size_t k = 0; k != view.accessor().width; ++k) view(i, j)[k] = 100 * i + j + 0.25 * double(k);
      });
  return view;
}

/// Row by row, as the host reads a copy.
template <class V>
std::vector<double> numbers_of(const V& view) {
  const auto host = on_host(view);
  std::vector<double> numbers;
  for (int i = 0; i != host.extent_int(0); ++i) {
    for (int j = 0; j != host.extent_int(1); ++j) {
      if constexpr (std::is_same_v<typename V::non_const_value_type, Dual>) {
        for (std::size_t k = 0; k != host.accessor().width; ++k) numbers.push_back(host(i, j)[k]);
      } else {
        numbers.push_back(host(i, j));
      }
    }
  }
  return numbers;
}

/// What numbers_of gives where element (i, j) is `position(i, j)`, or is all zeros if that is negative.
template <class Position>
std::vector<double> expected(int rows, int columns, int width, const Position& position) {
  std::vector<double> numbers;
  for (int e = 0; e != rows * columns * width; ++e) {
    const int value = position(e / width / columns, e / width % columns);
    numbers.push_back(value < 0 ? 0 : value + 0.25 * (e % width));
  }
  return numbers;
}
int position(int i, int j) { return 100 * i + j; }

HEDDLE_SPACE_SUITE(OutsideLayout);

HEDDLE_TEST(OutsideLayout, PlacesEachElementWhereItsMappingSays) {
  const auto tiles = with_positions(Tiles<TypeParam>("tiles", 5, 6));
  EXPECT_EQ((Sizes{tiles.size(), tiles.span()}), (Sizes{30, 64}));
  const auto raw = elements_of(View<int*, TypeParam>(tiles.data(), 64));
  EXPECT_EQ((Ints{raw[0], raw[3], raw[4], raw[16], raw[21], raw[32], raw[49]}), (Ints{0, 3, 100, 4, 105, 400, 405}));
}

HEDDLE_TEST(OutsideLayout, IsCopiedToAndFromOtherLayoutsAndSides) {
  for (const int rows : {8, 5, 0}) {
    const auto tiles = with_positions(Tiles<TypeParam>("tiles", rows, 12));
    const View<double**, LayoutLeft, HostSpace> columns("columns", rows, 12);
    const View<int**, outside::Tiled<3>, TypeParam> others("others", rows, 12);
    const Tiles<TypeParam> twin("twin", rows, 12);
    deep_copy(columns, tiles);
    deep_copy(others, columns);
    deep_copy(TypeParam(), twin, tiles);
    EXPECT_EQ(numbers_of(columns), expected(rows, 12, 1, position));
    EXPECT_EQ(numbers_of(others), expected(rows, 12, 1, position));
    EXPECT_EQ(numbers_of(twin), expected(rows, 12, 1, position));
  }
  EXPECT_TRUE(fails_with([] { deep_copy(Tiles<TypeParam>("to", 4, 8), Tiles<TypeParam>("from", 8, 4)); },
                         {"\"from\" (8 x 4)", "\"to\" (4 x 8)"}));
}

HEDDLE_TEST(OutsideLayout, HasSubviewsThatShareItsElements) {
  const auto tiles = with_positions(Tiles<TypeParam>("tiles", 9, 10));
  const auto block = subview(tiles, pair(3, 8), pair(2, 7));
  const auto inner = subview(block, pair(1, 3), ALL);
  EXPECT_EQ(tiles.use_count(), 3);
  EXPECT_EQ(numbers_of(inner), expected(2, 5, 1, [](int i, int j) { return position(i + 4, j + 2); }));

  const View<int*, TypeParam> column("column", 5);
  deep_copy(column, subview(block, ALL, 4));
  EXPECT_EQ(elements_of(column), (Ints{306, 406, 506, 606, 706}));
  int corner = 0;
  deep_copy(corner, subview(tiles, 8, 9));
  EXPECT_EQ(corner, 809);

  deep_copy(inner, 0);
  EXPECT_EQ(numbers_of(tiles),
            expected(9, 10, 1, [](int i, int j) { return i >= 4 && i < 6 && j >= 2 && j < 7 ? 0 : position(i, j); }));
  EXPECT_TRUE(fails_with([&] { subview(block, pair(0, 6), ALL); }, {"\"tiles\"", "[0, 6)"}));
}

HEDDLE_TEST(OutsideLayout, CopiesBetweenOverlappingPartsReadTheOldValues) {
  const auto tiles = with_positions(Tiles<TypeParam>("tiles", 40, 7));
  deep_copy(subview(tiles, pair(1, 40), ALL), subview(tiles, pair(0, 39), ALL));
  EXPECT_EQ(numbers_of(tiles), expected(40, 7, 1, [](int i, int j) { return position(i > 0 ? i - 1 : 0, j); }));
}

HEDDLE_TEST(OutsideLayout, ResizeKeepsTheCorner) {
  auto tiles = with_positions(Tiles<TypeParam>("tiles", 5, 9));
  resize(tiles, 7, 6);
  EXPECT_EQ(numbers_of(tiles), expected(7, 6, 1, [](int i, int j) { return i < 5 ? position(i, j) : 0; }));
  realloc(tiles, 7, 6);
  EXPECT_EQ(numbers_of(tiles), std::vector<double>(42));
}

HEDDLE_TEST(OutsideLayout, ServesAsScratch) {
  using Scratch = View<int**, outside::Tiled<4>, typename TypeParam::scratch_memory_space>;
  using Policy = TeamPolicy<TypeParam>;
  const auto from = with_positions(View<int**, TypeParam>("from", 5, 6));
  const Tiles<TypeParam> to("to", 5, 6);
  EXPECT_EQ(Scratch::required_allocation_size(5, 6), 64 * sizeof(int));
  parallel_for(
      Policy(1, AUTO).set_scratch_size(0, PerTeam(Scratch::shmem_size(5, 6))),
      HEDDLE_LAMBDA(const typename Policy::member_type& team) {
        const Scratch staged(team.team_scratch(0), 5, 6);
        Experimental::local_deep_copy(team, staged, from);
        Experimental::local_deep_copy(team, to, staged);
      });
  EXPECT_EQ(numbers_of(to), expected(5, 6, 1, position));
}

HEDDLE_SPACE_SUITE(OutsideAccessor);

HEDDLE_TEST(OutsideAccessor, DecidesTheSizeAndOrderOfTheAllocation) {
  const auto duals = with_derivatives(Duals<TypeParam>("duals", 1, 2, 3));
  static_assert(std::is_same_v<decltype(duals.data()), double*>);
  EXPECT_EQ(elements_of(View<double*, TypeParam>(duals.data(), 6)), (std::vector{0.0, 1.0, 0.25, 1.25, 0.5, 1.5}));
  EXPECT_EQ(Duals<TypeParam>::required_allocation_size(1, 2, 3), 6 * sizeof(double));

  const Duals<TypeParam> by_option(view_alloc("by option", AccessorArg_t{3}), 1, 2);
  const Duals<TypeParam> wrapped(duals.data(), duals.mapping(), duals.accessor());
  const typename Duals<TypeParam>::const_type constant = duals;
  EXPECT_EQ(numbers_of(by_option), std::vector<double>(6));
  EXPECT_EQ(numbers_of(wrapped), expected(1, 2, 3, position));
  EXPECT_EQ(numbers_of(constant), expected(1, 2, 3, position));
  EXPECT_TRUE(fails_with([] { Duals<TypeParam>("vast", 1 << 20, 1 << 20, 1 << 30); }, {"\"vast\"", "overflows"}));
}

HEDDLE_TEST(OutsideAccessor, KeepsTheDerivativesOfASubviewThroughMirrorsAndCopies) {
  const auto duals = with_derivatives(Duals<TypeParam>("duals", 6, 5, 3));
  // These rows are one run of values, but not of scalars.
  const auto rows = subview(duals, pair(2, 4), ALL);
  const auto mirror = create_mirror(rows);
  deep_copy(mirror, rows);
  EXPECT_EQ(mirror.accessor().stride, 10U);
  EXPECT_EQ(numbers_of(mirror), expected(2, 5, 3, [](int i, int j) { return position(i + 2, j); }));

  deep_copy(subview(duals, pair(0, 2), ALL), mirror);
  deep_copy(subview(duals, ALL, 4), Dual());
  EXPECT_EQ(numbers_of(duals),
            expected(6, 5, 3, [](int i, int j) { return j == 4 ? -1 : position(i < 2 ? i + 2 : i, j); }));
}

HEDDLE_TEST(OutsideAccessor, IsCopiedToAndFromPlainElements) {
  const auto duals = with_derivatives(Duals<TypeParam, LayoutLeft>("duals", 3, 4, 2));
  const View<Dual**, HostSpace> plain("plain", 3, 4);
  deep_copy(plain, duals);
  EXPECT_EQ(plain(2, 3).part[1], 203.25);
  const Duals<TypeParam, outside::Tiled<2>> tiled("tiled", 3, 4, 2);
  deep_copy(tiled, plain);
  EXPECT_EQ(numbers_of(tiled), expected(3, 4, 2, position));
}

HEDDLE_TEST(OutsideAccessor, ResizeKeepsTheWidth) {
  auto duals = with_derivatives(Duals<TypeParam>("duals", 2, 3, 3));
  resize(duals, 4, 2);
  EXPECT_EQ(numbers_of(duals), expected(4, 2, 3, [](int i, int j) { return i < 2 ? position(i, j) : -1; }));
  EXPECT_TRUE(fails_with([&] { resize(duals, 4, 2, 2); }, {"\"duals\"", "use realloc"}));
  realloc(duals, 4, 2, 2);
  EXPECT_EQ(numbers_of(duals), std::vector<double>(16));
}

/// Stands for one that assumes an alignment, which a subview does not have.
struct WholeOnly : default_accessor<int> {
  using offset_policy = default_accessor<int>;
};

TEST(OffsetPolicy, IsTheAccessorOfASubview) {
  using V = View<int* [3], HostSpace, WholeOnly>;
  const V whole("whole", 8, 3);
  const auto row = subview(whole, 5, ALL);
  static_assert(std::is_same_v<decltype(row)::accessor_type, default_accessor<int>>);
  EXPECT_EQ(&row(1), whole.data() + 16);
  EXPECT_EQ(V::required_allocation_size(8, 3), 24 * sizeof(int));
}

HEDDLE_SPACE_SUITE(MdspanArguments);

HEDDLE_TEST(MdspanArguments, ChooseTheIndexTypeAndWhichExtentsAreStatic) {
  using V = View<int, extents<int, 3, dynamic_extent>, layout_left, TypeParam>;
  static_assert(std::is_same_v<typename V::index_type, int> && sizeof(V) < sizeof(View<int**, LayoutLeft, TypeParam>));
  auto view = with_positions(V("v", 4));
  EXPECT_EQ(extents_of(view), (Sizes{3, 4}));
  const View<const int**, LayoutLeft, TypeParam> classic = view;
  EXPECT_EQ(numbers_of(classic), expected(3, 4, 1, position));

  const auto columns = subview(view, ALL, pair(1, 3));
  static_assert(std::is_same_v<typename decltype(columns)::mapping_type, typename V::mapping_type>);
  EXPECT_EQ(numbers_of(columns), expected(3, 2, 1, [](int i, int j) { return position(i, j + 1); }));
  resize(view, 2);
  EXPECT_EQ(numbers_of(view), expected(3, 2, 1, position));
}

TEST(IndexType, AnIndexTypeMustHoldEveryOffset) {
  using Narrow = View<char, dextents<short, 2>, layout_right, HostSpace>;
  EXPECT_TRUE(fails_with([] { Narrow("narrow", 200, 200); }, {"\"narrow\"", "40000", "32767"}));
  EXPECT_TRUE(fails_with([] { Narrow(View<char**, HostSpace>("wide", 200, 200)); }, {"\"wide\"", "40000", "32767"}));
  char any = 0;
  EXPECT_TRUE(fails_with([&] { Narrow(&any, 200, 200); }, {"40000", "32767"}));
  EXPECT_TRUE(fails_with([&] { Narrow(&any, 0, 70000); }, {"70000", "32767"}));
}

}  // namespace
}  // namespace outside_test
