// Planning a launch: choosing its grid, and laying out its memory.
#pragma once

#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/backends/gpu/launch.hpp>

namespace heddle::detail::gpu {

/// What submitting a launch needs besides the launch itself.
struct LaunchPlan {
  Grid grid;                 ///< It has no blocks if there is nothing to run.
  Addresses addresses = {};  ///< Where the parameters are, if they are too large to pass.
  void* mailbox = nullptr;
};

/// Fills in the launch's body. Without a workspace of its `own` it uses that of the instance, or of the instance's
/// capture.
LaunchPlan plan_launch(const GpuLaunch& launch, GpuInstance& instance, Workspace* own);

}  // namespace heddle::detail::gpu
