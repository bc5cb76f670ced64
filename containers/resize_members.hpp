// The free resize and realloc of containers that have them as members.
#pragma once

#include <heddle/core.hpp>

namespace heddle {
namespace detail {

template <class T>
concept ResizesItself = requires {
  typename T::impl_resizes_itself;
};

}  // namespace detail

template <detail::ResizesItself Container, detail::ByValue... Shape>
void resize(Container& container, Shape... shape) {
  container.resize(view_alloc(), shape...);
}
template <detail::ResizeOptions Options, detail::ResizesItself Container, detail::ByValue... Shape>
void resize(const Options& options, Container& container, Shape... shape) {
  container.resize(options, shape...);
}

template <detail::ResizesItself Container, detail::ByValue... Shape>
void realloc(Container& container, Shape... shape) {
  container.realloc(view_alloc(), shape...);
}
template <detail::ResizeOptions Options, detail::ResizesItself Container, detail::ByValue... Shape>
void realloc(const Options& options, Container& container, Shape... shape) {
  container.realloc(options, shape...);
}

}  // namespace heddle
