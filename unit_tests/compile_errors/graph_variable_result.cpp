// error: its result must be a View
#include <heddle/graph/graph.hpp>

using namespace heddle;

void misuse() {
  const Experimental::Graph<DefaultHostExecutionSpace> graph;
  const auto nothing = [](int, int&) {};
  int sum = 0;
  graph.root_node().then_parallel_reduce(4, nothing, sum);
}
