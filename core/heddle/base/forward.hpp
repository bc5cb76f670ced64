// Names that lower levels mention before higher ones define them.
#pragma once

#include <cstddef>

#include <heddle/generated/spaces.hpp>

namespace heddle {

namespace detail {
/// Holds the internal classes that a program receives or derives from. It has no functions, so argument-dependent
/// lookup on those classes finds no internal one. Namespaces inside `detail` have an `exposed` of their own.
namespace exposed {}

/// The most dimensions of a View or of an MDRangePolicy.
inline constexpr std::size_t max_rank = 8;
}  // namespace detail

class HostSpace;
struct LayoutLeft;
struct LayoutRight;
struct LayoutStride;

template <class T>
class complex;
template <class DataType, class... Properties>
class View;

/// Whether `T` is a `View`, const or not.
template <class T>
inline constexpr bool is_view_v = false;
template <class D, class... P>
inline constexpr bool is_view_v<View<D, P...>> = true;
template <class D, class... P>
inline constexpr bool is_view_v<const View<D, P...>> = true;

}  // namespace heddle
