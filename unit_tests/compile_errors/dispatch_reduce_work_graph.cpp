// error: a WorkGraphPolicy runs only with parallel_for
#include <heddle/containers/work_graph_policy.hpp>

using namespace heddle;

void misuse(const WorkGraphPolicy<int>& policy, int& total) {
  parallel_reduce(
      policy, [](int, int&) {}, total);
}
