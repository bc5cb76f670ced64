// Slices of a View.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/layout/slice.hpp>
#include <heddle/view/view.hpp>

namespace heddle {
namespace detail {

template <class Accessor>
struct OffsetPolicy {
  using type = typename Accessor::offset_policy;
};
template <>
struct OffsetPolicy<void> {
  using type = void;
};

template <class Traits, class... Slices>
auto subview_type() {
  using Given = typename Traits::ImplGiven;
  using T = typename Traits::value_type;
  using Mapping = typename Traits::mapping_type;
  using Device = typename Traits::device_type;
  using Kept = MemoryTraits<Traits::memory_traits::impl_value & ~unsigned{Aligned}>;
  using Spelling [[maybe_unused]] =
      MdspanSpelling<typename OffsetPolicy<typename Given::Accessor>::type, typename Traits::memory_space>;
  if constexpr (Given::classic && Traits::impl_has_strides && is_array_layout_v<typename Given::Layout>) {
    using Sliced = SliceOf<Mapping, true, Slices...>;
    using Layout = std::conditional_t<Sliced::plan.keeps_order, typename Traits::array_layout, LayoutStride>;
    return std::type_identity<View<typename DataOf<T, typename Sliced::extents_type>::type, Layout, Device, Kept>>();
  } else if constexpr (Traits::impl_has_strides) {
    using Part = SliceOf<Mapping, false, Slices...>;
    return Spelling::template spell<T, typename Part::extents_type, typename Part::layout_type, Device, Kept>();
  } else {
    using Part = decltype(detail::slice_mapping(std::declval<const Mapping&>(), {}, std::declval<Slices>()...).mapping);
    return Spelling::template spell<T, typename Part::extents_type, typename Part::layout_type, Device, Kept>();
  }
}

}  // namespace detail

/// The type that `subview` returns for a View of type `V` and slices of these types.
template <class V, class... Slices>
using Subview = typename decltype(detail::subview_type<typename V::traits, std::remove_cvref_t<Slices>...>())::type;

/// A View of a part of `view`, which shares its elements and label. Takes for each dimension an index, which drops the
/// dimension, a pair for `[begin, end)`, or `ALL`. A slice out of bounds throws `std::runtime_error`, or aborts in a
/// kernel, except for an index where the result is empty anyway.
template <class Data, class... Properties, class... Slices>
HEDDLE_FORCEINLINE_FUNCTION auto subview(const View<Data, Properties...>& view, Slices... slices) {
  using Traits = ViewTraits<Data, Properties...>;
  constexpr bool valid =
      sizeof...(Slices) == Traits::rank && ((detail::slice_kind<Slices> != detail::SliceKind::invalid) && ...);
  static_assert(valid, "heddle: subview takes an index, a pair or ALL for each dimension of the View");
  if constexpr (valid) {
    using Result = Subview<View<Data, Properties...>, Slices...>;
    using Mapping = typename Result::mapping_type;
    if constexpr (detail::PlainView<Traits>) {
      const auto part = detail::slice_strided<Mapping>(view, slices...);
      return Result(view.impl_allocation(), view.data() + part.offset, part.mapping);
    } else {
      const auto part = detail::slice_mapping(view.mapping(), view.impl_label(), slices...);
      const auto start = view.accessor().offset(typename Traits::data_handle_type(view.impl_handle()), part.offset);
      using Handle = std::remove_cvref_t<decltype(std::declval<Result>().impl_handle())>;
      return Result(view.impl_allocation(), detail::handle_as<Handle>(start), Mapping(part.mapping), view.impl_slot());
    }
  } else {
    return view;
  }
}

}  // namespace heddle
