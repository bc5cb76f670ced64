// Older and internal spellings of core names that Kokkos programs use.
#pragma once

#include <heddle/core.hpp>
#include <heddle/space/machine/resources.hpp>
#include <heddle/space/tools.hpp>

namespace heddle {

namespace Experimental {
// Kokkos' host back ends have no 16-bit types either.
using half_t = float;
using bhalf_t = float;
}  // namespace Experimental

/// What the process's CPU mask holds. In a build without hwloc every count is 1.
namespace hwloc {
inline bool available() { return detail::available_resources().from_hwloc; }
inline unsigned get_available_numa_count() { return detail::available_resources().nodes; }
inline unsigned get_available_cores_per_numa() { return detail::available_resources().cores_per_node; }
inline unsigned get_available_threads_per_core() { return detail::available_resources().threads_per_core; }
}  // namespace hwloc

namespace Impl {
[[noreturn]] inline void throw_runtime_exception(detail::Label message) {
  detail::fail_by_throwing({detail::Text(message).label().data()});
}
using detail::PerTeamValue;
using detail::PerThreadValue;
using heddle::ALL_t;
#ifdef HEDDLE_ENABLE_CUDA
using detail::cuda::ManageStream;
#endif
using WithoutInitializing_t = detail::AllocFlag<detail::no_initialization>;
using AllowPadding_t = detail::AllocFlag<detail::padding>;
template <class From, class To>
using MemorySpaceAccess = detail::MemoryAccess<From, To>;
}  // namespace Impl

}  // namespace heddle

using Kokkos_Profiling_SpaceHandle = heddle::Tools::SpaceHandle;
using Kokkos_Profiling_KokkosPDeviceInfo = heddle::Tools::KokkosPDeviceInfo;
using Kokkos_Profiling_EventSet = heddle::Tools::Experimental::EventSet;
using Kokkos_Tools_ToolSettings = heddle::Tools::Experimental::ToolSettings;
using Kokkos_Tools_ToolProgrammingInterface = heddle::Tools::Experimental::ToolProgrammingInterface;
