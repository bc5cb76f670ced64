// Comparing Views: `operator==`, `is_assignable` and `rank`.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/view/view.hpp>

namespace heddle {

/// Whether both Views refer to the same memory, with the same element type, layout, memory space and extents. It does
/// not compare the elements' values.
template <class AData, class... A, class BData, class... B>
HEDDLE_FUNCTION bool operator==(const View<AData, A...>& a, const View<BData, B...>& b) {
  using X = ViewTraits<AData, A...>;
  using Y = ViewTraits<BData, B...>;
  bool same = std::is_same_v<typename X::const_value_type, typename Y::const_value_type> &&
              std::is_same_v<typename X::array_layout, typename Y::array_layout> &&
              std::is_same_v<typename X::memory_space, typename Y::memory_space> && X::rank == Y::rank &&
              static_cast<const void*>(a.data()) == static_cast<const void*>(b.data()) && a.span() == b.span();
  if constexpr (!X::impl_has_strides && std::is_same_v<typename X::mapping_type, typename Y::mapping_type>)
    same = same && a.mapping() == b.mapping();
  return same && a.extents() == b.extents();
}

/// Whether the types allow `to = from` and the extents of `from` match the static ones of `to`.
template <class To, class FromData, class... From>
constexpr auto is_assignable(To&& to, const View<FromData, From...>& from) -> decltype(to.impl_handle(), true) {
  using Target = std::remove_reference_t<To>;
  bool fits = !std::is_const_v<Target> && detail::Assignable<typename Target::traits, ViewTraits<FromData, From...>>;
  for (std::size_t r = 0; r != to.rank(); ++r) {
    const std::size_t fixed = to.extents().static_extent(r);
    fits = fits && (fixed == dynamic_extent || fixed == static_cast<std::size_t>(from.extent(r)));
  }
  return fits;
}

/// The number of dimensions of a View.
template <class Data, class... Properties>
HEDDLE_FUNCTION constexpr unsigned rank(const View<Data, Properties...>& /*view*/) {
  return ViewTraits<Data, Properties...>::rank;
}

}  // namespace heddle
