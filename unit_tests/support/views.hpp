// Views as plain vectors, and the index arithmetic that tests check them against.
// Inlining these into every test would multiply the time to compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <heddle/core.hpp>

#include "support/spaces.hpp"

namespace heddle::test {

using Sizes = std::vector<std::size_t>;
using Ints = std::vector<int>;

template <class V>
[[gnu::noinline]] Sizes extents_of(const V& view) {
  Sizes extents(V::rank());
  for (std::size_t r = 0; r < extents.size(); ++r) extents[r] = view.extent(r);
  return extents;
}

template <class V>
[[gnu::noinline]] Sizes strides_of(const V& view) {
  Sizes strides(V::rank());
  for (std::size_t r = 0; r < strides.size(); ++r) strides[r] = view.stride(r);
  return strides;
}

/// Where each element of a strided array lies, with the last index running fastest.
[[gnu::noinline]] inline Sizes offsets_of(const Sizes& extents, const Sizes& strides, std::size_t start = 0) {
  Sizes offsets{start};
  for (std::size_t r = 0; r < extents.size(); ++r) {
    Sizes longer;
    longer.reserve(offsets.size() * extents[r]);
    for (const std::size_t offset : offsets) {
      for (std::size_t i = 0; i < extents[r]; ++i) longer.push_back(offset + i * strides[r]);
    }
    offsets.swap(longer);
  }
  return offsets;
}

template <class Space, class T>
[[gnu::noinline]] View<T*, Space> view_of(const std::vector<T>& elements, const char* label = "elements") {
  View<T*, Space> view(label, elements.size());
  deep_copy(view, View<const T*, HostSpace>(elements.data(), elements.size()));
  return view;
}

/// The elements, with the last index running fastest.
template <class V>
[[gnu::noinline]] auto elements_of(const V& view) {
  const auto host = on_host(view);
  std::vector<typename V::non_const_value_type> elements;
  for (const std::size_t offset : offsets_of(extents_of(host), strides_of(host)))
    elements.push_back(host.data()[offset]);
  return elements;
}

/// Writes 1, 2, 3... in the order of elements_of.
template <class V>
[[gnu::noinline]] V numbered(const V& view) {
  const auto host = create_mirror_view(view);
  int next = 0;
  for (const std::size_t offset : offsets_of(extents_of(host), strides_of(host))) host.data()[offset] = ++next;
  deep_copy(view, host);
  return view;
}

inline LayoutStride strided(const Sizes& extents, const Sizes& strides) {
  LayoutStride layout;
  for (std::size_t r = 0; r < extents.size(); ++r) {
    layout.dimension[r] = extents[r];
    layout.stride[r] = strides[r];
  }
  return layout;
}

/// A random source that gives the same numbers on every run and with every standard library.
class SeededRandom {
 public:
  explicit SeededRandom(std::uint64_t seed) : state_(seed) {}
  /// From least to most, both included.
  std::size_t operator()(std::size_t least, std::size_t most) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return least + (state_ >> 33) % (most - least + 1);
  }

 private:
  std::uint64_t state_;
};

}  // namespace heddle::test
