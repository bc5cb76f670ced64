// Each pattern and policy as a node, with other data at each submission.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include <heddle/containers/sparse_grid.hpp>
#include <heddle/core.hpp>
#include <heddle/graph/graph.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test::graph_patterns_test {
namespace {

using namespace Experimental;

/// Enough for several blocks of a GPU.
constexpr int rows = 30, columns = 100, length = rows * columns;

struct Both {};

template <class Space>
struct Sums {
  using Team = typename TeamPolicy<Space>::member_type;

  HEDDLE_FUNCTION void operator()(int i, int& sum) const { sum += in(i); }
  HEDDLE_FUNCTION void operator()(int row, int column, int& sum) const { sum += in(row * columns + column); }
  HEDDLE_FUNCTION void operator()(Both /*tag*/, int i, int& sum, int& most) const {
    sum += in(i);
    most = heddle::max(most, in(i));
  }
  HEDDLE_FUNCTION void operator()(const Team& team, int& sum) const {
    const View<int*, typename Space::scratch_memory_space> row(team.team_scratch(1), columns);
    const int first = team.league_rank() * columns;
    parallel_for(TeamThreadRange(team, columns), [&](int k) { row(columns - 1 - k) = in(first + k); });
    team.team_barrier();
    parallel_for(TeamThreadRange(team, columns), [&](int k) { sum += row(k); });
  }

  View<int*, Space> in;
};

template <class Space>
struct Prefixes {
  HEDDLE_FUNCTION void operator()(int i, int& sum, bool final) const {
    sum += in(i);
    if (final) out(i) = sum;
  }
  View<int*, Space> in, out;
};

template <class V>
Ints randomise(const V& view, SeededRandom& draw) {
  Ints data(view.size());
  for (int& value : data) value = static_cast<int>(draw(0, 99));
  deep_copy(view, View<const int*, HostSpace>(data.data(), data.size()));
  return data;
}

HEDDLE_SPACE_SUITE(GraphPatterns);

HEDDLE_TEST(GraphPatterns, ReductionsSideBySideAreRightAtEverySubmission) {
  const Sums<TypeParam> sums{View<int*, TypeParam>("in", length)};
  const View<int*, TypeParam> results("results", 7);
  const auto result = [&](int k) { return View<int, TypeParam>(subview(results, k)); };
  const auto teams = TeamPolicy<TypeParam>(rows, AUTO).set_scratch_size(1, PerTeam(columns * sizeof(int)));
  const Graph<TypeParam> graph;
  const auto root = graph.root_node();
  root.then_parallel_reduce(length, sums, result(0));
  root.then_parallel_reduce("box", MDRangePolicy<TypeParam, Rank<2>>({0, 0}, {rows, columns}), sums, result(1));
  root.then_parallel_reduce(teams, sums, Sum<int, TypeParam>(result(2)));
  root.then_parallel_reduce(RangePolicy<TypeParam, Both>(0, length), sums, result(3), Max<int, TypeParam>(result(4)));
  root.then_parallel_reduce(0, sums, result(5));
  root.then_parallel_reduce(length, sums, join_into(result(6)));

  SeededRandom draw(1);
  for (int round = 0; round < 3; ++round) {
    const Ints data = randomise(sums.in, draw);
    deep_copy(results, -1);
    graph.submit();
    const int sum = std::accumulate(data.begin(), data.end(), 0), most = *std::max_element(data.begin(), data.end());
    EXPECT_EQ(elements_of(results), (Ints{sum, sum, sum, sum, most, 0, sum - 1}));
  }
}

HEDDLE_TEST(GraphPatterns, ScansAreRightAtEverySubmission) {
  const View<int*, TypeParam> in("in", length), once("once", length), twice("twice", length);
  const View<int, TypeParam> total("total");
  const Graph<TypeParam> graph;
  graph.root_node()
      .then_parallel_scan(length, Prefixes<TypeParam>{in, once})
      .then_parallel_scan("again", RangePolicy<TypeParam>(0, length), Prefixes<TypeParam>{once, twice}, total);

  SeededRandom draw(2);
  for (int round = 0; round < 3; ++round) {
    Ints expected = randomise(in, draw);
    graph.submit();
    for (int pass = 0; pass < 2; ++pass) std::partial_sum(expected.begin(), expected.end(), expected.begin());
    EXPECT_EQ(elements_of(twice), expected);
    EXPECT_EQ(on_host(total)(), expected.back());
  }
}

/// Too large to be a kernel's parameter.
template <class Space>
struct LookUp {
  HEDDLE_FUNCTION void operator()(int i) const { out(i) += table[8999 * i]; }
  View<int*, Space> out;
  int table[9000];
};

HEDDLE_TEST(GraphPatterns, EachNodeKeepsItsOwnLargeFunctor) {
  LookUp<TypeParam> look_up{View<int*, TypeParam>("out", 2), {}};
  const Graph<TypeParam> graph;
  GraphNodeRef<TypeParam> last = graph.root_node();
  for (const int value : {1, 100}) {
    look_up.table[0] = value;
    look_up.table[8999] = 2 * value;
    last = last.then_parallel_for(2, look_up);
  }
  graph.submit();
  graph.submit();
  EXPECT_EQ(elements_of(look_up.out), (Ints{202, 404}));
}

constexpr int most_nodes = 24;

/// Each node mixes the values of those that it names into its own.
HEDDLE_FUNCTION unsigned mixed(const unsigned* values, int node, unsigned named) {
  unsigned value = 7 * values[node] + static_cast<unsigned>(node);
  for (int other = 0; other < node; ++other) {
    if ((named >> other & 1) != 0) value = 31 * value + values[other];
  }
  return value;
}

template <class Space>
struct Mix {
  HEDDLE_FUNCTION void operator()() const { values(node) = mixed(values.data(), node, named); }
  View<unsigned*, Space> values;
  int node;
  unsigned named;
};

HEDDLE_TEST(GraphPatterns, RandomGraphsKeepEveryEdge) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    SeededRandom draw(seed);
    const View<unsigned*, TypeParam> values("values", most_nodes);
    const Graph<TypeParam> graph;
    std::vector<GraphNodeRef<TypeParam>> nodes;
    std::vector<unsigned> named(most_nodes), expected(most_nodes);
    for (int node = 0; node < most_nodes; ++node) {
      GraphNodeRef<TypeParam> after = graph.root_node();
      for (std::size_t edges = node == 0 ? 0 : draw(0, 3); edges > 0; --edges) {
        const std::size_t other = draw(0, nodes.size() - 1);
        named[node] |= 1U << other;
        after = when_all(after, nodes[other]);
      }
      nodes.emplace_back(after.then(Mix<TypeParam>{values, node, named[node]}));
    }
    for (int round = 0; round < 2; ++round) {
      graph.submit();
      for (int node = 0; node < most_nodes; ++node) expected[node] = mixed(expected.data(), node, named[node]);
    }
    EXPECT_EQ(elements_of(values), expected) << "seed " << seed;
  }
}

