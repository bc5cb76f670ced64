// Reads a DynRankView's rank from the extents or the layout that it is given.
#pragma once

#include <cstddef>

#include <heddle/layout/layout.hpp>
#include <heddle/view/refusals.hpp>

namespace heddle::detail {

inline constexpr std::size_t max_dynamic_rank = 7;

/// A layout with an extent of 1 in each dimension that was not given, and how many were.
template <class Layout>
struct RankedLayout {
  HEDDLE_FUNCTION constexpr RankedLayout(Label label, const Layout& given) : layout(given) {
    if (const std::size_t eighth = given.dimension[max_dynamic_rank]; eighth != unset && eighth > 1)
      fail({"DynRankView ", label, " has at most 7 dimensions, but was given an eighth extent of ", eighth});
    layout.dimension[max_dynamic_rank] = unset;
    for (unsigned r = 0; r != max_dynamic_rank; ++r) {
      if (given.dimension[r] != unset)
        rank = r + 1;
      else
        layout.dimension[r] = 1;
    }
  }

  template <NumberLike... Extents>
  HEDDLE_FUNCTION constexpr explicit RankedLayout(Label label, const Extents&... extents)
      : RankedLayout(label, from_extents(label, extents...)) {}

  /// Unlike a View's, any extent may be the mark of one that was not given.
  template <class... Extents>
  HEDDLE_FUNCTION static constexpr Layout from_extents(Label label, const Extents&... extents) {
    static_assert(sizeof...(Extents) <= max_rank, "heddle: a DynRankView has at most 7 dimensions");
    static_assert(sizeof...(Extents) == 0 || Layout::is_extent_constructible,
                  "heddle: a strided DynRankView needs a LayoutStride, not extents");
    const Number given[] = {Number(extents)..., Number()};
    Layout result;
    for (std::size_t r = 0; r != sizeof...(Extents); ++r) {
      if (given[r].negative()) detail::refuse_extent(label, r, given[r]);
      result.dimension[r] = given[r].as();
    }
    return result;
  }

  Layout layout;
  unsigned rank = 0;
};

}  // namespace heddle::detail
