// Copies between the sides of a DualView, which move bytes and run none of the elements' own code.
#pragma once

#include <cstddef>

#include <heddle/containers/dual_view/sync_state.hpp>
#include <heddle/core.hpp>

namespace heddle::detail {

/// A region of the allocation of `own`. It is mutable even in a DualView of const, since another handle has changed it.
template <class V>
auto bytes_of(const V& own, const SyncState::Region& region) {
  using Raw = RawElement<typename V::non_const_value_type>;
  using Result = View<Raw********, LayoutStride, typename V::device_type>;
  return Result(own.impl_allocation(), static_cast<Raw*>(region.data),
                {Unchecked(), region.layout.dimension, region.layout.stride});
}
template <class V>
auto bytes_of(const V& own) {
  return detail::bytes_of(own, SyncState::region_of(detail::strided_array(own)));
}

template <class Raw>
struct MoveListed {
  HEDDLE_FUNCTION void operator()(std::size_t i) const {
    if (unpacks)
      elements[offsets[i]] = packed[i];
    else
      packed[i] = elements[offsets[i]];
  }
  Raw *elements, *packed;
  const std::size_t* offsets;
  bool unpacks;
};

/// The CopyListed function for one element type and memory space. It is complete when it returns.
template <class Raw, class Memory>
void copy_listed(Side to, void* device, const std::size_t* offsets, void* packed, std::size_t count) {
  using Space = typename Memory::execution_space;
  const Call call{"DualView", "sync"};
  Space space;
  if constexpr (!Backend<Space>::is_synchronous) space = Backend<Space>::instance_for(call, device);
  const Staging<std::size_t> list(Space::memory_space::resource(), {{}, count}, detail::queue_of(space));
  const Staging<Raw> landed(Space::memory_space::resource(), {{}, count}, detail::queue_of(space));
  Backend<Space>::transfer(call, space, list.raw(), offsets, count * sizeof(std::size_t));
  if (to == Side::device) Backend<Space>::transfer(call, space, landed.raw(), packed, count * sizeof(Raw));
  detail::launch_for(call.name, call.label, RangePolicy<Space, IndexType<std::size_t>>(space, 0, count),
                     MoveListed<Raw>{static_cast<Raw*>(device), static_cast<Raw*>(landed.memory.data),
                                     static_cast<const std::size_t*>(list.memory.data), to == Side::device});
  if (to == Side::host) Backend<Space>::transfer(call, space, packed, landed.raw(), count * sizeof(Raw));
  space.fence();
}

}  // namespace heddle::detail
