// The edges of a work graph order its items, and nothing else does.
#include <heddle/containers/work_graph_policy.hpp>

#include "planted/planted.hpp"
#include "support/rows.hpp"

namespace heddle::test::work_graph_test {
namespace {

using Policy = WorkGraphPolicy<int>;

// Item 0 is deeper in the graph than item 4, but no path leads from one to the other.
PLANTED_BUG(ItemsWithNoPath, "data race.*\"shared\".*(iteration 0,.*iteration 4,|iteration 4,.*iteration 0,)") {
  const View<int> shared("shared");
  const Lists edges{{}, {0}, {1}, {2, 4}, fixed ? std::vector<int>{1} : std::vector<int>{}};
  parallel_for(Policy(crs_of<Policy::graph_type>(edges)), [=](int item) {
    if (item == 0 || item == 4) shared() += item + 1;
  });
}

PLANTED_BUG(TwoInputsOfOneItem, "data race.*\"shared\"") {
  const View<int> shared("shared");
  const Lists edges{{fixed ? 1 : 2}, {2}, {}};
  parallel_for(Policy(crs_of<Policy::graph_type>(edges)), [=](int item) { shared() += item + 1; });
}

}  // namespace
}  // namespace heddle::test::work_graph_test
