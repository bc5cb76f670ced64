// The layouts of Views: objects that carry extents and strides, and name a mapping.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/forward.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/meta.hpp>
#include <heddle/layout/mapping.hpp>

namespace heddle {

namespace detail {

/// An extent or stride that was not given.
inline constexpr std::size_t unset = dynamic_extent;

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
  /// The distance between contiguous rows: stride(1) of LayoutLeft, stride(rank - 2) of LayoutRight.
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

namespace detail {

/// The layout with a `mapping` that stands behind a View's layout: its own, or that of the class that it extends.
template <class Layout>
struct DefaultMappingLayout {
  using type = first_of<Layout, When<std::is_base_of_v<LayoutRight, Layout>, layout_right_padded<>>,
                        When<std::is_base_of_v<LayoutLeft, Layout>, layout_left_padded<>>,
                        When<std::is_base_of_v<LayoutStride, Layout>, layout_stride>>;
};

/// compat/ lets a library choose another.
template <class Layout>
struct MappingLayout : DefaultMappingLayout<Layout> {};

/// The way back.
template <class Layout>
struct ArrayLayout {
  using type = Layout;
};
template <BuiltInLayout Layout>
struct ArrayLayout<Layout> {
  using type = first_of<LayoutStride, When<Layout::impl_order == IndexOrder::left, LayoutLeft>,
                        When<Layout::impl_order == IndexOrder::right, LayoutRight>>;
};

}  // namespace detail
}  // namespace heddle
