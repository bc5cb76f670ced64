// Copies to and from a DynamicView.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/containers/instance_of.hpp>
#include <heddle/core.hpp>

namespace heddle {
namespace Experimental {
template <class Data, class... Properties>
class DynamicView;
}

/// Whether `T` is a `DynamicView`, const or not.
template <class T>
inline constexpr bool is_dynamic_view_v = detail::is_instance_of<Experimental::DynamicView, T>;

namespace detail {

template <class To, class From>
struct AssignInOrder {
  HEDDLE_FUNCTION void operator()(std::size_t i) const { to(i) = from(i); }
  To to;
  From from;
};

template <class T>
struct SameEverywhere {
  HEDDLE_FUNCTION const T& operator()(std::size_t /*i*/) const { return value; }
  T value;
};

/// Waits for all earlier work, and is complete on return.
template <class Space, class To, class From>
void assign_in_order(const To& to, const From& from, std::size_t count) {
  heddle::fence();
  heddle::parallel_for("heddle::deep_copy of a DynamicView", RangePolicy<Space, IndexType<std::size_t>>(0, count),
                       AssignInOrder<To, From>{to, from});
  Space().fence();
}

template <class T>
concept IsDynamicView = is_dynamic_view_v<T>;

/// Room for `count` elements of a DynamicView, in one block of its memory.
template <class Dynamic>
auto block_for(const Dynamic& view, std::size_t count) {
  return View<typename Dynamic::non_const_value_type*, typename Dynamic::device_type>(
      heddle::view_alloc(view.impl_label()), count);
}

template <class T>
concept ChunkedOperand = is_dynamic_view_v<T> || is_view_v<T>;

/// Between two DynamicViews, or one and a View of rank 1. It copies as many elements as both have.
template <class To, class From>
void copy_chunked(const To& to, const From& from) {
  static_assert(To::rank == 1 && From::rank == 1, "heddle: a DynamicView is copied to or from a View of rank 1");
  using Space = typename To::execution_space;
  const std::size_t count = heddle::min(to.size(), from.size());
  const pair<std::size_t, std::size_t> common(0, count);
  if constexpr (detail::Reaches<Space, typename From::memory_space>) {
    detail::assign_in_order<Space>(to, from, count);
  } else if constexpr (is_dynamic_view_v<From>) {
    const auto block = detail::block_for(from, count);
    detail::assign_in_order<typename From::execution_space>(block, from, count);
    if constexpr (is_view_v<To>)
      heddle::deep_copy(heddle::subview(to, common), block);
    else
      detail::copy_chunked(to, block);
  } else {
    const auto block = detail::block_for(to, count);
    heddle::deep_copy(block, heddle::subview(from, common));
    detail::assign_in_order<Space>(to, block, count);
  }
}

}  // namespace detail
}  // namespace heddle
