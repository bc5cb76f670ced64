// The three memories of a device, and who can touch which.
#pragma once

#include <type_traits>

#include <heddle/memory/host_space.hpp>
#include <heddle/memory/memory_space.hpp>
#include <heddle/memory/reach.hpp>

namespace heddle::detail {
namespace gpu {

enum class MemoryKind {
  device,  ///< Only kernels touch it.
  shared,  ///< Moves to the side that touches it.
  pinned,  ///< Stays on the host, where kernels can touch it too.
};

MemoryResource resource_for(MemoryKind kind, const char* name);

namespace exposed {
/// Self supplies `name()`.
template <class Self, class DeviceSpace, MemoryKind Kind>
struct GpuMemory
    : detail::MemorySpace<Self, std::conditional_t<Kind == MemoryKind::pinned, DefaultHostExecutionSpace, DeviceSpace>,
                          unsigned> {
  static constexpr MemoryKind impl_kind = Kind;

  /// Uninitialised memory on the default device, to be freed with `deallocate`. Throws if there is too little.
  void* allocate(std::size_t bytes) const { return allocate("[unlabeled]", bytes); }
  void* allocate(const char* label, std::size_t bytes, std::size_t /*logical_bytes*/ = 0) const {
    return resource().allocate_reported(label, bytes);
  }
  /// The same on the instance's device, if it has one. Any instance of that device may use the memory at once.
  template <detail::ExecutionSpace Space>
  void* allocate(const Space& space, std::size_t bytes) const {
    return allocate(space, "[unlabeled]", bytes);
  }
  template <detail::ExecutionSpace Space>
  void* allocate(const Space& space, const char* label, std::size_t bytes, std::size_t /*logical_bytes*/ = 0) const {
    return resource().allocate_reported(label, bytes, detail::queue_of(space));
  }

  static const MemoryResource& resource() {
    static const MemoryResource only = gpu::resource_for(Kind, Self::name());
    return only;
  }
};
}  // namespace exposed

template <class Self, class DeviceSpace, MemoryKind Kind>
using MemorySpace = exposed::GpuMemory<Self, DeviceSpace, Kind>;

template <class T>
concept IsGpuMemory = std::is_same_v<decltype(T::impl_kind), const MemoryKind>;

}  // namespace gpu

template <gpu::IsGpuMemory To>
struct MemoryAccess<HostSpace, To> {
  static constexpr bool accessible = To::impl_kind != gpu::MemoryKind::device;
  static constexpr bool assignable = To::impl_kind == gpu::MemoryKind::pinned;
};

template <gpu::IsGpuMemory From>
struct MemoryAccess<From, HostSpace> {
  static constexpr bool accessible = From::impl_kind == gpu::MemoryKind::pinned, assignable = false;
};

template <gpu::IsGpuMemory From, gpu::IsGpuMemory To>
struct MemoryAccess<From, To> {
  static constexpr bool accessible =
      From::impl_kind != gpu::MemoryKind::pinned || To::impl_kind != gpu::MemoryKind::device;
  static constexpr bool assignable = std::is_same_v<From, To> || (From::impl_kind == gpu::MemoryKind::device &&
                                                                  To::impl_kind == gpu::MemoryKind::shared);
};

}  // namespace heddle::detail