template <class Space>
struct Activate {
  HEDDLE_FUNCTION void operator()(int k) const { grid.activate(0, 0, k); }
  SparseGrid<float, 3, Space> grid;
};

template <class Space>
struct CountCells {
  HEDDLE_FUNCTION void operator()(typename SparseGrid<float, 3, Space>::cell_type /*cell*/, int& count) const {
    ++count;
  }
};

HEDDLE_TEST(GraphPatterns, TheCellsOfASparseGridAreCheckedAtEachSubmission) {
  const SparseGrid<float, 3, TypeParam> grid("grid", {8, 8, 16}, 2);
  const auto activate = [&](int k) { parallel_for(RangePolicy<TypeParam>(k, k + 1), Activate<TypeParam>{grid}); };
  activate(0);
  const View<int, TypeParam> count("count");
  const Graph<TypeParam> graph;
  graph.root_node().then_parallel_reduce(active_cells(grid), CountCells<TypeParam>(), count);
  graph.submit();
  EXPECT_EQ(on_host(count)(), 512);
  if constexpr (!is_gpu<TypeParam>) {  // A device aborts.
    activate(8);
    EXPECT_TRUE(fails_with([&] { graph.submit(); }, {"\"grid\"", "changed"}));
  }
}

HEDDLE_TEST(GraphPatterns, ADeviceTakesOnlyResultsThatItCanWrite) {
  const Sums<TypeParam> sums{numbered(View<int*, TypeParam>("in", 4))};
  const View<int, HostSpace> result("result");
  const Graph<TypeParam> graph;
  const auto add = [&] { graph.root_node().then_parallel_reduce("sum", 4, sums, result); };
  if constexpr (is_gpu<TypeParam>) {
    EXPECT_TRUE(fails_with(add, {"\"sum\"", "a View that the device can write"}));
  } else {
    add();
    graph.submit();
    EXPECT_EQ(result(), 10);
  }
}

}  // namespace
}  // namespace heddle::test::graph_patterns_test
