// The mapping of a part of an array, for subview and submdspan.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/layout/mapping.hpp>

namespace heddle {

/// The type of `full_extent`.
struct full_extent_t {
  explicit full_extent_t() = default;
};
/// The slice that keeps a whole dimension, under mdspan's name.
inline constexpr full_extent_t full_extent{};
/// The type of `ALL`.
struct ALL_t {
  HEDDLE_FUNCTION constexpr const ALL_t& operator()() const { return *this; }
  HEDDLE_FUNCTION constexpr operator full_extent_t() const { return full_extent_t(); }
  friend constexpr bool operator==(ALL_t, ALL_t) = default;
};
/// The slice that keeps a whole dimension in `subview`. It may also be written `ALL()`.
inline constexpr ALL_t ALL{};

/// What a layout's own `submdspan_mapping(mapping, slices...)` returns.
template <class Mapping>
struct submdspan_mapping_result {
  Mapping mapping;
  std::size_t offset;
};

namespace detail {

enum class SliceKind { index, range, stepped, all, invalid };

template <class T>
concept PairOfNumbers = NumberLike<decltype(T::first)> && NumberLike<decltype(T::second)>;
template <class T>
concept SteppedSlice = NumberLike<decltype(T::offset)> && NumberLike<decltype(T::stride)>;

template <class T>
inline constexpr SliceKind slice_kind = std::is_same_v<T, ALL_t> || std::is_same_v<T, full_extent_t> ? SliceKind::all
                                        : PairOfNumbers<T>                                           ? SliceKind::range
                                        : SteppedSlice<T>                               ? SliceKind::stepped
                                        : NumberLike<T> && !std::is_floating_point_v<T> ? SliceKind::index
                                                                                        : SliceKind::invalid;

/// The rank, the static extents and the layout of a slice's result, as far as the slices' types decide them.
struct SlicePlan {
  std::size_t rank = 0;
  std::size_t kept[max_rank] = {}, static_extent[max_rank] = {};
  bool keeps_order = false;  ///< It keeps the left or right order, perhaps with padded rows.
  bool gapless = false;      ///< It keeps that order with no padding.
};

/// `classic` is for a View written with a data type, such as `double**[3]`. Its dynamic extents must come first, and it
/// keeps its layout in fewer cases than an mdspan does.
template <class Extents>
constexpr SlicePlan plan_slices(const SliceKind* kinds, IndexOrder order, bool padded, bool classic) {
  SlicePlan plan;
  for (std::size_t r = 0; r != Extents::rank(); ++r) {
    if (kinds[r] == SliceKind::index) continue;
    const std::size_t fixed = kinds[r] == SliceKind::all ? Extents::static_extent(r) : dynamic_extent;
    for (std::size_t k = 0; classic && fixed == dynamic_extent && k != plan.rank; ++k) plan.static_extent[k] = fixed;
    plan.kept[plan.rank] = r;
    plan.static_extent[plan.rank++] = fixed;
  }
  plan.keeps_order = plan.gapless = order != IndexOrder::any;
  if (plan.rank == 0 || order == IndexOrder::any) return plan;

  // Dimensions are counted from the fastest. Only the slowest, and the rows, may be cut short.
  const bool left = order == IndexOrder::left;
  for (std::size_t k = 0, before = 0; k != plan.rank; ++k) {
    const std::size_t r = plan.kept[left ? k : plan.rank - 1 - k], place = left ? r : Extents::rank() - 1 - r;
    const bool whole = kinds[r] == SliceKind::all || (kinds[r] == SliceKind::range && k + 1 == plan.rank);
    const bool follows = place == (k == 0 ? 0 : before + 1);
    const bool free_gap = !classic || plan.rank == 2;
    plan.gapless = plan.gapless && whole && follows && !(padded && k > 0);
    plan.keeps_order = plan.keeps_order && (follows || (k == 1 && free_gap)) &&
                       (whole || (k == 0 && kinds[r] == SliceKind::range && (left || free_gap)));
    before = place;
  }
  return plan;
}

template <class Extents, IndexOrder Order, bool Padded, bool Classic, class... Slices>
struct SlicedShape {
  static constexpr SliceKind kinds[max_rank + 1] = {slice_kind<Slices>...};
  static constexpr SlicePlan plan = detail::plan_slices<Extents>(kinds, Order, Padded, Classic);

