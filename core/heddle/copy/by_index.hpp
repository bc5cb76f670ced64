// Element-by-element copies, for Views with a user's layout or accessor, which strides cannot describe.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/space/copy_plan.hpp>
#include <heddle/view/view.hpp>

namespace heddle::detail {

/// Element k of a box of `lengths`, counted with the first index running fastest if Left, and else the last.
template <bool Left, class V, class Lengths>
HEDDLE_FORCEINLINE_FUNCTION decltype(auto) nth_of_box(const V& view, const Lengths& lengths, std::size_t k) {
  std::size_t at[V::rank() + 1] = {};
  for (std::size_t step = 0; step != V::rank(); ++step) {
    const std::size_t r = Left ? step : V::rank() - 1 - step, length = static_cast<std::size_t>(lengths.extent(r));
    at[r] = step + 1 == V::rank() ? k : k % length;
    k /= length;
  }
  return detail::call_with(view, at, std::make_index_sequence<V::rank()>());
}

/// Whether assigning to a Reference writes the element. A proxy's implicit assignment would only rebind the proxy.
template <class Reference, class Source>
concept WritesThrough = std::is_assignable_v<Reference, const Source&> &&
    (std::is_reference_v<Reference> || !std::is_trivially_assignable_v<Reference, const Source&>);

/// Assigns one View's element to another's. Either may be a proxy; if they cannot be assigned directly, the source is
/// converted to a Value first.
template <class Value, class Reference, class Source>
HEDDLE_FORCEINLINE_FUNCTION void assign_through(Reference&& to, const Source& from) {
  if constexpr (std::is_reference_v<Reference> && std::is_same_v<Source, Value>)
    detail::assign_element(to, from);
  else if constexpr (WritesThrough<Reference, Source>)
    static_cast<Reference&&>(to) = from;
  else if constexpr (std::is_constructible_v<Value, const Source&> && WritesThrough<Reference, Value>)
    static_cast<Reference&&>(to) = static_cast<Value>(from);
  else
    fail({"deep_copy cannot assign these elements one by one: their accessor's reference has no such operator="});
}

// <heddle/interop/mdspan.hpp> defines the rest.

template <class Space, class To, class From>
void copy_outside(const Space& space, const To& to, const From& from, bool fenced);
template <class Space, class To>
void fill_outside(const Space& space, const To& to, const typename To::value_type& value, bool fenced);
template <class To, class Options, class From>
To allocate_outside_like(const Options& options, const From& view);
template <bool Keeps, class Options, class V, class... Shape>
void resize_outside(const Options& options, V& view, const Shape&... shape);

/// A new View of type To with the mapping of `view`.
template <class To, class Options, class From>
To allocate_like(const Options& options, const From& view) {
  if constexpr (To::traits::impl_is_customized)
    return detail::allocate_outside_like<To>(options, view);
  else
    return To(options, view.mapping());
}

}  // namespace heddle::detail
