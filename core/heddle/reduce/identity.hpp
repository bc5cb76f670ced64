// The value that each built-in reducer starts from.
#pragma once

#include <type_traits>

#include <heddle/base/forward.hpp>
#include <heddle/base/limits.hpp>
#include <heddle/base/macros.hpp>

namespace heddle {
namespace detail {

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
inline constexpr bool infinities_work = false;
#else
inline constexpr bool infinities_work = true;
#endif

}  // namespace detail

/// The values from which the built-in reducers start. To use them with a type of your own, specialise this with those
/// that you need of the static functions `sum`, `prod`, `min`, `max`, `land`, `lor`, `band` and `bor`.
template <class T>
struct reduction_identity;

/// The identities of the arithmetic types. Each function is named after its reducer.
template <detail::HasLimits T>
struct reduction_identity<T> {
  HEDDLE_FUNCTION static constexpr T sum() { return T(0); }
  HEDDLE_FUNCTION static constexpr T prod() { return T(1); }
  /// Where `Max` starts: minus infinity, or the lowest `T` if infinities are not available.
  HEDDLE_FUNCTION static constexpr T max() {
    constexpr T lowest = infinite ? static_cast<T>(-highest()) : Limits::lowest();
    return lowest;
  }
  /// Where `Min` starts: infinity, or the largest `T` if infinities are not available.
  HEDDLE_FUNCTION static constexpr T min() {
    constexpr T greatest = highest();
    return greatest;
  }
  HEDDLE_FUNCTION static constexpr T bor() requires std::is_integral_v<T> { return T(0); }
  HEDDLE_FUNCTION static constexpr T band() requires std::is_integral_v<T> { return T(-1); }
  HEDDLE_FUNCTION static constexpr T lor() { return T(0); }
  HEDDLE_FUNCTION static constexpr T land() { return T(1); }

 private:
  using Limits = detail::LimitsOf<T>;
  /// A finite start would win against infinite data.
  static constexpr bool infinite = Limits::has_infinity && detail::infinities_work;
  static constexpr T highest() {
    if constexpr (infinite)
      return Limits::infinity();
    else
      return Limits::max();
  }
};

/// The identities of complex sums and products.
template <class T>
struct reduction_identity<complex<T>> {
  HEDDLE_FUNCTION static constexpr complex<T> sum() { return {T(0), T(0)}; }
  HEDDLE_FUNCTION static constexpr complex<T> prod() { return {T(1), T(0)}; }
};

}  // namespace heddle
