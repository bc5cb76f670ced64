// How indices map to memory.
#pragma once

#include <cstddef>

#include <heddle/base/forward.hpp>
#include <heddle/base/macros.hpp>

namespace heddle {

inline constexpr std::size_t ARRAY_LAYOUT_MAX_RANK = detail::max_rank;

namespace detail {

/// An extent or stride that was not given.
inline constexpr std::size_t unset = ~std::size_t{0};

namespace exposed {
template <class Layout>
struct DenseLayout {
  using array_layout = Layout;
  static constexpr bool is_extent_constructible = true;

  HEDDLE_FUNCTION constexpr explicit DenseLayout(std::size_t n0 = unset, std::size_t n1 = unset, std::size_t n2 = unset,
                                                 std::size_t n3 = unset, std::size_t n4 = unset, std::size_t n5 = unset,
                                                 std::size_t n6 = unset, std::size_t n7 = unset)
      : dimension{n0, n1, n2, n3, n4, n5, n6, n7} {}

  HEDDLE_FUNCTION friend constexpr bool operator==(const DenseLayout& a, const DenseLayout& b) {
    for (std::size_t r = 0; r < max_rank; ++r) {
      if (a.dimension[r] != b.dimension[r]) return false;
    }
    return true;
  }

  std::size_t dimension[max_rank];
  /// The one stride that may be larger than the extents imply: stride(1) of LayoutLeft, stride(0) of LayoutRight.
  std::size_t stride = unset;
};
}  // namespace exposed
using exposed::DenseLayout;

}  // namespace detail

/// The first index is contiguous, as in Fortran.
struct LayoutLeft : detail::DenseLayout<LayoutLeft> {
  using DenseLayout::DenseLayout;
};

/// The last index is contiguous, as in C.
struct LayoutRight : detail::DenseLayout<LayoutRight> {
  using DenseLayout::DenseLayout;
};

/// Each dimension has its own stride.
struct LayoutStride {
  using array_layout = LayoutStride;
  static constexpr bool is_extent_constructible = false;

  /// An extent and a stride for each dimension.
  HEDDLE_FUNCTION constexpr explicit LayoutStride(
      std::size_t n0 = detail::unset, std::size_t s0 = 0, std::size_t n1 = detail::unset, std::size_t s1 = 0,
      std::size_t n2 = detail::unset, std::size_t s2 = 0, std::size_t n3 = detail::unset, std::size_t s3 = 0,
      std::size_t n4 = detail::unset, std::size_t s4 = 0, std::size_t n5 = detail::unset, std::size_t s5 = 0,
      std::size_t n6 = detail::unset, std::size_t s6 = 0, std::size_t n7 = detail::unset, std::size_t s7 = 0)
      : dimension{n0, n1, n2, n3, n4, n5, n6, n7}, stride{s0, s1, s2, s3, s4, s5, s6, s7} {}

  /// A layout with no gaps, in which dimension order[0] is contiguous, order[1] comes next, and so on.
  template <class Order, class Extent>
  HEDDLE_FUNCTION static LayoutStride order_dimensions(int rank, const Order* order, const Extent* extents) {
    LayoutStride layout;
    std::size_t step = 1;
    for (int r = 0; r < rank; ++r) {
      layout.dimension[order[r]] = static_cast<std::size_t>(extents[order[r]]);
      layout.stride[order[r]] = step;
      step *= layout.dimension[order[r]];
    }
    return layout;
  }

  friend constexpr bool operator==(const LayoutStride&, const LayoutStride&) = default;

  std::size_t dimension[detail::max_rank];
  std::size_t stride[detail::max_rank];
};

}  // namespace heddle

/// The members stride_0() to stride_7() of a class that has stride(r).
#define HEDDLE_DETAIL_NUMBERED_STRIDES                                         \
  HEDDLE_FUNCTION constexpr std::size_t stride_0() const { return stride(0); } \
  HEDDLE_FUNCTION constexpr std::size_t stride_1() const { return stride(1); } \
  HEDDLE_FUNCTION constexpr std::size_t stride_2() const { return stride(2); } \
  HEDDLE_FUNCTION constexpr std::size_t stride_3() const { return stride(3); } \
  HEDDLE_FUNCTION constexpr std::size_t stride_4() const { return stride(4); } \
  HEDDLE_FUNCTION constexpr std::size_t stride_5() const { return stride(5); } \
  HEDDLE_FUNCTION constexpr std::size_t stride_6() const { return stride(6); } \
  HEDDLE_FUNCTION constexpr std::size_t stride_7() const { return stride(7); }
