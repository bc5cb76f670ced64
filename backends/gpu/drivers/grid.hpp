// Chooses a launch's blocks from what its kernel and the device allow.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/backends/gpu/launch.hpp>

namespace heddle::detail::gpu {

/// What is asked of the driver here is asked once for each kernel.
class GridChooser {
 public:
  explicit GridChooser(const GpuLaunch& launch);

  /// One block: a team with its scratch, whose sizes go into the launch's GpuTeamShape, or else some threads. With
  /// `spread`, a short launch gets smaller blocks, so that it reaches more multiprocessors.
  Grid block(bool spread) const;
  /// The blocks that give each iteration its own thread or block, within one layer. Teams with scratch of level 1
  /// get no more than run at once.
  unsigned blocks_to_cover(const Grid& grid) const;
  /// Gives each iteration its own thread, in as many layers as that takes.
  void cover(Grid& grid) const;
  /// How many such blocks the device holds at once.
  unsigned resident(const Grid& grid) const;
  int team_size(bool recommended) const;

  /// Fails if a block cannot have that much.
  void require_shared(std::size_t bytes) const;
  const driver::Properties& device() const { return device_.properties(); }

 private:
  Grid team(unsigned members) const;
  unsigned lanes() const;
  std::size_t scratch(int level, unsigned members) const;
  Number functors_scratch(int level, unsigned members) const;
  void require_threads(const char* what, std::uint64_t threads) const;

  const GpuLaunch& launch_;
  GpuDevice& device_;
  driver::KernelLimits limits_;
  unsigned best_threads_;
};

}  // namespace heddle::detail::gpu
