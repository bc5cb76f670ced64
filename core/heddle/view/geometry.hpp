// Checks of a View's extents and strides.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/label.hpp>
#include <heddle/base/number.hpp>
#include <heddle/layout/layout.hpp>
#include <heddle/layout/mapping.hpp>
#include <heddle/view/refusals.hpp>

namespace heddle::detail {

/// What a View's type says of its shape.
struct ViewKind {
  std::size_t element_bytes, rank;
  std::size_t static_extent[max_rank];  ///< 0 where dynamic.
};

template <class T, class Dims>
inline constexpr ViewKind kind_of_view = {
    sizeof(T),
    Dims::rank,
    {Dims::static_extent(0), Dims::static_extent(1), Dims::static_extent(2), Dims::static_extent(3),
     Dims::static_extent(4), Dims::static_extent(5), Dims::static_extent(6), Dims::static_extent(7)}};

/// Each returns the layout to allocate. It fails, naming the label, if an extent is negative or missing, differs from
/// a static one or lies past the rank, or if the size in bytes overflows. With `pad`, rows are lengthened to whole
/// cache lines.
LayoutLeft checked_layout(Label label, const ViewKind& kind, LayoutLeft layout, bool pad);
LayoutRight checked_layout(Label label, const ViewKind& kind, LayoutRight layout, bool pad);
LayoutStride checked_layout(Label label, const ViewKind& kind, LayoutStride layout, bool pad);

/// What follows the label or pointer in a View's constructor: a layout, or extents.
template <class Layout, class... Args>
concept ShapeArguments = ((NumberLike<Args> && ByValue<Args>)&&...) ||
                         (sizeof...(Args) == 1 && (std::is_same_v<Args, Layout> && ...));

/// Fails if an extent is given for a dimension that the type fixes otherwise, or does not have.
template <class Dims>
HEDDLE_FORCEINLINE_FUNCTION constexpr void check_fixed_extent(Label label, std::size_t r, std::size_t given) {
  if (r + 1 <= Dims::rank_dynamic || given == unset || given == Dims::static_extent(r)) return;
  if (r + 1 <= Dims::rank) detail::refuse_static_extent(label, r, given, Dims::static_extent(r));
  if (given != 0) detail::refuse_surplus_extent(label, r, given, Dims::rank);
}

template <class Dims, class Layout>
HEDDLE_FORCEINLINE_FUNCTION constexpr const Layout& layout_from(Label label, const Layout& layout) {
  for (std::size_t r = Dims::rank_dynamic; r != Dims::rank; ++r)
    detail::check_fixed_extent<Dims>(label, r, layout.dimension[r]);
  return layout;
}

template <class Dims, class Layout, NumberLike... Extents>
HEDDLE_FORCEINLINE_FUNCTION constexpr Layout layout_from([[maybe_unused]] Label label, const Extents&... extents) {
  constexpr std::size_t count = sizeof...(Extents);
  static_assert(count == 0 || (count >= Dims::rank_dynamic && count <= max_rank),
                "heddle: a View needs an extent for each of its dynamic dimensions");
  static_assert(count == 0 || Layout::is_extent_constructible,
                "heddle: a strided View needs a LayoutStride, not extents");
  Layout layout;
  [[maybe_unused]] std::size_t r = 0;
  [[maybe_unused]] const auto take = [&](Number extent) HEDDLE_DETAIL_INLINE {
    // Wrappers pass all eight extents, and mark those that they lack. Anywhere else that mark is a wrapped -1.
    if (extent.negative() || (extent.as() == unset && count < max_rank && r + 1 <= Dims::rank_dynamic))
      refuse_extent(label, r, extent);
    detail::check_fixed_extent<Dims>(label, r, extent.as());
    if (r < max_rank) layout.dimension[r++] = extent.as();
  };
  (take(extents), ...);
  return layout;
}

/// The mapping of another View as one of type To. Fails if a static extent or an implied stride differs.
template <class To, class From, class Name, std::size_t... R>
HEDDLE_FORCEINLINE_FUNCTION To convert_mapping(const From& from, [[maybe_unused]] const Name& name,
                                               std::index_sequence<R...>) {
  if constexpr (std::is_same_v<To, From>) {
    return from;
  } else {
    const std::size_t extents[] = {from.extent(R)..., 0}, strides[] = {from.stride(R)..., 0};
    const To to(extents, strides);
    [[maybe_unused]] const auto check = [&](std::size_t r) HEDDLE_DETAIL_INLINE {
      if (to.extent(r) != extents[r]) detail::refuse_static_extent(name(), r, extents[r], to.extent(r));
    };
    [[maybe_unused]] const auto check_stride = [&](std::size_t r) HEDDLE_DETAIL_INLINE {
      if (to.stride(r) != strides[r] && extents[r] > 1 && from.size() > 0)
        detail::refuse_stride(name(), r, strides[r], to.stride(r));
    };
    (check(R), ...);
    (check_stride(R), ...);
    return to;
  }
}

}  // namespace heddle::detail
