// Missing edges in graphs, and memory of the wrong device.
#include <heddle/graph/graph.hpp>

#include "planted/planted.hpp"

namespace heddle::test::graphs_test {
namespace {

using Experimental::when_all;
using Node = Experimental::GraphNodeRef<Check>;

struct Fill {
  void operator()(int i) const { to(i) = value; }
  Doubles to;
  double value;
};

struct Assign {
  void operator()(int i) const { to(i) = from(i); }
  Doubles to, from;
};

PLANTED_BUG(ANodeReadsWhatItsSiblingWrites, "data race between nodes of a graph.*View \"x\".*in a graph.*in a graph") {
  const Doubles x("x", 50), y("y", 50);
  const Experimental::Graph graph;
  const Node fill = graph.root_node().then_parallel_for("fill", 50, Fill{x, 1});
  (fixed ? fill : graph.root_node()).then_parallel_for("copy", 50, Assign{y, x});
  graph.submit();
}

// Nodes with no label go by the types of their functors.
PLANTED_BUG(AJoinLeavesOutAReader, "data race between nodes of a graph.*View \"x\".*parallel_for \"[^ ]*Assign\"") {
  const Doubles x("x", 50), y("y", 50), z("z", 50);
  const Experimental::Graph graph;
  const Node fill = graph.root_node().then_parallel_for(50, Fill{x, 1});
  const Node left = fill.then_parallel_for(50, Assign{y, x}), right = fill.then_parallel_for(50, Assign{z, x});
  const Node far = left.then_parallel_for(50, Fill{y, 3});
  when_all(far, fixed ? right : left).then_parallel_for(50, Fill{x, 2});
  graph.submit();
  graph.submit();
}

PLANTED_BUG(AHostNodeReadsWhatItsSiblingWrites, "data race between nodes of a graph.*View \"x\".*then_host \"print\"") {
  const View<double*, SharedSpace> x("x", 50);
  const Experimental::Graph graph;
  double seen = 0;
  const Node fill = graph.root_node().then_parallel_for(50, Fill{x, 1});
  (fixed ? fill : graph.root_node()).then_host("print", [&] { seen = x(3); });
  graph.submit();
  fence();
  EXPECT_EQ(seen, 1);
}

PLANTED_BUG(TheHostReadsBeforeASubmissionEnds, "missing fence before the host.*\"fill\" in a graph") {
  const View<double*, SharedSpace> x("x", 50);
  const Experimental::Graph graph;
  graph.root_node().then_parallel_for("fill", 50, Fill{x, 1});
  graph.submit();
  if (fixed) fence();
  EXPECT_EQ(x(3), 1);
}

constexpr int line_of_node = __LINE__ + 5;
void early_result() {
  const View<int, SharedSpace> sum("sum");
  const Experimental::Graph graph;
  const auto count = [](int, int& own) { ++own; };
  graph.root_node().then_parallel_reduce("count", 3, count, sum);
  graph.submit();
  std::exit(sum());
}

TEST(GraphReportDeathTest, GivesTheLineThatAddedTheNodeForAnAccessByTheLibrary) {
  EXPECT_EXIT(early_result(), testing::ExitedWithCode(reported),
              testing::HasSubstr(__FILE__ ":" + std::to_string(line_of_node) + '\n'));
}

PLANTED_BUG(AGraphRunsBesideAnotherInstance, "missing fence between two instances") {
  const Doubles x("x", 50);
  const Check other(NewInstance{});
  const Experimental::Graph graph;
  graph.root_node().then_parallel_for(50, Fill{x, 1});
  graph.instantiate();
  parallel_for(50, Fill{x, 2});
  graph.submit(fixed ? Check() : other);
}

// The first launch leaves cells that a kernel of the same device would pass through quickly.
PLANTED_BUG(AKernelReadsAnotherDevicesView, "memory of another device.*View \"x\".*of device 1.*on device 0") {
  const Check other = Check::on_device(1);
  const Doubles x(view_alloc(other, "x"), 50);
  const View<double*, SharedSpace> y("y", 50);
  parallel_for(RangePolicy(other, 0, 50), Fill{x, 1});
  fence();
  parallel_for(RangePolicy(fixed ? other : Check(), 0, 50), Assign{y, x});
}

PLANTED_BUG(AViewIsAllocatedWithoutItsInstance, "memory of another device.*View \"x\".*of device 0.*on device 1") {
  const Check other = Check::on_device(1);
  const Doubles x(view_alloc(fixed ? other : Check(), "x"), 50);
  fence();
  parallel_for(RangePolicy(other, 0, 50), Fill{x, 1});
}

}  // namespace
}  // namespace heddle::test::graphs_test
