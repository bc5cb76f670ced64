// Running work on a space that can touch its memory, when the one that was named cannot.
#pragma once

#include <heddle/memory/host_space.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle::detail {

template <class Space, class Memory>
concept Reaches = SpaceAccessibility<Space, Memory>::accessible;

template <class Space>
inline constexpr bool runs_on_host = Reaches<Space, HostSpace>;

/// Calls action(Other()) as if it were work on `space`: after what is queued there, and before what follows.
template <class Other, class Space, class Action>
void with_other_space(const Space& space, const Action& action) {
  const Other other;
  space.fence();
  action(other);
  other.fence();
}

/// Calls action(space) if that reaches Memory, and otherwise uses the memory's own execution space.
template <class Memory, class Space, class Action>
void where_reached(const Space& space, const Action& action) {
  if constexpr (Reaches<Space, Memory>)
    action(space);
  else
    detail::with_other_space<typename Memory::execution_space>(space, action);
}

/// An opaque handle to the queue of an asynchronous instance; null for any other.
template <class Space>
const void* queue_of(const Space& space) {
  if constexpr (requires { space.impl_queue(); })
    return space.impl_queue();
  else
    return nullptr;
}

}  // namespace heddle::detail
