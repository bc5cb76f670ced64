// The value that each built-in reducer starts from.
#pragma once

#include <limits>
#include <type_traits>

#include <heddle/base/forward.hpp>
#include <heddle/base/macros.hpp>

namespace heddle {

/// Specialise this to use a built-in reducer with a type of your own; give only the members that you need.
template <class T>
struct reduction_identity;

template <class T>
requires std::is_arithmetic_v<T>
struct reduction_identity<T> {
  HEDDLE_FUNCTION static constexpr T sum() { return T(0); }
  HEDDLE_FUNCTION static constexpr T prod() { return T(1); }
  HEDDLE_FUNCTION static constexpr T max() { return lowest; }
  HEDDLE_FUNCTION static constexpr T min() { return highest; }
  HEDDLE_FUNCTION static constexpr T bor() requires std::is_integral_v<T> { return T(0); }
  HEDDLE_FUNCTION static constexpr T band() requires std::is_integral_v<T> { return T(-1); }
  HEDDLE_FUNCTION static constexpr T lor() { return T(0); }
  HEDDLE_FUNCTION static constexpr T land() { return T(1); }

 private:
  static constexpr T lowest = std::numeric_limits<T>::lowest(), highest = std::numeric_limits<T>::max();
};

template <class T>
struct reduction_identity<complex<T>> {
  HEDDLE_FUNCTION static constexpr complex<T> sum() { return {T(0), T(0)}; }
  HEDDLE_FUNCTION static constexpr complex<T> prod() { return {T(1), T(0)}; }
};

namespace detail {

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
inline constexpr bool infinities_work = false;
#else
inline constexpr bool infinities_work = true;
#endif

/// Where a search for the least or greatest value starts. For floating point that is an infinity, since a finite
/// start would win against infinite data. A search of an empty range gives the finite reduction_identity instead.
template <class T, bool Least, bool Empty>
HEDDLE_FUNCTION constexpr T search_start() {
  if constexpr (std::is_floating_point_v<T> && infinities_work && !Empty) {
    return static_cast<T>(Least ? __builtin_huge_val() : -__builtin_huge_val());
  } else if constexpr (Least) {
    return reduction_identity<T>::min();
  } else {
    return reduction_identity<T>::max();
  }
}

}  // namespace detail
}  // namespace heddle
