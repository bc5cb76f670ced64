// Checks the arguments of a View's constructor, and turns them into its mapping and its accessor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <heddle/base/label.hpp>
#include <heddle/base/number.hpp>
#include <heddle/layout/layout.hpp>
#include <heddle/view/traits.hpp>

namespace heddle::detail {

/// What a View's type says of its shape.
struct ViewKind {
  std::size_t element_bytes, rank, most_offset;
  std::size_t static_extent[max_rank];
};

template <class T, class Extents>
inline constexpr ViewKind kind_of_view = {
    sizeof(T),
    Extents::rank(),
    most_of<typename Extents::index_type>,
    {Extents::static_extent(0), Extents::static_extent(1), Extents::static_extent(2), Extents::static_extent(3),
     Extents::static_extent(4), Extents::static_extent(5), Extents::static_extent(6), Extents::static_extent(7)}};

/// Each returns the layout to allocate. It fails, naming the label, if an extent is negative or missing, differs from
/// a static one or lies past the rank, or if the size overflows. With `pad`, rows are lengthened to whole cache lines.
LayoutLeft checked_layout(Label label, const ViewKind& kind, LayoutLeft layout, bool pad);
LayoutRight checked_layout(Label label, const ViewKind& kind, LayoutRight layout, bool pad);
LayoutStride checked_layout(Label label, const ViewKind& kind, LayoutStride layout, bool pad);
/// Fails if the size in bytes of `count` elements, of `width` scalars each, overflows.
void check_scalars(Label label, std::size_t count, std::size_t width, std::size_t scalar_bytes);

template <class... Args>
concept Numbers = ((NumberLike<Args> && ByValue<Args>)&&...);

template <class Traits, class Shape, class... Accessor>
concept ShapeObject = (std::is_same_v<Shape, typename Traits::array_layout> || ExtentsLike<Shape> || (requires {
                         &Shape::required_span_size;
                       } && std::is_constructible_v<typename Traits::mapping_type, Shape>)) &&
                      sizeof...(Accessor) <= 1 &&
                      (std::is_constructible_v<typename Traits::accessor_type, Accessor> && ...) &&
                      (AccessorLike<Accessor> && ...);

template <class Traits, class... Args>
inline constexpr bool is_shape_object = false;
template <class Traits, class First, class... Rest>
inline constexpr bool is_shape_object<Traits, First, Rest...> = ShapeObject<Traits, First, Rest...>;

/// What follows the label or pointer in a View's constructor: numbers; or a layout, extents or a mapping, and then
/// perhaps an accessor.
template <class Traits, class... Args>
concept ShapeArguments = Numbers<Args...> || is_shape_object<Traits, Args...>;

template <class Traits>
concept TakesAccessorArgument = Traits::impl_is_customized &&
    (MadeFromMapping<typename Traits::accessor_type, typename Traits::mapping_type> ||
     std::is_constructible_v<typename Traits::accessor_type, std::size_t>);

/// The layout that can carry a View's extents before they are checked.
template <class Traits>
using CarrierOf =
    std::conditional_t<Traits::impl_has_strides, typename ArrayLayout<typename Traits::layout_type>::type, LayoutRight>;

/// Fails if an extent is given for a dimension that the type fixes otherwise, or does not have.
template <class Extents>
HEDDLE_FORCEINLINE_FUNCTION constexpr void check_fixed_extent(Label label, std::size_t r, std::size_t given) {
  const std::size_t fixed = Extents::static_extent(r);
  if (fixed == dynamic_extent || given == unset || given == fixed) return;
  if (r + 1 <= Extents::rank()) detail::refuse_static_extent(label, r, given, fixed);
  if (given != 0) detail::refuse_surplus_extent(label, r, given, Extents::rank());
}

/// A layout object with the given extents. If Skips, a number after the extents is for the accessor, and is left out.
template <class Extents, class Layout, bool Skips, NumberLike... Given>
HEDDLE_FORCEINLINE_FUNCTION constexpr Layout layout_from([[maybe_unused]] Label label, const Given&... given) {
  constexpr std::size_t count = sizeof...(Given), rank = Extents::rank(), dynamic = Extents::rank_dynamic();
  static_assert(count <= max_rank, "heddle: a View has at most 8 dimensions");
  static_assert(count == 0 || Layout::is_extent_constructible,
                "heddle: a strided View needs a LayoutStride, not extents");
  if constexpr (count != 0 && count < dynamic)
    fail({"View ", label, " needs an extent for each of its ", dynamic, " dynamic dimensions, but was given ", count});
  constexpr bool scattered = count == dynamic && count != 0 && Extents::impl_nth_dynamic(count - 1) >= count;
  Layout layout;
  [[maybe_unused]] std::size_t k = 0;
  [[maybe_unused]] const auto take = [&](Number extent) HEDDLE_DETAIL_INLINE {
    const std::size_t r = scattered ? Extents::impl_nth_dynamic(k++) : k++;
    // Wrapper classes pass all eight extents, with `unset` for those that they lack. In a shorter list that value is a
    // -1 that wrapped around.
    if (extent.negative() || (extent.as() == unset && count < max_rank && r + 1 <= dynamic))
      refuse_extent(label, r, extent);
    if (Skips && r == rank) return;
    if (count > dynamic) detail::check_fixed_extent<Extents>(label, r, extent.as());
    if (r < max_rank) layout.dimension[r] = extent.as();
  };
  (take(given), ...);
  return layout;
}

/// A constructor's shape arguments as a layout object, which is still to be checked, or as the mapping that was given.
template <class Traits, class Shape, class... Accessor>
requires(!NumberLike<Shape>)
    HEDDLE_FORCEINLINE_FUNCTION constexpr auto shape_from([[maybe_unused]] Label label, const Shape& shape,
                                                          const Accessor&... /*accessor*/) {
  using Extents = typename Traits::extents_type;
  if constexpr (ExtentsLike<Shape>) {
    CarrierOf<Traits> layout;
    static_assert(layout.is_extent_constructible, "heddle: a strided View needs a LayoutStride or a mapping");
    const Extents own(shape);
    for (std::size_t r = 0; r != Traits::rank; ++r) layout.dimension[r] = static_cast<std::size_t>(own.extent(r));
    return layout;
  } else if constexpr (requires { shape.dimension; }) {
    CarrierOf<Traits> layout;
    if constexpr (Traits::impl_has_strides) {
      layout = shape;
    } else {
      for (std::size_t r = 0; r != max_rank; ++r) layout.dimension[r] = shape.dimension[r];
    }
    if constexpr (Traits::impl_is_customized && Traits::rank < max_rank) layout.dimension[Traits::rank] = unset;
    if constexpr (Traits::rank_dynamic != Traits::rank) {
      for (std::size_t r = 0; r != Traits::rank; ++r)
        detail::check_fixed_extent<Extents>(label, r, layout.dimension[r]);
    }
    return layout;
  } else {
    return typename Traits::mapping_type(shape);
  }
}
template <class Traits, NumberLike... Given>
HEDDLE_FORCEINLINE_FUNCTION constexpr CarrierOf<Traits> shape_from(Label label, const Given&... given) {
  return detail::layout_from<typename Traits::extents_type, CarrierOf<Traits>, Traits::impl_is_customized>(label,
                                                                                                           given...);
}

template <class Traits, class Layout, std::size_t... R>
HEDDLE_FORCEINLINE_FUNCTION constexpr auto mapping_of(const Layout& layout, std::index_sequence<R...>) {
  using Mapping = typename Traits::mapping_type;
  const std::size_t lengths[] = {(layout.dimension[R] == unset ? 1 : layout.dimension[R])..., 1};
  if constexpr (!Traits::impl_has_strides) {
    return Mapping(typename Traits::extents_type(Unchecked(), lengths));
  } else if constexpr (std::is_same_v<Layout, LayoutStride>) {
    return Mapping(Unchecked(), lengths, layout.stride);
  } else if constexpr (Traits::impl_gapless || Traits::rank < 2) {
    return Mapping(Unchecked(), lengths, unset);
  } else {
    // A stride left over from a layout whose extents were then enlarged would make elements overlap.
    constexpr std::size_t r = std::is_same_v<Layout, LayoutLeft> ? 0 : Traits::rank - 1;
    constexpr std::size_t fixed = Traits::extents_type::static_extent(r);
    return Mapping(Unchecked(), lengths, layout.stride < (fixed != unset ? fixed : lengths[r]) ? unset : layout.stride);
  }
}

/// Fails unless a narrow index type holds every extent and offset of the layout.
template <class Traits, class Layout>
HEDDLE_FORCEINLINE_FUNCTION constexpr void check_index_type(Label label, const Layout& layout) {
  constexpr std::size_t most = most_of<typename Traits::index_type>;
  constexpr std::size_t row = std::is_same_v<Layout, LayoutLeft> ? 0 : Traits::rank - 1;
  std::size_t span = 1;
  bool empty = false;
  for (std::size_t r = 0; r != Traits::rank; ++r) {
    const std::size_t fixed = Traits::extents_type::static_extent(r);
    const std::size_t length = fixed != unset ? fixed : layout.dimension[r] != unset ? layout.dimension[r] : 1;
    if (length > most) detail::refuse_for_index_type(label, length, most);
    empty = empty || length == 0;
    if (span > most) continue;
    if constexpr (Layout::is_extent_constructible)
      span *= r == row && Traits::rank > 1 && layout.stride != unset && layout.stride > length ? layout.stride : length;
    else
      span += (length - 1) * layout.stride[r];
  }
  if (!empty && span > most) detail::refuse_for_index_type(label, span, most);
}

/// The mapping for wrapping existing memory. It fails if the View's type cannot represent the gaps.
template <class Traits, class Shape>
HEDDLE_FORCEINLINE_FUNCTION constexpr typename Traits::mapping_type wrapped_mapping([[maybe_unused]] Label label,
                                                                                    const Shape& shape) {
  using Mapping = typename Traits::mapping_type;
  using Ranks = std::make_index_sequence<Traits::rank>;
  if constexpr (std::is_same_v<Shape, Mapping>) {
    if constexpr (Traits::impl_gapless)
      return detail::convert_mapping<Mapping, true>(
          shape, [&] { return label; }, Ranks());
    else
      return shape;
  } else {
    if constexpr (most_of<typename Traits::index_type> < PTRDIFF_MAX) detail::check_index_type<Traits>(label, shape);
    const Mapping mapping = detail::mapping_of<Traits>(shape, Ranks());
    if constexpr (Traits::impl_has_strides && Traits::rank > 1 && Shape::is_extent_constructible) {
      if constexpr (Traits::impl_gapless || Traits::layout_type::impl_padding != dynamic_extent) {
        constexpr std::size_t r = std::is_same_v<Shape, LayoutLeft> ? 1 : Traits::rank - 2;
        const auto pitch = static_cast<std::size_t>(mapping.stride(r));
        if (shape.stride != unset && shape.stride > pitch) detail::refuse_stride(label, r, shape.stride, pitch);
      }
    }
    return mapping;
  }
}

/// Checks a shape, and returns the mapping to allocate. It drops gaps that the View's type cannot represent.
template <class Traits, class Shape>
typename Traits::mapping_type checked_mapping(Label label, const Shape& shape, bool pad) {
  using Mapping = typename Traits::mapping_type;
  using Scalar = std::remove_pointer_t<typename Traits::pointer_type>;
  constexpr const ViewKind& kind = kind_of_view<Scalar, typename Traits::extents_type>;
  if constexpr (!std::is_same_v<Shape, Mapping>) {
    return detail::mapping_of<Traits>(detail::checked_layout(label, kind, shape, pad),
                                      std::make_index_sequence<Traits::rank>());
  } else {
    std::conditional_t<Traits::impl_has_strides, LayoutStride, LayoutRight> layout;
    for (std::size_t r = 0; r != Traits::rank; ++r) {
      layout.dimension[r] = static_cast<std::size_t>(shape.extents().extent(r));
      if constexpr (Traits::impl_has_strides) layout.stride[r] = static_cast<std::size_t>(shape.stride(r));
    }
    detail::checked_layout(label, kind, layout, false);
    if constexpr (Traits::impl_gapless)
      return Mapping(shape.extents());
    else
      return shape;
  }
}

/// The number for the accessor among a constructor's arguments: the one after `rank` extents, or `unset`.
template <class... Shape>
HEDDLE_FUNCTION constexpr std::size_t accessor_argument([[maybe_unused]] std::size_t rank, const Shape&... shape) {
  std::size_t argument = unset;
  [[maybe_unused]] std::size_t r = 0;
  [[maybe_unused]] const auto take = [&]<class Given>([[maybe_unused]] const Given& given) {
    if constexpr (NumberLike<Given>) {
      if (r++ == rank) argument = Number(given).as();
    } else if constexpr (requires { given.dimension; }) {
      if (rank < max_rank) argument = given.dimension[rank];
    }
  };
  (take(shape), ...);
  return argument;
}

/// The accessor that ends `shape`, or one that is made from `argument` or else from the number after the extents.
template <class Traits, class... Shape>
HEDDLE_FUNCTION constexpr typename Traits::accessor_type accessor_from(Label label,
                                                                       const typename Traits::mapping_type& mapping,
                                                                       std::size_t argument, const Shape&... shape) {
  using Accessor = typename Traits::accessor_type;
  if constexpr ((AccessorLike<Shape> || ...))
    return [](const auto& /*first*/, const auto& given) { return Accessor(given); }(shape...);
  else
    return detail::make_accessor<Accessor>(
        label, mapping, argument != unset ? argument : detail::accessor_argument(Traits::rank, shape...));
}

/// The bytes of a View of this shape. If the accessor takes a number, that may follow the dynamic extents. For any
/// other View, one number after all the extents is ignored.
template <class Traits, class... Shape>
HEDDLE_FUNCTION constexpr std::size_t bytes_for(const Shape&... shape) {
  constexpr std::size_t count = sizeof...(Shape);
  constexpr bool numbers = count > 0 && Numbers<Shape...>;
  constexpr bool short_form = TakesAccessorArgument<Traits> && count == Traits::rank_dynamic + 1;
  const auto mapping = [&] {
    if constexpr (numbers && (short_form || count == Traits::rank + 1)) {
      [[maybe_unused]] const std::int64_t given[] = {static_cast<std::int64_t>(shape)...};
      return [&]<std::size_t... K>(std::index_sequence<K...>) {
        return detail::wrapped_mapping<Traits>("(unmanaged)", detail::shape_from<Traits>("(unmanaged)", given[K]...));
      }
      (std::make_index_sequence<count - 1>());
    } else {
      return detail::wrapped_mapping<Traits>("(unmanaged)", detail::shape_from<Traits>("(unmanaged)", shape...));
    }
  }();
  constexpr std::size_t scalar_bytes = sizeof(std::remove_pointer_t<typename Traits::pointer_type>);
  if constexpr (Traits::impl_is_customized) {
    const std::size_t argument = numbers && short_form ? detail::accessor_argument(count - 1, shape...) : unset;
    return detail::scalars_for(mapping, detail::accessor_from<Traits>("(unmanaged)", mapping, argument, shape...)) *
           scalar_bytes;
  } else {
    return static_cast<std::size_t>(mapping.required_span_size()) * scalar_bytes;
  }
}

/// The layout object of a built-in mapping.
template <class Traits>
HEDDLE_FUNCTION constexpr typename Traits::array_layout layout_of(const typename Traits::mapping_type& mapping) {
  using Layout = CarrierOf<Traits>;
  Layout layout;
  for (std::size_t r = 0; r != Traits::rank; ++r) {
    layout.dimension[r] = static_cast<std::size_t>(mapping.extents().extent(r));
    if constexpr (!Layout::is_extent_constructible) layout.stride[r] = static_cast<std::size_t>(mapping.stride(r));
  }
  if constexpr (Layout::is_extent_constructible && Traits::rank > 1) {
    layout.stride = static_cast<std::size_t>(mapping.stride(std::is_same_v<Layout, LayoutLeft> ? 1 : Traits::rank - 2));
  }
  return layout;
}

}  // namespace heddle::detail
