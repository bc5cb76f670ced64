// How many threads a process gets, and where they run. These functions look at nothing but their arguments.
#pragma once

#include <optional>
#include <vector>

#include <heddle/machine/process.hpp>
#include <heddle/machine/topology.hpp>

namespace heddle::detail {

/// The cores that a process's threads are to use.
struct Share {
  std::vector<Core> cores;
  int sharers = 1;  ///< The ranks that use these same cores, this one included.
  int threads = 1;  ///< One for each core in a rank's part of them.
};

/// The cores that the launcher had for all ranks.
std::vector<Core> job_cores(const Topology& topology, const Process& process);

/// The `part`th of `parts` runs of cores, whose lengths differ by at most one.
std::span<const Core> run_of(std::span<const Core> cores, int part, int parts);

/// Ranks that their launcher left unbound each take a run of the cores. Any other process has the cores of its mask.
Share share_of(const Topology& topology, const Process& process);

/// The share's threads, or fewer if the rank's part of the quota cannot keep them all running.
int default_threads(const Share& share, const Process& process, std::optional<double> quota);

/// The CPUs for each thread; none if the threads cannot have one each.
///
/// The whole share is divided evenly, so 4 threads on 16 cores get 4 cores each. A process thus puts the same load on
/// every core, and processes that know nothing of each other can all have cores of their own whenever there are enough.
std::vector<Cpus> places_for(const Share& share, int threads);

}  // namespace heddle::detail
