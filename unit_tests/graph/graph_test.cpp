// Building, owning and submitting graphs.
#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <heddle/core.hpp>
#include <heddle/graph/graph.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test::graph_test {
namespace {

using namespace Experimental;

struct Twice {};

/// Appends a digit, so that the number tells which nodes ran and in what order.
template <class Memory>
struct Append {
  HEDDLE_FUNCTION void operator()() const { digits() = 10 * digits() + digit; }
  HEDDLE_FUNCTION void operator()(Twice /*tag*/) const { digits() = 100 * digits() + 11 * digit; }
  HEDDLE_FUNCTION void operator()(int /*i*/) const { (*this)(); }

  View<long long, Memory> digits;
  int digit;
};

template <class Space>
struct Digits {
  Append<Space> operator[](int digit) const { return {view, digit}; }
  long long value() const { return on_host(view)(); }
  View<long long, Space> view{"digits"};
};

HEDDLE_SPACE_SUITE(Graphs);

HEDDLE_TEST(Graphs, NothingRunsUntilEachSubmission) {
  const Digits<TypeParam> digits;
  const auto graph = create_graph<TypeParam>(
      [&](const auto& root) { root.then_parallel_for(1, digits[1]).then_parallel_for("second", 1, digits[2]); });
  graph.instantiate();
  EXPECT_EQ(digits.value(), 0);
  for (int round = 0; round < 3; ++round) graph.submit();
  EXPECT_EQ(digits.value(), 121212);
}

HEDDLE_TEST(Graphs, ThenTakesALabelAnInstanceAndATag) {
  const Digits<TypeParam> digits;
  const TypeParam space = new_instance<TypeParam>();
  const auto device = get_device_handle(space);
  const Graph graph(device);
  const ThenPolicy<Twice> twice;
  GraphNodeRef<TypeParam> last = graph.root_node();
  last = last.then(digits[1]);
  last = last.then(std::string("label"), digits[2]);
  last = last.then(space, digits[3]);
  last = last.then("label", space, digits[4]);
  last = last.then(node_props("label", device), digits[5]);
  last = last.then(twice, digits[6]);
  last = last.then(node_props("label"), twice, digits[7]);
  last = last.then("label", space, twice, digits[8]);
  last = last.then_parallel_for(node_props(device), RangePolicy<TypeParam>(0, 1), digits[9]);
  graph.submit(space);
  EXPECT_EQ(digits.value(), 123456677889);
  EXPECT_EQ(graph.get_execution_space(), space);
  EXPECT_EQ(graph.get_device_handle(), device);
}

HEDDLE_TEST(Graphs, ASubmissionKeepsTheOrderOfItsInstanceAndOfEarlierOnes) {
  const Digits<TypeParam> digits;
  const TypeParam first = new_instance<TypeParam>(), second = new_instance<TypeParam>();
  const Graph<TypeParam> graph;
  graph.root_node().then(digits[2]);
  graph.instantiate();
  parallel_for(RangePolicy<TypeParam>(first, 0, 1), digits[1]);
  graph.submit(first);
  graph.submit(second);
  parallel_for(RangePolicy<TypeParam>(second, 0, 1), digits[3]);
  EXPECT_EQ(digits.value(), 1223);
}

HEDDLE_TEST(Graphs, TheFirstSubmissionFollowsAllEarlierWork) {
  const Digits<TypeParam> digits;
  const TypeParam other = new_instance<TypeParam>();
  const Graph<TypeParam> graph;
  graph.root_node().then(digits[2]);
  parallel_for(RangePolicy<TypeParam>(0, 1), digits[1]);
  graph.submit(other);
  other.fence();
  EXPECT_EQ(digits.value(), 12);
}

HEDDLE_TEST(Graphs, AHostNodeRunsBetweenItsNeighbours) {
  using Shared = std::conditional_t<is_gpu<TypeParam>, SharedHostPinnedSpace, HostSpace>;
  const View<long long, Shared> digits("digits");
  const Graph<TypeParam> graph;
  graph.root_node()
      .then(Append<Shared>{digits, 1})
      .then_host("counting",
                 [digits, count = std::make_unique<int>(2)]() mutable {
                   const View<int, HostSpace> temporary("temporary");
                   deep_copy(temporary, (*count)++);
                   digits() = 10 * digits() + temporary();
                 })
      .then(Append<Shared>{digits, 9});
  graph.submit();
  graph.submit();
  fence();
  EXPECT_EQ(digits(), 129139);
}

HEDDLE_TEST(Graphs, TheLastHandleWaitsAndLetsGoOfTheFunctors) {
  const Digits<TypeParam> digits;
  int host_runs = 0;
  std::optional<Graph<TypeParam>> graph(std::in_place);
  const auto node = graph->root_node().then(digits[1]).then_host([&] { ++host_runs; });
  EXPECT_EQ(digits.view.use_count(), 2);
  std::optional<Graph<TypeParam>> copy = graph;
  graph.reset();
  copy->submit();
  copy.reset();
  EXPECT_EQ(host_runs, 1);
  EXPECT_EQ(digits.view.use_count(), 1);
  EXPECT_EQ(digits.value(), 1);
  EXPECT_TRUE(fails_with([&] { node.then("late", digits[2]); }, {"\"late\"", "destroyed"}));
}

HEDDLE_TEST(Graphs, EmptyGraphsAndRangesKeepTheirEdges) {
  Graph<TypeParam>().submit();
  const Digits<TypeParam> digits;
  const Graph<TypeParam> graph;
  const auto empty = graph.root_node().then(digits[1]).then_parallel_for(0, digits[7]);
  when_all(empty, empty, graph.root_node()).then(digits[2]);
  graph.submit();
  EXPECT_EQ(digits.value(), 12);
}

HEDDLE_TEST(Graphs, AReferenceConvertsOnlyByErasingParts) {
  const Digits<TypeParam> digits;
  const Graph<TypeParam> graph;
  const auto first = graph.root_node().then_parallel_for(1, digits[1]);
  const auto second = first.then_host([] {});
  using First = std::remove_const_t<decltype(first)>;
  using Second = std::remove_const_t<decltype(second)>;
  using Erased = GraphNodeRef<TypeParam>;
  static_assert(std::is_same_v<typename Second::graph_predecessor, First>);
  static_assert(std::is_convertible_v<Second, GraphNodeRef<TypeParam, typename Second::graph_kernel, Erased>>);
  static_assert(std::is_convertible_v<Second, GraphNodeRef<TypeParam, TypeErasedTag, First>>);
  static_assert(!std::is_convertible_v<Erased, First> && !std::is_convertible_v<Second, First>);
  static_assert(First::node_kind == GraphNodeKind::Kernel && Second::node_kind == GraphNodeKind::Host);
  static_assert(decltype(when_all(first, second))::node_kind == GraphNodeKind::Aggregate);
  static_assert(Erased::node_kind == GraphNodeKind::TypeErased);
  EXPECT_EQ(graph.root_node().get_node_kind(), GraphNodeKind::Root);
  EXPECT_EQ(Erased(first).get_node_kind(), GraphNodeKind::Kernel);
  EXPECT_EQ(Erased(second).get_node_kind(), GraphNodeKind::Host);
  EXPECT_EQ(when_all(first, second).get_node_kind(), GraphNodeKind::Aggregate);
}

HEDDLE_TEST(Graphs, MisuseIsNamed) {
  const Digits<TypeParam> digits;
  Graph<TypeParam> graph;
  const Graph<TypeParam> other;
  const auto root = graph.root_node();
  EXPECT_TRUE(fails_with([&] { when_all(root, other.root_node()); }, {"when_all", "same graph"}));
  EXPECT_TRUE(fails_with([&] { GraphNodeRef<TypeParam>().then(digits[1]); }, {"no graph"}));
  EXPECT_TRUE(
      fails_with([&] { root.then_parallel_for("back", RangePolicy<TypeParam>(3, 1), digits[1]); }, {"\"back\""}));
  root.then(digits[2]);
  graph.submit();
  EXPECT_TRUE(fails_with([&] { root.then("more", digits[3]); }, {"\"more\"", "no more nodes"}));
  EXPECT_TRUE(fails_with([&] { graph.instantiate(); }, {"instantiate", "already"}));
  const Graph<TypeParam> moved = std::move(graph);
  EXPECT_TRUE(fails_with([&] { graph.submit(); }, {"moved from"}));  // NOLINT(bugprone-use-after-move)
  moved.submit();
  EXPECT_EQ(digits.value(), 22);
}

}  // namespace
}  // namespace heddle::test::graph_test
