// `LayoutLeft`, `LayoutRight` and `LayoutStride`: the order of a View's elements in memory.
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
/// The members of LayoutLeft and LayoutRight.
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

/// Column-major order: the first index is contiguous, as in Fortran. `LayoutLeft(n0, n1, ...)` holds extents for a
/// View's constructor.
struct LayoutLeft : detail::DenseLayout<LayoutLeft> {
  using DenseLayout::DenseLayout;
};

/// Row-major order: the last index is contiguous, as in C. `LayoutRight(n0, n1, ...)` holds extents for a View's
/// constructor.
struct LayoutRight : detail::DenseLayout<LayoutRight> {
  using DenseLayout::DenseLayout;
};

/// A layout in which each dimension has its own stride, counted in elements.
struct LayoutStride {
  using array_layout = LayoutStride;
  static constexpr bool is_extent_constructible = false;

  /// Takes an extent and then a stride for each dimension.
  HEDDLE_FUNCTION constexpr explicit LayoutStride(
      std::size_t n0 = detail::unset, std::size_t s0 = 0, std::size_t n1 = detail::unset, std::size_t s1 = 0,
      std::size_t n2 = detail::unset, std::size_t s2 = 0, std::size_t n3 = detail::unset, std::size_t s3 = 0,
      std::size_t n4 = detail::unset, std::size_t s4 = 0, std::size_t n5 = detail::unset, std::size_t s5 = 0,
      std::size_t n6 = detail::unset, std::size_t s6 = 0, std::size_t n7 = detail::unset, std::size_t s7 = 0)
      : dimension{n0, n1, n2, n3, n4, n5, n6, n7}, stride{s0, s1, s2, s3, s4, s5, s6, s7} {}

  /// A layout with no gaps, in which dimension `order[0]` is contiguous, `order[1]` comes next, and so on. `order` must
  /// be a permutation of the dimensions, and `rank` at most 8.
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

/// The mdspan layout for a View's layout: the padded or strided one for a class that is or derives from LayoutLeft,
/// LayoutRight or LayoutStride, and otherwise the layout itself.
template <class Layout>
struct DefaultMappingLayout {
  using type = first_of<Layout, When<std::is_base_of_v<LayoutRight, Layout>, layout_right_padded<>>,
                        When<std::is_base_of_v<LayoutLeft, Layout>, layout_left_padded<>>,
                        When<std::is_base_of_v<LayoutStride, Layout>, layout_stride>>;
};

/// A customisation point: compat/ lets a library choose another mdspan layout.
template <class Layout>
struct MappingLayout : DefaultMappingLayout<Layout> {};

/// The inverse: the View's layout for an mdspan layout.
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
