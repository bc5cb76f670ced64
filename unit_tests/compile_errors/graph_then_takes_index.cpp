// error: then cannot call this functor
#include <heddle/graph/graph.hpp>

using namespace heddle;

void misuse() {
  const Experimental::Graph<DefaultHostExecutionSpace> graph;
  graph.root_node().then([](int) {});
}
