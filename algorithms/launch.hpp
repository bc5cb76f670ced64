// What the algorithms share: a policy for any length, and temporary arrays.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/core.hpp>

namespace heddle::detail {

/// A RangePolicy with 64-bit indices, since a GPU's default of 32 bits is too small for a long View.
template <class Space, class... Traits>
using LongRange = RangePolicy<Space, IndexType<std::ptrdiff_t>, Traits...>;

/// A temporary array, whose elements the caller assigns before it reads them.
template <class T, class Space>
View<T*, typename Space::memory_space> temporary(const Space& space, const char* label, std::size_t count) {
  if constexpr (std::is_trivially_copyable_v<T>)
    return View<T*, typename Space::memory_space>(heddle::view_alloc(space, WithoutInitializing, label), count);
  else
    return View<T*, typename Space::memory_space>(heddle::view_alloc(space, label), count);
}

template <class Space, class... Views>
constexpr void check_reach() {
  static_assert((Reaches<Space, Views> && ...),
                "heddle: the execution space of an algorithm cannot reach the memory of one of its Views");
}

/// For a call that names no instance: it waits for all earlier work, and is complete when it returns.
template <class Space, class Work>
void run_fenced(const Work& work) {
  const Space space;
  heddle::fence();
  work(space);
  space.fence();
}

}  // namespace heddle::detail
