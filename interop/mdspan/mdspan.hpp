// An array that owns nothing, as std::mdspan, on the extents, mappings and accessors that Views use.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/interop/outside/slice.hpp>
#include <heddle/view/members.hpp>

namespace heddle {

/// A multidimensional array that owns nothing, like `std::mdspan`, which kernels can use. Several indices go in
/// parentheses, or from C++23 also in brackets.
template <class T, class Extents, class Layout, class Accessor>
class mdspan {
  static_assert(std::is_same_v<T, typename Accessor::element_type>, "heddle: an mdspan's accessor is for its elements");
  using Ranks = std::make_index_sequence<Extents::rank()>;

 public:
  using extents_type = Extents;
  using layout_type = Layout;
  using accessor_type = Accessor;
  using mapping_type = typename Layout::template mapping<Extents>;
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using index_type = typename Extents::index_type;
  using size_type = typename Extents::size_type;
  using rank_type = std::size_t;
  using data_handle_type = typename Accessor::data_handle_type;
  using reference = typename Accessor::reference;

  constexpr mdspan() = default;
  /// Takes either the dynamic extents or all of them.
  template <detail::NumberLike... Given>
  requires std::is_constructible_v<Extents, Given...> HEDDLE_FUNCTION constexpr explicit mdspan(data_handle_type data,
                                                                                                Given... given)
      : data_(data), mapping_(Extents(given...)) {}
  template <class List>
  requires(detail::ListOfNumbers<List, Extents::rank()> || detail::ListOfNumbers<List, Extents::rank_dynamic()>)
      HEDDLE_FUNCTION constexpr mdspan(data_handle_type data, const List& given)
      : data_(data), mapping_(Extents(given)) {}
  HEDDLE_FUNCTION constexpr mdspan(data_handle_type data, const Extents& shape) : data_(data), mapping_(shape) {}
  HEDDLE_FUNCTION constexpr mdspan(data_handle_type data, const mapping_type& map) : data_(data), mapping_(map) {}
  HEDDLE_FUNCTION constexpr mdspan(data_handle_type data, const mapping_type& map, const Accessor& access)
      : data_(data), mapping_(map), accessor_(access) {}

  template <class Other, class OtherExtents, class OtherLayout, class OtherAccessor,
            class OtherMapping = typename OtherLayout::template mapping<OtherExtents>>
  requires(std::is_constructible_v<mapping_type, const OtherMapping&>&&
               std::is_constructible_v<Accessor, const OtherAccessor&>)
      HEDDLE_FUNCTION constexpr explicit(!std::is_convertible_v<const OtherMapping&, mapping_type> ||
                                         !std::is_convertible_v<const OtherAccessor&, Accessor>)
          mdspan(const mdspan<Other, OtherExtents, OtherLayout, OtherAccessor>& other)
      : data_(detail::handle_as<data_handle_type>(other.data_handle())),
        mapping_(other.mapping()),
        accessor_(other.accessor()) {}

  template <detail::NumberLike... Index>
  requires(sizeof...(Index) == Extents::rank()) HEDDLE_FORCEINLINE_FUNCTION constexpr reference operator()(
      Index... index) const {
    if constexpr (detail::bounds_checked) {
      [[maybe_unused]] std::size_t r = 0;
      (check_index(r++, index), ...);
    }
    return accessor_.access(data_, static_cast<std::size_t>(mapping_(static_cast<index_type>(index)...)));
  }
  template <detail::ListOfNumbers<Extents::rank()> List>
  HEDDLE_FORCEINLINE_FUNCTION constexpr reference operator()(const List& indices) const {
    return detail::call_with(*this, indices.data(), Ranks());
  }
#ifdef __cpp_multidimensional_subscript
  template <class... Index>
  HEDDLE_FORCEINLINE_FUNCTION constexpr reference operator[](const Index&... index) const {
    return (*this)(index...);
  }
#else
  template <class Index>
  HEDDLE_FORCEINLINE_FUNCTION constexpr reference operator[](const Index& index) const {
    return (*this)(index);
  }
#endif

  HEDDLE_FUNCTION static constexpr rank_type rank() noexcept { return Extents::rank(); }
  HEDDLE_FUNCTION static constexpr rank_type rank_dynamic() noexcept { return Extents::rank_dynamic(); }
  HEDDLE_FUNCTION static constexpr std::size_t static_extent(rank_type r) noexcept { return Extents::static_extent(r); }
  HEDDLE_FORCEINLINE_FUNCTION constexpr index_type extent(rank_type r) const noexcept { return extents().extent(r); }
  HEDDLE_FUNCTION constexpr size_type size() const noexcept {
    return static_cast<size_type>(layout_right::mapping<Extents>(extents()).impl_size());
  }
  HEDDLE_FUNCTION constexpr bool empty() const noexcept { return size() == 0; }
  HEDDLE_FORCEINLINE_FUNCTION constexpr index_type stride(rank_type r) const { return mapping_.stride(r); }

  HEDDLE_FORCEINLINE_FUNCTION constexpr const Extents& extents() const noexcept { return mapping_.extents(); }
  HEDDLE_FORCEINLINE_FUNCTION constexpr const data_handle_type& data_handle() const noexcept { return data_; }
  HEDDLE_FORCEINLINE_FUNCTION constexpr const mapping_type& mapping() const noexcept { return mapping_; }
  HEDDLE_FORCEINLINE_FUNCTION constexpr const Accessor& accessor() const noexcept { return accessor_; }

