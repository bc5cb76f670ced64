#include <heddle/containers/crs.hpp>

#include <random>

#include "support/errors.hpp"
#include "support/rows.hpp"
#include "support/spaces.hpp"

namespace heddle::test::crs_test {
namespace {

HEDDLE_SPACE_SUITE(CompressedRows);

template <class Space>
using IntCrs = Crs<int, Space, void, int>;

/// Row r holds r, r + 1 and so on: `extra` entries more than r % 4.
struct Ramps {
  HEDDLE_FUNCTION int operator()(int row, int* fill) const {
    for (int k = 0; fill != nullptr && k < row % 4 + extra; ++k) fill[k] = row + k;
    return row % 4 + extra;
  }
  int extra = 0;
};

HEDDLE_TEST(CompressedRows, CountAndFillMakesEachRow) {
  for (const int rows : {0, 1, 2, 5, 300}) {
    IntCrs<TypeParam> graph;
    count_and_fill_crs(graph, rows, Ramps{});
    Lists expected(rows);
    for (int row = 0; row < rows; ++row)
      for (int k = 0; k < row % 4; ++k) expected[row].push_back(row + k);
    EXPECT_EQ(graph.row_map.size(), rows + 1U);
    EXPECT_EQ(lists_of(graph), expected);
  }
}

HEDDLE_TEST(CompressedRows, TheTransposeListsTheRowsThatHoldEachIndex) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 8; ++trial) {
    const unsigned rows = random() % 60, columns = trial % 2 == 0 ? rows : 1 + random() % 90;
    Lists lists(rows), expected(rows);
    for (unsigned row = 0; row < rows; ++row) {
      for (unsigned k = random() % 5; k > 0; --k) {
        const unsigned column = random() % columns;
        lists[row].push_back(static_cast<int>(column));
        if (column >= expected.size()) expected.resize(column + 1);
        expected[column].push_back(static_cast<int>(row));
      }
    }
    auto graph = crs_of<IntCrs<TypeParam>>(lists);
    transpose_crs(graph, graph);
    EXPECT_EQ(lists_of(graph), expected);
  }
  IntCrs<TypeParam> none;
  transpose_crs(none, IntCrs<TypeParam>());
  EXPECT_EQ(none.numRows(), 0);
}

HEDDLE_TEST(CompressedRows, CountsBecomeARowMap) {
  typename IntCrs<TypeParam>::row_map_type counts;
  get_crs_transpose_counts(counts, crs_of<IntCrs<TypeParam>>({{2, 0}, {}, {2, 2}}), "uses");
  EXPECT_EQ(counts.label(), "uses");
  EXPECT_EQ(get_crs_row_map_from_counts(counts, counts), 4);
  const auto starts = on_host(counts);
  EXPECT_EQ(std::vector<int>(starts.data(), starts.data() + starts.size()), (std::vector<int>{0, 1, 1, 4}));
}

HEDDLE_TEST(CompressedRows, BadInputIsRefusedAndChangesNothing) {
  auto graph = crs_of<IntCrs<TypeParam>>({{1}, {-3}});
  EXPECT_TRUE(fails_with([&] { count_and_fill_crs(graph, -1, Ramps{}); }, {"-1 rows"}));
  EXPECT_TRUE(fails_with([&] { count_and_fill_crs(graph, 3, Ramps{-1}); }, {"row 0", "negative"}));
  EXPECT_TRUE(fails_with([&] { count_and_fill_crs(graph, 2, Ramps{1 << 30}); }, {"2147483649", "32 bits"}));
  EXPECT_TRUE(fails_with([&] { transpose_crs(graph, graph); }, {"\"edges\"", "-3"}));
  EXPECT_EQ(lists_of(graph), (Lists{{1}, {-3}}));
  graph.entries = decltype(graph.entries)("short", 1);
  EXPECT_TRUE(fails_with([&] { transpose_crs(graph, graph); }, {"\"starts\"", "row 1", "1 entries"}));
}

TEST(CompressedRowsOnHost, TheFunctorMayBeAHostLambda) {
  const Lists lists{{4, 7}, {}, {1}, {}};
  Crs<int, HostSpace> graph;
  count_and_fill_crs(graph, lists.size(), [&](std::size_t row, int* fill) {
    if (fill != nullptr) std::copy(lists[row].begin(), lists[row].end(), fill);
    return lists[row].size();
  });
  EXPECT_EQ(lists_of(graph), lists);
}

}  // namespace
}  // namespace heddle::test::crs_test
