#include <heddle/backends/gpu/drivers/grid.hpp>

#include <algorithm>
#include <bit>
#include <mutex>

#include <heddle/base/error.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::gpu {
namespace {

constexpr unsigned largest_default_block = 256, smallest_default_block = 64, automatic_team_threads = 128;

/// Of the usual block sizes, the largest that keeps the most threads resident.
KernelInfo learn(const Call& call, int device, const GpuKernel& kernel) {
  KernelInfo info{driver::load(call, device, kernel), 0};
  if (kernel.bound != 0) info.limits.threads = std::min(info.limits.threads, kernel.bound);
  const unsigned most = std::min(info.limits.threads, largest_default_block);
  info.best_threads = most < warp_size() ? most : most / warp_size() * warp_size();
  const auto resident = [&](unsigned threads) {
    return threads * driver::resident_blocks(call, device, kernel, threads, staging_bytes(threads));
  };
  for (unsigned threads = std::bit_floor(most); threads >= smallest_default_block; threads /= 2) {
    if (resident(threads) > resident(info.best_threads)) info.best_threads = threads;
  }
  return info;
}

}  // namespace

GridChooser::GridChooser(const GpuLaunch& launch)
    : launch_(launch), device_(require_instance(launch.call, launch.instance).device) {
  const std::scoped_lock lock(device_.loading);
  auto& kernels = device_.kernels;
  auto found = kernels.find(launch.kernel.function);
  if (found == kernels.end())
    found = kernels.emplace(launch.kernel.function, learn(launch.call, device_.number(), launch.kernel)).first;
  limits_ = found->second.limits;
  best_threads_ = found->second.best_threads;
}

unsigned GridChooser::resident(const Grid& grid) const {
  const unsigned threads = grid.threads * grid.lanes;
  const std::scoped_lock lock(device_.loading);
  auto& known = device_.kernels.at(launch_.kernel.function).occupancies;
  auto found = std::ranges::find_if(
      known, [&](const auto& entry) { return entry.threads == threads && entry.shared_bytes == grid.shared_bytes; });
  if (found == known.end()) {
    if (known.size() == 16) known.erase(known.begin());
    const unsigned blocks =
        driver::resident_blocks(launch_.call, device_.number(), launch_.kernel, threads, grid.shared_bytes);
    found = known.insert(known.end(), {threads, grid.shared_bytes, blocks});
  }
  return std::max(found->blocks, 1U) * device().multiprocessors;
}

Grid GridChooser::block(bool spread) const {
  if (const League* league = launch_.teams.league) {
    const auto members =
        league->team_size.automatic ? static_cast<unsigned>(team_size(true)) : league->team_size.size.as<unsigned>();
    require_threads("a team, with its vector lanes,", std::uint64_t{members} * lanes());
    Grid grid = team(members);
    for (const int level : {0, 1}) {
      grid.scratch_asked[level] = league->scratch_asked(launch_.call, team_limits, level, static_cast<int>(members),
                                                        functors_scratch(level, members));
    }
    require_shared(grid.shared_bytes);
    *launch_.shape = {{scratch(0, members), scratch(1, members)}, nullptr, false};
    return grid;
  }

  // The walker does not need a block to be a tile, so only the user's own bounds make a large one an error.
  if (launch_.kernel.bound != 0 && launch_.tile > launch_.kernel.bound) require_threads("a tile", launch_.tile);
  unsigned threads = best_threads_;
  if (launch_.tile >= warp_size() && launch_.tile <= limits_.threads) {
    threads = static_cast<unsigned>(launch_.tile);
  } else {
    const std::uint64_t wanted_blocks = spread ? device().multiprocessors : 1;
    while (threads % smallest_default_block == 0 && threads / 2 * wanted_blocks >= launch_.size) threads /= 2;
  }
  return {.threads = threads, .shared_bytes = staging_bytes(threads)};
}

