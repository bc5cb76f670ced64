// Slices of a View.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/view/view.hpp>

namespace heddle {

/// The slice that keeps a whole dimension.
struct ALL_t {
  HEDDLE_FUNCTION constexpr const ALL_t& operator()() const { return *this; }
  friend constexpr bool operator==(ALL_t, ALL_t) = default;
};
inline constexpr ALL_t ALL{};

namespace detail {

enum class SliceKind { index, range, all, invalid };

template <class T>
concept PairOfNumbers = NumberLike<decltype(T::first)> && NumberLike<decltype(T::second)>;

template <class T>
inline constexpr SliceKind slice_kind = std::is_same_v<T, ALL_t>                        ? SliceKind::all
                                        : PairOfNumbers<T>                              ? SliceKind::range
                                        : NumberLike<T> && !std::is_floating_point_v<T> ? SliceKind::index
                                                                                        : SliceKind::invalid;

/// What the kinds of slices say of the result's type.
struct SlicePlan {
  std::size_t rank = 0, rank_dynamic = 0;
  std::size_t static_extent[max_rank] = {};
  bool keeps_layout = false;
};

template <class Dims, class Layout>
constexpr SlicePlan plan_slices(const SliceKind* kinds) {
  SlicePlan plan;
  std::size_t kept[max_rank] = {};
  for (std::size_t r = 0; r != Dims::rank; ++r) {
    if (kinds[r] == SliceKind::index) continue;
    kept[plan.rank] = r;
    plan.static_extent[plan.rank++] = kinds[r] == SliceKind::all ? Dims::static_extent(r) : 0;
    if (plan.static_extent[plan.rank - 1] == 0) plan.rank_dynamic = plan.rank;
  }
  plan.keeps_layout = plan.rank == 0 || std::is_same_v<Layout, LayoutStride>;
  if (plan.keeps_layout) return plan;

  // A dense layout survives if its contiguous dimension does, and its one free stride can span whatever is skipped.
  constexpr bool left = std::is_same_v<Layout, LayoutLeft>;
  const std::size_t first = kept[0], last = kept[plan.rank - 1];
  bool solid = last - first + 1 == plan.rank;
  // LayoutLeft's free stride follows its first dimension, which may therefore be a range too.
  for (std::size_t k = 1; k + (left ? 1 : 0) < plan.rank; ++k) solid = solid && kinds[kept[k]] == SliceKind::all;
  plan.keeps_layout = (left ? first == 0 : last + 1 == Dims::rank) && (solid || plan.rank == 2);
  return plan;
}

/// The extent must pass through an integer parameter, or nvcc writes the type out for the host compiler wrongly.
template <class T, std::size_t N>
struct ArrayOf {
  using type = T[N];
};

/// The data type with Plan's dimensions from R on.
template <class T, SlicePlan Plan, std::size_t R = 0>
constexpr auto sliced_data_type() {
  if constexpr (R == Plan.rank) {
    return std::type_identity<T>();
  } else if constexpr (R < Plan.rank_dynamic) {
    return detail::sliced_data_type<T*, Plan, R + 1>();
  } else {
    return ArrayOf<typename decltype(sliced_data_type<T, Plan, R + 1>())::type, Plan.static_extent[R]>();
  }
}

template <class Traits, class... Slices>
struct Sliced {
  static constexpr SliceKind kinds[max_rank + 1] = {slice_kind<Slices>...};
  static constexpr SlicePlan plan =
      detail::plan_slices<typename Traits::dimension, typename Traits::array_layout>(kinds);
  using type = View<typename decltype(sliced_data_type<typename Traits::value_type, plan>())::type,
                    std::conditional_t<plan.keeps_layout, typename Traits::array_layout, LayoutStride>,
                    typename Traits::device_type, MemoryTraits<Traits::memory_traits::impl_value & ~unsigned{Aligned}>>;
};

}  // namespace detail

/// The type that subview returns.
template <class V, class... Slices>
using Subview = typename detail::Sliced<typename V::traits, std::remove_cvref_t<Slices>...>::type;

/// Takes, for each dimension, an index (which drops it), a pair [begin, end), or ALL. The result shares the elements
/// and the label. A slice outside the View is an error, except for an index where the result is empty anyway.
template <class Data, class... Properties, class... Slices>
HEDDLE_FORCEINLINE_FUNCTION auto subview(const View<Data, Properties...>& view, Slices... slices) {
  using detail::Number;
  using detail::SliceKind;
  constexpr bool valid = sizeof...(Slices) == ViewTraits<Data, Properties...>::rank &&
                         ((detail::slice_kind<Slices> != SliceKind::invalid) && ...);
  static_assert(valid, "heddle: subview takes an index, a pair or ALL for each dimension of the View");
  if constexpr (valid) {
    using Result = Subview<View<Data, Properties...>, Slices...>;
    std::size_t extents[sizeof...(Slices) + 1] = {}, strides[sizeof...(Slices) + 1] = {};
    [[maybe_unused]] std::size_t offset = 0, r = 0, kept = 0;
    [[maybe_unused]] const auto take = [&]<class Slice>(const Slice& slice) HEDDLE_DETAIL_INLINE {
      if constexpr (detail::slice_kind<Slice> != SliceKind::index) {
        strides[kept] = view.stride(r);
        extents[kept] = view.extent(r);
        if constexpr (detail::slice_kind<Slice> == SliceKind::range) {
          const Number begin = slice.first, end = slice.second;
          if (begin.as() > end.as() || end.as() > view.extent(r))
            detail::refuse_slice(view.impl_label(), r, begin, end, view.extent(r));
          offset += begin.as() * strides[kept];
          extents[kept] = end.as() - begin.as();
        }
        ++kept;
      }
      ++r;
    };
    (take(slices), ...);
    const detail::Mapping<typename Result::dimension, typename Result::array_layout> mapping(extents, strides);

    r = 0;
    [[maybe_unused]] const auto check = [&]<class Slice>(const Slice& slice) HEDDLE_DETAIL_INLINE {
      if constexpr (detail::slice_kind<Slice> == SliceKind::index) {
        // One register holds the index for the check, the refusal and then the offset.
        const auto index =
            Number(slice).as<std::conditional_t<std::is_unsigned_v<Slice>, std::size_t, std::ptrdiff_t>>();
        if (static_cast<std::size_t>(index) >= view.extent(r) && mapping.size() > 0)
          detail::refuse_index(view.impl_label(), r, index, view.extent(r));
        offset += static_cast<std::size_t>(index) * view.stride(r);
      }
      ++r;
    };
    (check(slices), ...);
    return Result(view.impl_allocation(), view.data() + offset, mapping);
  } else {
    return view;
  }
}

}  // namespace heddle
