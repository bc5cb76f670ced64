// The built-in layouts, as mdspan has them. mapping.hpp defines their one mapping.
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

/// The first index is contiguous, and there are no gaps.
struct layout_left : detail::StridedLayout<layout_left, detail::IndexOrder::left, 0> {};
/// The last index is contiguous, and there are no gaps.
struct layout_right : detail::StridedLayout<layout_right, detail::IndexOrder::right, 0> {};
/// Each dimension has its own stride.
struct layout_stride : detail::StridedLayout<layout_stride, detail::IndexOrder::any, 0> {};
/// The same orders, with each contiguous row lengthened to a multiple of Padding.
template <std::size_t Padding = dynamic_extent>
struct layout_left_padded : detail::StridedLayout<layout_left_padded<Padding>, detail::IndexOrder::left, Padding> {};
template <std::size_t Padding = dynamic_extent>
struct layout_right_padded : detail::StridedLayout<layout_right_padded<Padding>, detail::IndexOrder::right, Padding> {};

}  // namespace heddle
