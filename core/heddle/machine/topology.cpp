#include <heddle/machine/topology.hpp>

#include <algorithm>
#include <utility>

#include <heddle/machine/system.hpp>

namespace heddle::detail {
namespace {

std::vector<int> as_set(std::vector<int> numbers) {
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

Topology discover() {
  if (auto found = topology_from_hwloc()) return std::move(*found);
  Topology flat;
  flat.cores = flat.cores_within(online_cpus());
  return flat;
}

}  // namespace

std::vector<Core> Topology::cores_within(const Cpus& cpus) const {
  std::vector<Core> within;
  for (const Core& core : cores) {
    Cpus part = in_both(core.cpus, cpus);
    if (!part.empty()) within.push_back({std::move(part), core.package, core.node});
  }
  const Cpus known = cpus_of(within);
  for (const int cpu : cpus) {
    if (!contains(known, cpu)) within.push_back({{cpu}});
  }
  return within;
}

Cpus cpus_of(std::span<const Core> cores) {
  Cpus cpus;
  for (const Core& core : cores) cpus.insert(cpus.end(), core.cpus.begin(), core.cpus.end());
  return as_set(std::move(cpus));
}

std::vector<int> nodes_of(std::span<const Core> cores) {
  std::vector<int> nodes;
  nodes.reserve(cores.size());
  for (const Core& core : cores) nodes.push_back(core.node);
  return as_set(std::move(nodes));
}

// Never destroyed, since a static object's destructor may launch a kernel.
const Topology& this_machine() {
  static const auto* const machine = new Topology(discover());
  return *machine;
}

}  // namespace heddle::detail
