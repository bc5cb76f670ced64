// The errors that a View can give inside a kernel. They are in a header because a GPU cannot call the library.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/base/error.hpp>
#include <heddle/memory/allocation.hpp>
#include <heddle/memory/host_space.hpp>
#include <heddle/space/watch.hpp>

namespace heddle::detail {

/// What a brief Unmanaged alias keeps of its allocation: the label, in a build where an access can be refused.
HEDDLE_FORCEINLINE_FUNCTION Allocation for_errors(const Allocation& allocation) {
  return bounds_checked || has_device ? allocation.borrow() : Allocation();
}

HEDDLE_DETAIL_REFUSAL void refuse_extent(Label label, std::size_t dimension, Number extent) {
  if (extent.negative()) fail({"View ", label, ": the extent ", extent, " of dimension ", dimension, " is negative"});
  fail({"View ", label, ": the extent ", extent, " of dimension ", dimension, " overflows; as a signed number it is ",
        extent.as<std::int64_t>()});
}

HEDDLE_DETAIL_REFUSAL void refuse_static_extent(Label label, std::size_t dimension, std::size_t given,
                                                std::size_t fixed) {
  fail({"View ", label, ": dimension ", dimension, " has the static extent ", fixed, ", but was given ", given});
}

HEDDLE_DETAIL_REFUSAL void refuse_surplus_extent(Label label, std::size_t dimension, std::size_t given,
                                                 std::size_t rank) {
  fail({"View ", label, " has rank ", rank, ", but was given the extent ", given, " for dimension ", dimension});
}

HEDDLE_DETAIL_REFUSAL void refuse_stride(Label label, std::size_t dimension, std::size_t stride, std::size_t needed) {
  fail({"View ", label, " cannot be assigned to a View of this layout: the stride ", stride, " of dimension ",
        dimension, " is not ", needed, "; use LayoutStride, or deep_copy"});
}

template <class Index>
HEDDLE_DETAIL_REFUSAL void refuse_index(Label label, std::size_t dimension, Index index, std::size_t extent) {
  fail({"View ", label, ": the index ", Number(index), " is outside dimension ", dimension, ", whose extent is ",
        extent});
}

HEDDLE_DETAIL_REFUSAL void refuse_no_data(Label label) {
  fail({"View ", label, " has no data: it is not allocated, or did not fit in scratch"});
}

HEDDLE_DETAIL_REFUSAL void refuse_slice(Label label, std::size_t dimension, Number begin, Number end,
                                        std::size_t extent) {
  fail({"subview of ", label, ": the range [", begin, ", ", end, ") is ", end < begin ? "inverted, in" : "outside",
        " dimension ", dimension, ", whose extent is ", extent});
}

HEDDLE_DETAIL_REFUSAL void refuse_access(const char* kind, Label label, const char* space, const char* side,
                                         const char* advice) {
  fail({kind, label, " is in the ", space, " memory space, which code on the ", side, " cannot touch; ", advice});
}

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
