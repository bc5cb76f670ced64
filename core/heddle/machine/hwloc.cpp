// The one file that calls hwloc.
#include <heddle/machine/topology.hpp>

#ifdef HEDDLE_DETAIL_HAS_HWLOC

#include <hwloc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <heddle/machine/system.hpp>

namespace heddle::detail {
namespace {

using Handle = std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)>;

/// hwloc's plugins serve devices, and loading them takes longer than all the rest. Only the environment can keep
/// them out, and that is safe to change only while no other thread can read it.
Handle start_hwloc() {
  constexpr const char* plugins = "HWLOC_PLUGINS_PATH";
  const bool hidden = is_single_threaded() && std::getenv(plugins) == nullptr &&
                      std::getenv("HWLOC_XMLFILE") == nullptr && setenv(plugins, "/dev/null", 0) == 0;
  hwloc_topology_t topology = nullptr;
  const bool started = hwloc_topology_init(&topology) == 0;
  if (hidden) unsetenv(plugins);
  return {started ? topology : nullptr, hwloc_topology_destroy};
}

Core describe_core(hwloc_topology_t topology, hwloc_obj_t object) {
  Core core;
  for (int cpu = -1; (cpu = hwloc_bitmap_next(object->cpuset, cpu)) >= 0;) core.cpus.push_back(cpu);
  if (auto* const package = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_PACKAGE, object)) {
    core.package = static_cast<int>(package->logical_index);
  }
  core.node = std::max(0, hwloc_bitmap_first(object->nodeset));
  return core;
}

CacheSizes caches_above(hwloc_topology_t topology, hwloc_obj_t core) {
  CacheSizes caches;
  for (hwloc_obj_t above = core->parent; above != nullptr; above = above->parent) {
    if (hwloc_obj_type_is_dcache(above->type) == 0 || above->attr->cache.size == 0) continue;
    const auto bytes = static_cast<std::size_t>(above->attr->cache.size);
    const unsigned cores = std::max(1U, hwloc_get_nbobjs_inside_cpuset_by_depth(topology, above->cpuset, core->depth));
    if (above->attr->cache.depth == 1) caches.first = bytes / cores;
    if (above->attr->cache.depth == 2) caches.second = bytes / cores;
    if (above->attr->cache.depth >= 2) caches.last = bytes;
  }
  return caches;
}

}  // namespace

std::optional<Topology> topology_from_hwloc(const char* synthetic) {
  const Handle handle = start_hwloc();
  auto* const found = handle.get();
  if (found == nullptr || (synthetic != nullptr && hwloc_topology_set_synthetic(found, synthetic) != 0)) return {};
  unsigned long flags = HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED;
#if HWLOC_API_VERSION >= 0x20800
  // The system tells all that is needed. Without the first flag hwloc would also move this thread to every CPU in turn.
  flags |= HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING | HWLOC_TOPOLOGY_FLAG_NO_DISTANCES |
           HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS | HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS;
#endif
  if (hwloc_topology_set_flags(found, flags) != 0 || hwloc_topology_load(found) != 0) return {};

  Topology topology;
  topology.source = hwloc_topology_is_thissystem(found) != 0 ? Topology::Source::system : Topology::Source::description;
  const int depth = hwloc_get_type_or_below_depth(found, HWLOC_OBJ_CORE);
  for (hwloc_obj_t core = nullptr; (core = hwloc_get_next_obj_by_depth(found, depth, core)) != nullptr;) {
    if (topology.cores.empty()) topology.caches = caches_above(found, core);
    topology.cores.push_back(describe_core(found, core));
  }
  return topology;
}

}  // namespace heddle::detail

#else

std::optional<heddle::detail::Topology> heddle::detail::topology_from_hwloc(const char* /*synthetic*/) { return {}; }

#endif
