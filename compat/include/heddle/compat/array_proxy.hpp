// The Arrays of Kokkos 4 that refer to elements elsewhere.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/array.hpp>
#include <heddle/base/macros.hpp>

namespace heddle {

/// Holds the tags for an Array that refers to elements elsewhere.
template <>
struct Array<> {
  /// The elements are consecutive.
  struct contiguous {};
  /// The elements are a fixed stride apart.
  struct strided {};
};

/// An Array that owns nothing: it refers to `size` elements that start at a pointer.
template <class T, class Proxy>
requires std::is_same_v<Proxy, Array<>::contiguous> || std::is_same_v<Proxy, Array<>::strided>
struct Array<T, ~std::size_t{0}, Proxy> {
  using value_type = T;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;

  /// The stride, in elements, is ignored unless the tag is `strided`.
  HEDDLE_FUNCTION constexpr Array(T* first, size_type size, size_type stride = 1)
      : first_(first), size_(size), stride_(std::is_same_v<Proxy, Array<>::strided> ? stride : 1) {}
  Array(const Array&) = delete;

  /// Assigns the elements that both have.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,misc-unconventional-assign-operator)
  HEDDLE_FUNCTION constexpr Array& operator=(const Array& other) { return operator=<~std::size_t{0}, Proxy>(other); }
  template <std::size_t N, class OtherProxy>
  HEDDLE_FUNCTION constexpr Array& operator=(const Array<T, N, OtherProxy>& other) {
    for (size_type i = 0; i < size_ && i < other.size(); ++i) (*this)[i] = other[i];
    return *this;
  }

  HEDDLE_FUNCTION constexpr size_type size() const noexcept { return size_; }
  HEDDLE_FUNCTION constexpr size_type max_size() const noexcept { return size_; }
  HEDDLE_FUNCTION constexpr bool empty() const noexcept { return size_ == 0; }
  HEDDLE_FUNCTION constexpr T* data() noexcept { return first_; }
  HEDDLE_FUNCTION constexpr const T* data() const noexcept { return first_; }

  template <class Index>
  HEDDLE_FUNCTION constexpr T& operator[](Index i) {
    return first_[detail::array_index(i, size_) * static_cast<difference_type>(stride_)];
  }
  template <class Index>
  HEDDLE_FUNCTION constexpr const T& operator[](Index i) const {
    return first_[detail::array_index(i, size_) * static_cast<difference_type>(stride_)];
  }

 private:
  T* first_;
  size_type size_, stride_;
};

}  // namespace heddle