  HEDDLE_FUNCTION static constexpr bool is_always_unique() { return mapping_type::is_always_unique(); }
  HEDDLE_FUNCTION static constexpr bool is_always_exhaustive() { return mapping_type::is_always_exhaustive(); }
  HEDDLE_FUNCTION static constexpr bool is_always_strided() { return mapping_type::is_always_strided(); }
  HEDDLE_FUNCTION constexpr bool is_unique() const { return mapping_.is_unique(); }
  HEDDLE_FUNCTION constexpr bool is_exhaustive() const { return mapping_.is_exhaustive(); }
  HEDDLE_FUNCTION constexpr bool is_strided() const { return mapping_.is_strided(); }

  HEDDLE_FUNCTION friend constexpr void swap(mdspan& a, mdspan& b) noexcept {
    const mdspan kept = a;
    a = b;
    b = kept;
  }

 private:
  HEDDLE_FORCEINLINE_FUNCTION constexpr void check_index(std::size_t r, detail::Number index) const {
    const auto length = static_cast<std::size_t>(extent(r));
    if (index.as() >= length) detail::refuse_index("(mdspan)", r, index, length);
  }

  data_handle_type data_{};
  mapping_type mapping_{};
  Accessor accessor_{};
};

template <class T, std::size_t N>
mdspan(T (&)[N]) -> mdspan<T, extents<std::size_t, N>>;
template <class Pointer>
requires std::is_pointer_v<std::remove_reference_t<Pointer>> mdspan(Pointer&&)
->mdspan<std::remove_pointer_t<std::remove_reference_t<Pointer>>, extents<std::size_t>>;
template <class T, detail::NumberLike First, detail::NumberLike... Rest>
explicit mdspan(T*, First, Rest...) -> mdspan<T, dextents<std::size_t, 1 + sizeof...(Rest)>>;
template <class T, class List, std::size_t Rank = detail::fixed_size<List>(),
          class = std::enable_if_t<Rank != dynamic_extent>>
mdspan(T*, const List&) -> mdspan<T, dextents<std::size_t, Rank>>;
template <class T, class Index, std::size_t... Static>
mdspan(T*, const extents<Index, Static...>&) -> mdspan<T, extents<Index, Static...>>;
template <class T, class Mapping>
mdspan(T*, const Mapping&) -> mdspan<T, typename Mapping::extents_type, typename Mapping::layout_type>;
template <class Mapping, class Accessor>
mdspan(const typename Accessor::data_handle_type&, const Mapping&, const Accessor&)
    -> mdspan<typename Accessor::element_type, typename Mapping::extents_type, typename Mapping::layout_type, Accessor>;

/// A slice for `submdspan`: every `stride`-th of the `extent` indices that start at `offset`.
template <class Offset, class Extent, class Stride>
struct strided_slice {
  using offset_type = Offset;
  using extent_type = Extent;
  using stride_type = Stride;
  Offset offset{};
  Extent extent{};
  Stride stride{};
};
template <class Offset, class Extent, class Stride>
strided_slice(Offset, Extent, Stride) -> strided_slice<Offset, Extent, Stride>;

namespace detail {
/// A tuple or an array of two numbers is a range too.
template <class Slice>
HEDDLE_FORCEINLINE_FUNCTION constexpr auto as_slice(const Slice& slice) {
  if constexpr (slice_kind<Slice> == SliceKind::invalid && requires { requires std::tuple_size<Slice>::value == 2; }) {
    const auto& [begin, end] = slice;
    return heddle::make_pair(begin, end);
  } else {
    return slice;
  }
}
}  // namespace detail

/// A part of an mdspan. Takes, for each dimension, an index, a pair `[begin, end)`, a `strided_slice` or `full_extent`.
template <class T, class Extents, class Layout, class Accessor, class... Slices>
requires(sizeof...(Slices) == Extents::rank())
    HEDDLE_FORCEINLINE_FUNCTION constexpr auto submdspan(const mdspan<T, Extents, Layout, Accessor>& whole,
                                                         Slices... slices) {
  const auto part = detail::slice_mapping(whole.mapping(), "(mdspan)", detail::as_slice(slices)...);
  using Part = std::remove_const_t<decltype(part.mapping)>;
  using Shifted = typename Accessor::offset_policy;
  return mdspan<T, typename Part::extents_type, typename Part::layout_type, Shifted>(
      whole.accessor().offset(whole.data_handle(), part.offset), part.mapping, Shifted(whole.accessor()));
}

/// The extents that `submdspan` would give for these slices.
template <class Index, std::size_t... Static, class... Slices>
HEDDLE_FUNCTION constexpr auto submdspan_extents(const extents<Index, Static...>& whole, Slices... slices) {
  using Mapping = layout_right::mapping<extents<Index, Static...>>;
  return detail::slice_mapping(Mapping(whole), "(extents)", detail::as_slice(slices)...).mapping.extents();
}

/// The mapping and the offset of a slice of a built-in mapping. A program's own layout can pass its slices on to it.
template <class Extents, class Layout, class... Slices>
HEDDLE_FUNCTION constexpr auto submdspan_mapping(const detail::StridedMapping<Extents, Layout>& whole,
                                                 Slices... slices) {
  return detail::slice_mapping(whole, "(mapping)", detail::as_slice(slices)...);
}

}  // namespace heddle
