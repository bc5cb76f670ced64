// The host's main memory.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/forward.hpp>
#include <heddle/memory/memory_space.hpp>

namespace heddle {

/// The memory space of the host's main memory. `allocate(label, bytes)` gives uninitialised memory, or throws
/// `Experimental::BadAlloc`, and `deallocate(label, data, bytes)` frees it.
class HostSpace : public detail::MemorySpace<HostSpace, DefaultHostExecutionSpace, std::size_t> {
 public:
  static constexpr const char* name() { return "Host"; }
  /// The allocator behind this space, for the library's own use.
  static const detail::MemoryResource& resource();
};

#ifndef HEDDLE_DETAIL_HAS_DEVICE
/// Memory that every execution space can access. With no device back end, that is the host's.
using SharedSpace = HostSpace;
/// Host memory that every execution space can access. With no device back end, that is any of it.
using SharedHostPinnedSpace = HostSpace;
namespace detail {
using DeviceMemory = HostSpace;
}
#endif
namespace detail {
inline constexpr bool has_device = !std::is_same_v<DeviceMemory, HostSpace>;
}

/// Whether `SharedSpace` exists, which it always does.
inline constexpr bool has_shared_space = true;
/// Whether `SharedHostPinnedSpace` exists, which it always does.
inline constexpr bool has_shared_host_pinned_space = true;

}  // namespace heddle
