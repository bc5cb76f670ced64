// Slices of any mapping, also one from outside the library.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/layout/slice.hpp>

namespace heddle::detail {

namespace exposed {
/// The layout of a slice of a mapping that has no strides. It adds the slice's origin to the indices, and passes them
/// to the Whole mapping. Kept lists the dimensions that the slice keeps.
template <class Whole, std::size_t... Kept>
struct ShiftedLayout {
  template <class Extents>
  struct mapping {
    using extents_type = Extents;
    using index_type = typename Extents::index_type;
    using size_type = typename Extents::size_type;
    using rank_type = std::size_t;
    using layout_type = ShiftedLayout;

    HEDDLE_FUNCTION constexpr const Extents& extents() const { return shape; }
    template <class... Index>
    HEDDLE_FORCEINLINE_FUNCTION constexpr index_type operator()(Index... index) const {
      auto at = origin;
      ((at[Kept] += static_cast<index_type>(index)), ...);
      return ask(at, std::make_index_sequence<Whole::extents_type::rank()>());
    }
    HEDDLE_FUNCTION constexpr index_type required_span_size() const { return whole.required_span_size(); }
    HEDDLE_FUNCTION static constexpr bool is_always_unique() { return Whole::is_always_unique(); }
    HEDDLE_FUNCTION static constexpr bool is_always_exhaustive() { return false; }
    HEDDLE_FUNCTION static constexpr bool is_always_strided() { return false; }
    HEDDLE_FUNCTION constexpr bool is_unique() const { return whole.is_unique(); }
    HEDDLE_FUNCTION static constexpr bool is_exhaustive() { return false; }
    HEDDLE_FUNCTION static constexpr bool is_strided() { return false; }
    HEDDLE_FUNCTION constexpr bool operator==(const mapping& other) const {
      return whole == other.whole && origin == other.origin && shape == other.shape;
    }

    template <class At, std::size_t... R>
    HEDDLE_FORCEINLINE_FUNCTION constexpr index_type ask([[maybe_unused]] const At& at,
                                                         std::index_sequence<R...>) const {
      return whole(at[R]...);
    }

    Whole whole;
    Array<index_type, Whole::extents_type::rank()> origin = {};
    Extents shape;
  };
};
}  // namespace exposed
using exposed::ShiftedLayout;

/// Gives a mapping the members that slice_strides needs. The strides are 0 if the mapping has none.
template <class Mapping>
struct NamedMapping {
  HEDDLE_FORCEINLINE_FUNCTION constexpr auto extent(std::size_t r) const { return mapping.extents().extent(r); }
  HEDDLE_FORCEINLINE_FUNCTION constexpr auto stride([[maybe_unused]] std::size_t r) const {
    if constexpr (AlwaysStrided<Mapping>)
      return mapping.stride(r);
    else
      return 0;
  }
  HEDDLE_FORCEINLINE_FUNCTION constexpr Label impl_label() const { return label; }
  const Mapping& mapping;
  Label label;
};

template <class Sliced, class Mapping, std::size_t... K>
auto shifted_mapping(std::index_sequence<K...>) ->
    typename ShiftedLayout<Mapping, Sliced::plan.kept[K]...>::template mapping<typename Sliced::extents_type>;

template <class Slice>
using MdspanSlice = std::conditional_t<std::is_same_v<Slice, ALL_t>, full_extent_t, Slice>;

/// Slices any mapping: by its own submdspan_mapping, which is found by ADL, by its strides, or by shifting indices.
template <class Mapping, class... Slices>
HEDDLE_FORCEINLINE_FUNCTION constexpr auto slice_mapping(const Mapping& mapping, Label label, const Slices&... slices) {
  static_assert(sizeof...(Slices) <= max_rank, "heddle: submdspan takes at most 8 dimensions");
  using Sliced = SliceOf<Mapping, false, Slices...>;
  using Strided = StridedMapping<typename Sliced::extents_type, typename Sliced::layout_type>;
  const NamedMapping<Mapping> whole{mapping, label};
  if constexpr (BuiltInLayout<typename Mapping::layout_type>) {
    return detail::slice_strided<Strided>(whole, slices...);
  } else if constexpr (requires { submdspan_mapping(mapping, MdspanSlice<Slices>(slices)...); }) {
    detail::slice_strided<Strided>(whole, slices...);  // For its checks.
    return submdspan_mapping(mapping, MdspanSlice<Slices>(slices)...);
  } else if constexpr (AlwaysStrided<Mapping>) {
    return detail::slice_strided<Strided>(whole, slices...);
  } else {
    static_assert(((slice_kind<Slices> != SliceKind::stepped) && ...),
                  "heddle: a layout that has no strides needs a submdspan_mapping of its own to take a strided_slice");
    using Part = decltype(detail::shifted_mapping<Sliced, Mapping>(std::make_index_sequence<Sliced::plan.rank>()));
    Part part{mapping, {}, {}};
    const auto at = [&](std::size_t r, std::size_t index) {
      part.origin[r] = static_cast<typename Part::index_type>(index);
    };
    part.shape = detail::slice_strides<Strided>(whole, at, slices...).extents();
    return submdspan_mapping_result<Part>{part, 0};
  }
}

}  // namespace heddle::detail
