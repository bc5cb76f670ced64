// A plain description of a machine's cores and caches.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <heddle/machine/cpus.hpp>

namespace heddle::detail {

struct Core {
  Cpus cpus;
  int package = 0;
  int node = 0;  ///< The NUMA node whose memory is nearest.
};

/// In bytes. The defaults are typical sizes, for where the real ones are not known.
struct CacheSizes {
  std::size_t first = 32 << 10, second = 512 << 10;  ///< One core's part of its data caches.
  std::size_t last = 32 << 20;                       ///< The whole of the outermost cache that a core reaches.
};

struct Topology {
  enum class Source {
    none,         ///< Without hwloc, each hardware thread counts as a core.
    description,  ///< hwloc was handed a machine, which may not be this one.
    system
  };

  Source source = Source::none;
  std::vector<Core> cores;  ///< Those that share a cache, a node or a package are neighbours.
  CacheSizes caches;

  /// The cores cut down to these CPUs. A CPU that the topology lacks counts as a core.
  std::vector<Core> cores_within(const Cpus& cpus) const;
};

Cpus cpus_of(std::span<const Core> cores);
/// The nodes that the cores belong to, in ascending order.
std::vector<int> nodes_of(std::span<const Core> cores);

/// What hwloc finds, or makes of a synthetic description such as "pack:2 core:64 pu:2". Empty if it fails, or if the
/// library is built without it.
std::optional<Topology> topology_from_hwloc(const char* synthetic = nullptr);

/// The whole machine, including the cores that this process may not use. Read at the first call.
const Topology& this_machine();

}  // namespace heddle::detail