unsigned GridChooser::blocks_to_cover(const Grid& grid) const {
  std::uint64_t blocks = launch_.shape != nullptr ? launch_.size : divide_up(launch_.size, grid.threads);
  if (launch_.shape != nullptr && launch_.shape->scratch_bytes[1] != 0)
    blocks = std::min<std::uint64_t>(blocks, resident(grid));
  return static_cast<unsigned>(std::clamp<std::uint64_t>(blocks, 1, device().grid_blocks));
}

void GridChooser::cover(Grid& grid) const {
  const std::uint64_t blocks = divide_up(launch_.size, grid.threads), layers = divide_up(blocks, device().grid_blocks);
  if (layers > device().grid_layers) {
    fail({launch_.call.name, " ", label_of(launch_.call), ": the range has ", launch_.size,
          " iterations, but a grid has at most ",
          std::uint64_t{device().grid_layers} * device().grid_blocks * grid.threads, " threads"});
  }
  grid.layers = static_cast<unsigned>(layers);
  grid.blocks = static_cast<unsigned>(divide_up(blocks, layers));
}

int GridChooser::team_size(bool recommended) const {
  const unsigned threads = recommended ? std::min(limits_.threads, automatic_team_threads) : limits_.threads;
  unsigned members = std::max(threads / lanes(), 1U);
  while (members > 1 && team(members).shared_bytes > limits_.shared_bytes)
    members = recommended ? std::bit_floor(members - 1) : members - 1;
  return static_cast<int>(members);
}

Grid GridChooser::team(unsigned members) const {
  return {.threads = members, .lanes = lanes(), .shared_bytes = staging_bytes(members * lanes()) + scratch(0, members)};
}

/// The nearest vector length that a warp has.
unsigned GridChooser::lanes() const {
  const Number asked = launch_.teams.league->vector_length.size;
  return asked < 1 ? 1 : Number(warp_size()) < asked ? warp_size() : std::bit_floor(asked.as<unsigned>());
}

std::size_t GridChooser::scratch(int level, unsigned members) const {
  return launch_.teams.league->scratch_bytes(launch_.call, team_limits, level, static_cast<int>(members),
                                             functors_scratch(level, members));
}

Number GridChooser::functors_scratch(int level, unsigned members) const {
  return level == 0 ? launch_.teams.functor_scratch(launch_.teams.functor, static_cast<int>(members)) : 0;
}

void GridChooser::require_threads(const char* what, std::uint64_t threads) const {
  if (threads <= limits_.threads) return;
  const auto refuse = [&](const char* who, unsigned most, const char* advice) {
    fail({launch_.call.name, " ", label_of(launch_.call), ": ", what, " has ", threads, " threads, but ", who,
          " at most ", most, advice});
  };
  const unsigned bound = launch_.kernel.bound;
  if (bound != 0 && threads > bound) refuse("the policy's LaunchBounds allow", bound, "");
  if (threads > device().block_threads) refuse("a block of the device has", device().block_threads, "");
  refuse("this kernel's registers allow", limits_.threads, "; use team_size_max, AUTO or LaunchBounds");
}

void GridChooser::require_shared(std::size_t bytes) const {
  if (bytes <= limits_.shared_bytes) return;
  fail({launch_.call.name, " ", label_of(launch_.call), ": a block needs ", bytes,
        " bytes of shared memory, but the device gives at most ", limits_.shared_bytes,
        launch_.shape != nullptr ? "; move scratch from level 0 to level 1" : ""});
}

int team_size_for(const GpuLaunch& launch, bool recommended) { return GridChooser(launch).team_size(recommended); }

// A block also needs room for its collectives, and for aligning the scratch.
int most_shared_scratch() {
  constexpr int reserved = 2 << 10;
  const auto shared_bytes = static_cast<int>(devices().front().properties().shared_bytes);
  return std::max(team_limits.portable_scratch_bytes[0], shared_bytes - reserved);
}

}  // namespace heddle::detail::gpu
