#include <heddle/machine/placement.hpp>

#include <algorithm>

#include <heddle/base/rounding.hpp>

namespace heddle::detail {
namespace {

/// How many of the ranks a launcher must have bound to the same cores as this one. It hands out nodes whole, and one
/// may get a rank more than another; other masks differ a little in size when the cores do not divide evenly.
int ranks_bound_alike(std::span<const Core> own, std::span<const Core> job, std::size_t ranks) {
  const std::vector<int> nodes = nodes_of(own);
  const auto on_own_nodes = static_cast<std::size_t>(std::count_if(job.begin(), job.end(), [&](const Core& core) {
    return std::binary_search(nodes.begin(), nodes.end(), core.node);
  }));
  const std::size_t wanted = ranks * own.size();
  const std::size_t count =
      on_own_nodes == own.size() ? divide_up(wanted, job.size()) : (wanted + job.size() / 2) / job.size();
  return std::max(1, static_cast<int>(count));
}

}  // namespace

std::vector<Core> job_cores(const Topology& topology, const Process& process) {
  const Cpus given = process.job_cpus.empty() ? cpus_of(topology.cores) : process.job_cpus;
  return topology.cores_within(in_either(given, process.cpus));
}

std::span<const Core> run_of(std::span<const Core> cores, int part, int parts) {
  const auto border = [&](int p) { return cores.size() * static_cast<unsigned>(p) / static_cast<unsigned>(parts); };
  return cores.subspan(border(part), border(part + 1) - border(part));
}

Share share_of(const Topology& topology, const Process& process) {
  const std::vector<Core> own = topology.cores_within(process.cpus);
  const int cores = static_cast<int>(own.size()), ranks = process.local.ranks;
  if (ranks <= 1) return {own, 1, cores};

  const std::vector<Core> job = job_cores(topology, process);
  if (own.size() == job.size() && ranks <= cores) {
    const auto run = run_of(own, process.local.rank, ranks);
    return {{run.begin(), run.end()}, 1, cores / ranks};
  }
  const int sharers = ranks_bound_alike(own, job, static_cast<unsigned>(ranks));
  return {own, sharers, std::max(1, cores / sharers)};
}

int default_threads(const Share& share, const Process& process, std::optional<double> quota) {
  if (!quota) return share.threads;
  // Rounded down: when the quota runs out all threads stop, and those that only wait have used it up too.
  return static_cast<int>(std::clamp<double>(*quota / std::max(1, process.local.ranks), 1, share.threads));
}

std::vector<Cpus> places_for(const Share& share, int threads) {
  const auto count = static_cast<std::size_t>(threads), all_threads = count * static_cast<unsigned>(share.sharers);
  std::vector<Core> units = share.cores;
  if (all_threads > units.size()) {
    units.clear();
    for (const Core& core : share.cores) {
      for (const int cpu : core.cpus) units.push_back({{cpu}});
    }
  }
  std::vector<Cpus> places;
  for (std::size_t thread = 0; thread < count && all_threads <= units.size(); ++thread) {
    // A unit that straddles two threads' parts belongs to both, or the load would not be even.
    const std::size_t first = thread * units.size() / count, last = divide_up((thread + 1) * units.size(), count);
    places.push_back(cpus_of(std::span(units).subspan(first, last - first)));
  }
  return places;
}

}  // namespace heddle::detail
