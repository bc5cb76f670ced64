#include <heddle/machine/resources.hpp>

#include <algorithm>
#include <climits>

#include <heddle/machine/process.hpp>
#include <heddle/machine/topology.hpp>

namespace heddle::detail {

Resources available_resources() {
  const Topology& machine = this_machine();
  if (machine.source == Topology::Source::none) return {false, 1, 1, 1};
  const std::vector<Core> cores = machine.cores_within(this_process().cpus);
  Resources least{true, 0, UINT_MAX, UINT_MAX};
  for (const int node : nodes_of(cores)) {
    const auto count = std::count_if(cores.begin(), cores.end(), [&](const Core& core) { return core.node == node; });
    least.cores_per_node = std::min(least.cores_per_node, static_cast<unsigned>(count));
    ++least.nodes;
  }
  for (const Core& core : cores) {
    least.threads_per_core = std::min(least.threads_per_core, static_cast<unsigned>(core.cpus.size()));
  }
  return least;
}

}  // namespace heddle::detail
