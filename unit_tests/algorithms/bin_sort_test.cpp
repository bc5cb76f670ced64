#include <heddle/algorithms/bin_sort.hpp>

#include <algorithm>
#include <vector>

#include <heddle/containers/dyn_rank_view.hpp>
#include <heddle/containers/dynamic_view.hpp>

#include "algorithms/vectors.hpp"
#include "support/errors.hpp"

namespace heddle::test::bin_sort_test {
namespace {

template <class V>
Ints ints_of(const V& view) {
  const auto elements = vector_of(view);
  return Ints(elements.begin(), elements.end());
}

/// A key is its own bin. It has no order within bins.
struct OwnBin {
  template <class V>
  HEDDLE_FUNCTION int bin(V& keys, const int& i) const {
    return keys(i);
  }
  int max_bins() const { return 4; }
};

template <class Space>
using LineSort = BinSort<View<int*, Space>, BinOp1D<View<int*, Space>>>;

HEDDLE_SPACE_SUITE(BinSorts);

HEDDLE_TEST(BinSorts, SortsARangeOfValuesByARangeOfKeys) {
  const auto keys = view_of<TypeParam>(Ints{7, 3, 9, 0, 5, 1, 8, 2});
  const auto values = view_of<TypeParam>(Ints{10, 11, 12, 13, 14, 15, 16, 17});
  LineSort<TypeParam> sorter(keys, 2, 7, {3, 0, 9}, true);
  sorter.create_permute_vector();
  sorter.sort(values, 1, 6);
  EXPECT_EQ(ints_of(sorter.get_permute_vector()), (Ints{3, 5, 4, 6, 2}));
  EXPECT_EQ(ints_of(sorter.get_bin_offsets()), (Ints{0, 2, 3, 4}));
  EXPECT_EQ(ints_of(sorter.get_bin_count()), (Ints{2, 1, 1, 1}));
  EXPECT_EQ(vector_of(values), (Ints{10, 12, 14, 13, 15, 11, 16, 17}));
  sorter.sort(keys);
  EXPECT_EQ(vector_of(keys), (Ints{7, 3, 0, 1, 5, 8, 9, 2}));
}

HEDDLE_TEST(BinSorts, MovesTheRowsOfADynRankView) {
  const auto storage = view_of<TypeParam>(Ints{20, 21, 0, 1, 10, 11});
  LineSort<TypeParam> sorter(view_of<TypeParam>(Ints{9, 0, 5}), {3, 0, 9});
  sorter.create_permute_vector();
  sorter.sort(DynRankView<int, LayoutRight, TypeParam>(storage.data(), 3, 2));
  EXPECT_EQ(vector_of(storage), (Ints{0, 1, 10, 11, 20, 21}));
}

HEDDLE_TEST(BinSorts, TakesDynamicViewsAsKeysAndAsValues) {
  using Chunked = Experimental::DynamicView<int*, TypeParam>;
  const auto chunked = [](const Ints& elements) {
    Chunked view("chunked", 2, 16);
    view.resize_serial(elements.size());
    heddle::deep_copy(view, view_of<TypeParam>(elements));
    return view;
  };
  const auto elements_of = [](const Chunked& view) {
    const View<int*, TypeParam> block("block", view.size());
    heddle::deep_copy(block, view);
    return vector_of(block);
  };
  const Chunked keys = chunked({7, 3, 9, 0, 5, 1, 8, 2}), values = chunked({10, 11, 12, 13, 14, 15, 16, 17});
  BinSort<Chunked, BinOp1D<Chunked>> sorter(keys, 2, 7, {3, 0, 9}, true);
  sorter.create_permute_vector();
  sorter.sort(values, 1, 6);
  EXPECT_EQ(elements_of(values), (Ints{10, 12, 14, 13, 15, 11, 16, 17}));
  sorter.sort(keys);
  EXPECT_EQ(elements_of(keys), (Ints{7, 3, 0, 1, 5, 8, 9, 2}));
}

HEDDLE_TEST(BinSorts, AgreesWithAStableSortAndCanBeRunAgain) {
  SeededRandom draw(1);
  for (const std::size_t count : Sizes{0, 1, 50, is_gpu<TypeParam> ? 700 : 12000}) {
    for (const bool within : {false, true}) {
      const View<int*, TypeParam> keys("keys", count);
      LineSort<TypeParam> sorter(TypeParam(), keys, {128, 0, 1024}, within);
      sorter.create_permute_vector(TypeParam());
      const Ints given = random_ints(draw, count, 1024);
      deep_copy(keys, view_of<TypeParam>(given));
      sorter.create_permute_vector(TypeParam());

      Ints order = indices(count), counts(129), offsets(129);
      const int width = within ? 1 : 8;
      std::stable_sort(order.begin(), order.end(), [&](int i, int j) { return given[i] / width < given[j] / width; });
      for (const int key : given) ++counts[key / 8];
      for (std::size_t bin = 1; bin < 129; ++bin) offsets[bin] = offsets[bin - 1] + counts[bin - 1];
      ASSERT_EQ(ints_of(sorter.get_permute_vector()), order);
      ASSERT_EQ(ints_of(sorter.get_bin_count()), counts);
      ASSERT_EQ(ints_of(sorter.get_bin_offsets()), offsets);
    }
  }
}

HEDDLE_TEST(BinSorts, OrdersPointsByCellAndKeepsStraysInTheNearest) {
  using Points = View<double* [3], LayoutRight, TypeParam>;
  const auto cells = view_of<TypeParam>(std::vector{.6, .4, .3, /**/ 1., 1., 1., /**/ -5., .1, .3, /**/ .6, .5, .3});
  const Points points(cells.data(), 4);
  int bins[] = {2, 3, 4};
  double least[] = {0, 0, 0}, most[] = {1, 1, 1};
  BinSort<Points, BinOp3D<Points>> sorter(points, BinOp3D<Points>(bins, least, most), true);
  sorter.create_permute_vector();
  sorter.sort(points);
  Ints counts(24);
  counts[1] = counts[23] = 1;
  counts[17] = 2;
  EXPECT_EQ(ints_of(sorter.get_bin_count()), counts);
  EXPECT_EQ(vector_of(cells), (std::vector{-5., .1, .3, /**/ .6, .5, .3, /**/ .6, .4, .3, /**/ 1., 1., 1.}));

  const auto blocks = numbered(View<int***, LayoutLeft, TypeParam>("blocks", 5, 1, 2));
  sorter.sort(TypeParam(), blocks);
  EXPECT_EQ(elements_of(blocks), (Ints{5, 6, 7, 8, 1, 2, 3, 4, 9, 10}));
}

HEDDLE_TEST(BinSorts, TakesBinsAndBoundsWorkedOutFromOneKeyOrNone) {
  const auto keys = view_of<TypeParam>(Ints{7});
  LineSort<TypeParam> one(keys, {0, 7, 7}, true);
  one.create_permute_vector();
  EXPECT_EQ(ints_of(one.get_bin_count()), (Ints{1}));
  LineSort<TypeParam> none(keys, 0, 0, {2, reduction_identity<int>::min(), reduction_identity<int>::max()}, true);
  none.create_permute_vector();
  EXPECT_EQ(ints_of(none.get_bin_count()), (Ints{0, 0, 0}));
  using Real = reduction_identity<double>;
  EXPECT_EQ((BinOp1D<View<double*, TypeParam>>(2, Real::min(), Real::max()).max_bins()), 3);
}

HEDDLE_TEST(BinSorts, NamesWhatIsWrong) {
  using Keys = View<int*, TypeParam>;
  const auto keys = view_of<TypeParam>(Ints{3, 1, -2, 7}, "keys"), values = view_of<TypeParam>(Ints{1, 2, 3}, "values");
  BinSort<Keys, OwnBin> own(keys, OwnBin());
  EXPECT_TRUE(fails_with([&] { own.create_permute_vector(); }, {"\"keys\"", "key 2 is in bin -2", "is 4"}));
  EXPECT_TRUE(fails_with([&] { own.sort(keys); }, {"create_permute_vector first"}));
  EXPECT_TRUE(fails_with([&] { own.sort(values); }, {"4 keys in \"keys\"", "3 values in \"values\""}));
  EXPECT_NO_THROW(own.sort(Keys("none", 0)));
  EXPECT_TRUE(fails_with([&] { own.sort(values, 0, 4); }, {"[0, 4)", "3 elements"}));
  EXPECT_TRUE(fails_with([&] { BinSort<Keys, OwnBin>(keys, 1, 5, OwnBin()); }, {"[1, 5)", "4 elements"}));
  EXPECT_TRUE(
      fails_with([&] { BinSort<Keys, OwnBin>(values, OwnBin(), true).create_permute_vector(); }, {"operator()"}));
  EXPECT_TRUE(fails_with([] { BinOp1D<Keys>(-1, 0, 9); }, {"BinOp1D", "bins is -1"}));
  EXPECT_TRUE(fails_with([] { BinOp1D<Keys>(4, 9, 2); }, {"BinOp1D", "9 to 2"}));
  EXPECT_EQ(vector_of(keys), (Ints{3, 1, -2, 7}));
}

}  // namespace
}  // namespace heddle::test::bin_sort_test
