// Helpers for a View's element access: errors for memory that is missing or inaccessible, and a GPU's read-only loads.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/error.hpp>
#include <heddle/memory/allocation.hpp>
#include <heddle/memory/host_space.hpp>
#include <heddle/memory/scratch_space.hpp>
#include <heddle/space/watch.hpp>

namespace heddle::detail {

/// compat/ lets a real number index too, as Kokkos does.
template <class T>
inline constexpr bool may_index = !std::is_floating_point_v<T>;

HEDDLE_DETAIL_REFUSAL void refuse_no_data(Label label) {
  fail({"View ", label, " has no data: it is not allocated, or did not fit in scratch"});
}

HEDDLE_DETAIL_REFUSAL void refuse_access(const char* kind, Label label, const char* space, const char* side,
                                         const char* advice) {
  fail({kind, label, " is in the ", space, " memory space, which code on the ", side, " cannot touch; ", advice});
}

#ifdef HEDDLE_DETAIL_DEVICE_PASS
/// Whether a View's elements may be read through the read-only cache. Scratch may not, since the kernel that reads it
/// also writes it, nor pinned memory, which the host may write meanwhile.
template <class Traits, class Memory = typename Traits::memory_space>
inline constexpr bool is_read_only =
    Traits::memory_traits::is_random_access && !Traits::memory_traits::is_atomic && !Traits::impl_is_customized &&
    std::is_same_v<typename Traits::element_type, const std::remove_cv_t<typename Traits::element_type>> &&
    MemoryAccess<DeviceMemory, Memory>::assignable && !std::is_same_v<Memory, AnonymousSpace> &&
    !is_scratch_space<Memory>;

/// An element that nothing writes while the kernel runs. nvcc reads it through the read-only cache if it sees that the
/// array is in global memory; unlike __ldg, this keeps the reference, and serves any type and any memory.
template <class T, class Offset>
HEDDLE_FORCEINLINE_FUNCTION T& read_only(T* __restrict array, Offset offset) {
  return array[offset];
}
#endif

/// Fails unless the calling side, the host or the device, can touch Memory.
template <class Memory>
HEDDLE_FORCEINLINE_FUNCTION void require_access([[maybe_unused]] const char* kind,
                                                [[maybe_unused]] const Allocation& owner,
                                                [[maybe_unused]] const char* advice,
                                                [[maybe_unused]] const volatile void* element = nullptr) {
  if constexpr (watched) {
    bool can_touch = MemoryAccess<HostSpace, Memory>::accessible;
    HEDDLE_IF_ON_DEVICE((can_touch = MemoryAccess<DeviceMemory, Memory>::accessible;))
    if (can_touch || watch_wrong_side(element)) return;
  }
  if constexpr (!MemoryAccess<HostSpace, Memory>::accessible)
    HEDDLE_IF_ON_HOST((detail::refuse_access(kind, owner.label(), Memory::name(), "host", advice);))
  if constexpr (!MemoryAccess<DeviceMemory, Memory>::accessible)
    HEDDLE_IF_ON_DEVICE((detail::refuse_access(kind, owner.label(), Memory::name(), "device", advice);))
}

}  // namespace heddle::detail
