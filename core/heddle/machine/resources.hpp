// A count of what the process may use, in a header that is light enough for programs to include.
#pragma once

namespace heddle::detail {

/// The cores of the process's mask. Where nodes or cores differ it gives the least, so the product never overstates.
struct Resources {
  bool from_hwloc;
  unsigned nodes, cores_per_node, threads_per_core;
};

Resources available_resources();

}  // namespace heddle::detail
