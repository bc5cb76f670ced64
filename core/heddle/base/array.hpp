// A fixed-size array that kernels can use.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/error.hpp>
#include <heddle/base/macros.hpp>

namespace heddle {
namespace detail {

/// Stands in for T[0], which the language forbids.
template <class T>
struct NoElements {
  HEDDLE_FUNCTION constexpr operator T*() const noexcept { return nullptr; }
};

// Chosen by specialisation, because std::conditional_t would have to spell T[0].
template <class T, std::size_t N>
struct Elements {
  using type = T[N];
};
template <class T>
struct Elements<T, 0> {
  using type = NoElements<T>;
};

template <class Index>
HEDDLE_FORCEINLINE_FUNCTION constexpr std::ptrdiff_t array_index(Index index, [[maybe_unused]] std::size_t size) {
  static_assert(!std::is_floating_point_v<Index>, "heddle: an Array index must be an integer");
  const auto i = static_cast<std::ptrdiff_t>(index);
  if constexpr (bounds_checked)
    if (static_cast<std::size_t>(i) >= size) detail::fail({"Array index ", i, " is outside its size ", size});
  return i;
}

}  // namespace detail

/// An aggregate of `N` elements, like `std::array`. Indices are checked in builds with bounds checks. The default
/// arguments and `Proxy` exist only for the older forms of Kokkos' `Array`.
template <class T = void, std::size_t N = ~std::size_t{0}, class Proxy = void>
struct Array {
  using value_type = T;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;

  /// Public only to keep Array an aggregate.
  typename detail::Elements<T, N>::type elements_;

  HEDDLE_FORCEINLINE_FUNCTION static constexpr size_type size() noexcept { return N; }
  HEDDLE_FORCEINLINE_FUNCTION static constexpr size_type max_size() noexcept { return N; }
  HEDDLE_FORCEINLINE_FUNCTION static constexpr bool empty() noexcept { return N == 0; }

  // The index keeps its own type, so that an `int` draws no sign-conversion warning and is reported with its sign.
  template <class Index>
  HEDDLE_FORCEINLINE_FUNCTION constexpr T& operator[](Index i) {
    return elements_[detail::array_index(i, N)];
  }
  template <class Index>
  HEDDLE_FORCEINLINE_FUNCTION constexpr const T& operator[](Index i) const {
    return elements_[detail::array_index(i, N)];
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr T* data() noexcept { return elements_; }
  HEDDLE_FORCEINLINE_FUNCTION constexpr const T* data() const noexcept { return elements_; }
  HEDDLE_FUNCTION constexpr T* begin() noexcept { return data(); }
  HEDDLE_FUNCTION constexpr const T* begin() const noexcept { return data(); }
  HEDDLE_FUNCTION constexpr const T* cbegin() const noexcept { return data(); }
  HEDDLE_FUNCTION constexpr T* end() noexcept { return data() + N; }
  HEDDLE_FUNCTION constexpr const T* end() const noexcept { return data() + N; }
  HEDDLE_FUNCTION constexpr const T* cend() const noexcept { return data() + N; }

  HEDDLE_FUNCTION friend constexpr bool operator==(const Array& a, const Array& b) {
    for (size_type i = 0; i != N; ++i)
      if (!(a[i] == b[i])) return false;
    return true;
  }
};

template <class T, class... Rest>
Array(T, Rest...) -> Array<T, 1 + sizeof...(Rest)>;

namespace detail {

/// Copies or moves, as the reference type `Source` says.
template <class T, class Source, std::size_t... I>
HEDDLE_FUNCTION constexpr Array<std::remove_cv_t<T>, sizeof...(I)> collect(T* from, std::index_sequence<I...>) {
  return {{static_cast<Source>(from[I])...}};
}

}  // namespace detail

/// An `Array` with the elements of a built-in array, copied or moved.
template <class T, std::size_t N>
HEDDLE_FUNCTION constexpr auto to_array(T (&from)[N]) {
  return detail::collect<T, T&>(from, std::make_index_sequence<N>());
}
template <class T, std::size_t N>
HEDDLE_FUNCTION constexpr auto to_array(T (&&from)[N]) {
  return detail::collect<T, T&&>(from, std::make_index_sequence<N>());
}

/// Element `I`, which also serves structured bindings.
template <std::size_t I, class T, std::size_t N>
HEDDLE_FUNCTION constexpr T& get(Array<T, N>& a) noexcept {
  static_assert(I < N, "heddle: get<I> is outside the Array");
  return a[I];
}
template <std::size_t I, class T, std::size_t N>
HEDDLE_FUNCTION constexpr const T& get(const Array<T, N>& a) noexcept {
  static_assert(I < N, "heddle: get<I> is outside the Array");
  return a[I];
}
template <std::size_t I, class T, std::size_t N>
HEDDLE_FUNCTION constexpr T&& get(Array<T, N>&& a) noexcept {
  return static_cast<T&&>(heddle::get<I>(a));
}
template <std::size_t I, class T, std::size_t N>
HEDDLE_FUNCTION constexpr const T&& get(const Array<T, N>&& a) noexcept {
  return static_cast<const T&&>(heddle::get<I>(a));
}

/// A pointer to the first element.
template <class T, std::size_t N>
HEDDLE_FUNCTION constexpr T* begin(Array<T, N>& a) noexcept {
  return a.begin();
}
template <class T, std::size_t N>
HEDDLE_FUNCTION constexpr const T* begin(const Array<T, N>& a) noexcept {
  return a.begin();
}
/// A pointer just past the last element.
template <class T, std::size_t N>
HEDDLE_FUNCTION constexpr T* end(Array<T, N>& a) noexcept {
  return a.end();
}
template <class T, std::size_t N>
HEDDLE_FUNCTION constexpr const T* end(const Array<T, N>& a) noexcept {
  return a.end();
}

}  // namespace heddle

template <class T, std::size_t N>
struct std::tuple_size<heddle::Array<T, N>> : std::integral_constant<std::size_t, N> {};
template <std::size_t I, class T, std::size_t N>
struct std::tuple_element<I, heddle::Array<T, N>> : std::type_identity<T> {};
