#include <heddle/machine/nearest_device.hpp>

#include <algorithm>
#include <cstdio>
#include <optional>

#include <heddle/machine/placement.hpp>
#include <heddle/machine/system.hpp>

namespace heddle::detail {
namespace {

/// A rank's seat is its position when the ranks are put in the order of their cores.
///
/// A launcher that binds assigns the ranks to equal domains, such as packages, either in blocks or round-robin. A rank
/// cannot tell which, so the seats are chosen to be distinct in both cases. A rank that lies in its domain's block
/// keeps its number. The domain's other ranks take, in order, the numbers of that block's ranks that went elsewhere.
std::optional<int> seat_of(std::span<const Core> own, std::span<const Core> job, LocalRank local) {
  const int domains = static_cast<int>(job.size() / own.size());
  if (job.size() % own.size() != 0 || local.ranks % domains != 0) return std::nullopt;
  const Cpus mask = cpus_of(own);
  const auto is_own = [&](const Core& core) { return !in_both(core.cpus, mask).empty(); };
  const int domain = static_cast<int>((std::find_if(job.begin(), job.end(), is_own) - job.begin()) / std::ssize(own));
  const auto run = run_of(job, domain, domains);
  if (!std::all_of(run.begin(), run.end(), is_own)) return std::nullopt;

  const int block = local.ranks / domains;
  if (block == 1) return domain;
  if (local.rank / block == domain) return local.rank;
  int seat = domain * block;
  for (int rank = domain; rank < local.ranks; rank += domains) {
    if (rank / block == domain) continue;
    while (seat % domains == domain) ++seat;
    if (rank == local.rank) return seat;
    ++seat;
  }
  return std::nullopt;
}

/// In each round every device takes one seat: a near one if any is left, and else whichever remains.
std::size_t device_of(std::size_t seat, const std::vector<Cpus>& seats, const std::vector<Cpus>& near) {
  std::vector<bool> served(seats.size());
  for (;;) {
    std::vector<bool> taken(near.size());
    for (const bool must_be_near : {true, false}) {
      for (std::size_t device = 0; device < near.size(); ++device) {
        for (std::size_t s = 0; s < seats.size() && !taken[device]; ++s) {
          if (served[s] || (must_be_near && in_both(seats[s], near[device]).empty())) continue;
          if (s == seat) return device;
          served[s] = taken[device] = true;
        }
      }
    }
  }
}

}  // namespace

Cpus cpus_near(const std::string& bus_id, const std::string& root) {
  unsigned domain = 0, bus = 0, device = 0, function = 0;
  if (std::sscanf(bus_id.c_str(), "%8x:%2x:%2x.%1x", &domain, &bus, &device, &function) != 4) return {};
  char path[96];
  std::snprintf(path, sizeof(path), "/sys/bus/pci/devices/%04x:%02x:%02x.%x/local_cpulist", domain, bus, device,
                function);
  return parse_cpus(read_text(root + path));
}

std::size_t nearest_device(const Topology& topology, const Process& process, const std::vector<Cpus>& near) {
  const int ranks = process.local.ranks;
  const std::size_t in_turn = static_cast<unsigned>(process.local.rank) % near.size();
  const bool all_alike = std::count(near.begin(), near.end(), near[0]) == std::ssize(near);
  if (ranks == 0 || all_alike) return in_turn;
  if (ranks == 1) return device_of(0, {process.cpus}, near);

  const std::vector<Core> job = job_cores(topology, process);
  const auto seat = seat_of(topology.cores_within(process.cpus), job, process.local);
  if (!seat || ranks > std::ssize(job)) return in_turn;
  std::vector<Cpus> seats;
  seats.reserve(static_cast<unsigned>(ranks));
  for (int s = 0; s < ranks; ++s) seats.push_back(cpus_of(run_of(job, s, ranks)));
  return device_of(static_cast<unsigned>(*seat), seats, near);
}

}  // namespace heddle::detail
