// The built-in layouts under mdspan's names. mapping.hpp defines the mapping that they share.
#pragma once

#include <cstddef>

#include <heddle/layout/extents.hpp>

namespace heddle {
namespace detail {

/// Which index is contiguous: the first, the last, or one that only the strides tell.
enum class IndexOrder { left, right, any };

namespace exposed {
template <class Extents, class Layout>
class StridedMapping;

/// Padding is 0 for a layout that has none.
template <class Layout, IndexOrder Order, std::size_t Padding>
struct StridedLayout {
  static constexpr IndexOrder impl_order = Order;
  static constexpr std::size_t impl_padding = Padding;
  template <class Extents>
  using mapping = StridedMapping<Extents, Layout>;
};
}  // namespace exposed
using exposed::StridedLayout;
using exposed::StridedMapping;

template <class Layout>
concept BuiltInLayout = requires {
  Layout::impl_order;
};

template <class Mapping>
concept AlwaysStrided = Mapping::is_always_strided();

}  // namespace detail

/// The mdspan layout in which the first index is contiguous, with no gaps.
struct layout_left : detail::StridedLayout<layout_left, detail::IndexOrder::left, 0> {};
/// The mdspan layout in which the last index is contiguous, with no gaps.
struct layout_right : detail::StridedLayout<layout_right, detail::IndexOrder::right, 0> {};
/// The mdspan layout in which each dimension has its own stride.
struct layout_stride : detail::StridedLayout<layout_stride, detail::IndexOrder::any, 0> {};
/// `layout_left` with the first dimension padded to a multiple of `Padding`, which by default is chosen at run time.
template <std::size_t Padding = dynamic_extent>
struct layout_left_padded : detail::StridedLayout<layout_left_padded<Padding>, detail::IndexOrder::left, Padding> {};
/// `layout_right` with the last dimension padded to a multiple of `Padding`, which by default is chosen at run time.
template <std::size_t Padding = dynamic_extent>
struct layout_right_padded : detail::StridedLayout<layout_right_padded<Padding>, detail::IndexOrder::right, Padding> {};

}  // namespace heddle
