// Views made from vectors, for checking an algorithm against the standard library.
#pragma once

#include <cstddef>
#include <vector>

#include <heddle/core.hpp>

#include "support/views.hpp"

namespace heddle::test {

/// Column 1 of a matrix whose other two columns hold zeros.
template <class Space, class T>
[[gnu::noinline]] View<T*, LayoutStride, Space> strided_view_of(const std::vector<T>& elements) {
  const View<T**, LayoutRight, Space> matrix("matrix", elements.size(), 3);
  View<T*, LayoutStride, Space> column = subview(matrix, ALL, 1);
  deep_copy(column, view_of<Space>(elements));
  return column;
}

/// The elements of a View of rank 1, contiguous or not.
template <class V>
[[gnu::noinline]] auto vector_of(const V& view) {
  using T = typename V::non_const_value_type;
  const View<T*, typename V::execution_space> packed("packed", view.size());
  deep_copy(packed, view);
  std::vector<T> elements(view.size());
  deep_copy(View<T*, HostSpace>(elements.data(), elements.size()), packed);
  return elements;
}

[[gnu::noinline]] inline Ints random_ints(SeededRandom& draw, std::size_t count, std::size_t most) {
  Ints values(count);
  for (int& value : values) value = static_cast<int>(draw(0, most));
  return values;
}

[[gnu::noinline]] inline Ints indices(std::size_t count) {
  Ints values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<int>(i);
  return values;
}

}  // namespace heddle::test
