// The host's main memory.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/forward.hpp>
#include <heddle/memory/memory_space.hpp>

namespace heddle {

class HostSpace : public detail::MemorySpace<HostSpace, DefaultHostExecutionSpace, std::size_t> {
 public:
  static constexpr const char* name() { return "Host"; }
  static const detail::MemoryResource& resource();
};

// With no device back end, the memory that every execution space can reach is the host's.
#ifndef HEDDLE_DETAIL_HAS_DEVICE
using SharedSpace = HostSpace;
using SharedHostPinnedSpace = HostSpace;
namespace detail {
using DeviceMemory = HostSpace;
}
#endif
namespace detail {
inline constexpr bool has_device = !std::is_same_v<DeviceMemory, HostSpace>;
}

inline constexpr bool has_shared_space = true;
inline constexpr bool has_shared_host_pinned_space = true;

}  // namespace heddle
