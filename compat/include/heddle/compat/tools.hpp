// The parts of the tools interface that only Kokkos programs spell.
#pragma once

#include <cstdint>

#include <heddle/space/tools.hpp>

namespace heddle::Tools {

/// Starts the tools and no back end, for a program that only reports to tools. A later `heddle::initialize` keeps them.
inline void initialize(int argc, char* argv[]) { detail::start_tools_alone(argc, argv); }
/// Ends the tools that `Tools::initialize` started.
inline void finalize() { detail::stop_tools_alone(); }

namespace Experimental {

/// The `device` that callbacks are given for work on all of a space's instances.
template <class Space>
std::uint32_t device_id_root() {
  return detail::tools::device_word(DeviceTypeTraits<Space>::id, 0);
}

/// The `DeviceType` that has this number.
inline DeviceType devicetype_from_uint32t(std::uint32_t type) { return detail::tools::device_type_of(type); }

}  // namespace Experimental
}  // namespace heddle::Tools

// The names of Kokkos' C interface for tools.
using Kokkos_Profiling_SpaceHandle = heddle::Tools::SpaceHandle;
using Kokkos_Profiling_KokkosPDeviceInfo = heddle::Tools::KokkosPDeviceInfo;
using Kokkos_Profiling_EventSet = heddle::Tools::Experimental::EventSet;
using Kokkos_Tools_ToolSettings = heddle::Tools::Experimental::ToolSettings;
using Kokkos_Tools_ToolProgrammingInterface = heddle::Tools::Experimental::ToolProgrammingInterface;