  template <std::size_t... R>
  static extents<typename Extents::index_type, plan.static_extent[R]...> extents_of(std::index_sequence<R...>);
  using extents_type = decltype(extents_of(std::make_index_sequence<plan.rank>()));
  using layout_type = first_of<layout_stride, When<plan.gapless && !Classic && Order == IndexOrder::left, layout_left>,
                               When<plan.gapless && !Classic, layout_right>,
                               When<plan.keeps_order && Order == IndexOrder::left, layout_left_padded<>>,
                               When<plan.keeps_order, layout_right_padded<>>>;
};

template <class Mapping, bool Classic, class... Slices>
struct SliceOf : SlicedShape<typename Mapping::extents_type, IndexOrder::any, false, Classic, Slices...> {};
template <class Extents, class Layout, bool Classic, class... Slices>
struct SliceOf<StridedMapping<Extents, Layout>, Classic, Slices...>
    : SlicedShape<Extents, Layout::impl_order, Layout::impl_padding != 0, Classic, Slices...> {};

/// The mapping of a slice of `whole`, which has extent(r), stride(r) and impl_label(). Calls at(r, index) with the
/// first index in each dimension that is cut. A slice out of bounds is an error, except for an index where the result
/// is empty anyway.
template <class Result, class Whole, class At, class... Slices>
HEDDLE_FORCEINLINE_FUNCTION constexpr Result slice_strides([[maybe_unused]] const Whole& whole,
                                                           [[maybe_unused]] const At& at, const Slices&... slices) {
  std::size_t lengths[sizeof...(Slices) + 1] = {}, strides[sizeof...(Slices) + 1] = {};
  [[maybe_unused]] std::size_t r = 0, kept = 0;
  [[maybe_unused]] const auto take = [&]<class Slice>(const Slice& slice) HEDDLE_DETAIL_INLINE {
    if constexpr (slice_kind<Slice> != SliceKind::index) {
      const auto length = static_cast<std::size_t>(whole.extent(r));
      strides[kept] = static_cast<std::size_t>(whole.stride(r));
      lengths[kept] = length;
      if constexpr (slice_kind<Slice> == SliceKind::range) {
        const Number begin = slice.first, end = slice.second;
        if (begin.as() > end.as() || end.as() > length) detail::refuse_slice(whole.impl_label(), r, begin, end, length);
        at(r, begin.as());
        lengths[kept] = end.as() - begin.as();
      } else if constexpr (slice_kind<Slice> == SliceKind::stepped) {
        const Number begin = slice.offset, reach = slice.extent, step = slice.stride;
        if (begin.as() > length || reach.as() > length - begin.as())
          detail::refuse_slice(whole.impl_label(), r, begin, begin.as<std::int64_t>() + reach.as<std::int64_t>(),
                               length);
        if (reach.as() != 0 && step < Number(1)) fail({"subview of ", whole.impl_label(), " cannot step by ", step});
        at(r, begin.as());
        lengths[kept] = detail::divide_up(reach.as(), step.as());
        if (lengths[kept] > 1) strides[kept] *= step.as();
      }
      ++kept;
    }
    ++r;
  };
  (take(slices), ...);
  const Result part(Unchecked(), lengths, strides);

  r = 0;
  [[maybe_unused]] const auto check = [&]<class Slice>(const Slice& slice) HEDDLE_DETAIL_INLINE {
    if constexpr (slice_kind<Slice> == SliceKind::index) {
      // One register holds the index for the check, the refusal and then the offset.
      const auto index = Number(slice).as<std::conditional_t<std::is_unsigned_v<Slice>, std::size_t, std::ptrdiff_t>>();
      const auto length = static_cast<std::size_t>(whole.extent(r));
      if (static_cast<std::size_t>(index) >= length && part.impl_size() > 0)
        detail::refuse_index(whole.impl_label(), r, index, length);
      at(r, static_cast<std::size_t>(index));
    }
    ++r;
  };
  (check(slices), ...);
  return part;
}

template <class Result, class Whole, class... Slices>
HEDDLE_FORCEINLINE_FUNCTION constexpr submdspan_mapping_result<Result> slice_strided(const Whole& whole,
                                                                                     const Slices&... slices) {
  std::size_t offset = 0;
  const auto at = [&](std::size_t r, std::size_t index)
                      HEDDLE_DETAIL_INLINE { offset += index * static_cast<std::size_t>(whole.stride(r)); };
  const Result part = detail::slice_strides<Result>(whole, at, slices...);
  return {part, offset};
}

/// Slices any mapping. `<heddle/interop/mdspan.hpp>` defines it.
template <class Mapping, class... Slices>
HEDDLE_FORCEINLINE_FUNCTION constexpr auto slice_mapping(const Mapping& mapping, Label label, const Slices&... slices);

}  // namespace detail
}  // namespace heddle
