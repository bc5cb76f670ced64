// The ranks that an MPI launcher or a batch system gives a process in its environment.
#pragma once

#include <optional>

namespace heddle::detail {

/// A process's number among those of its job on this machine.
struct LocalRank {
  int rank = 0;
  int ranks = 0;  ///< 0 if the launcher does not say.
};

/// Empty if no launcher started this process.
std::optional<LocalRank> local_rank();
/// A process's number in its whole job; empty if no launcher started it.
std::optional<int> world_rank();

}  // namespace heddle::detail
