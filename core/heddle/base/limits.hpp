// The limits of each type of number, including those that `std::numeric_limits` does not know.
#pragma once

#include <limits>
#include <type_traits>

#include <heddle/generated/config.hpp>

namespace heddle::detail {

template <class T>
inline constexpr bool is_quad = false;
template <class T>
concept Quad = is_quad<T>;

/// The standard library counts __float128 only with GNU extensions.
template <class T>
concept Arithmetic = std::is_arithmetic_v<T> || Quad<T>;

/// A floating-point type other than the standard ones specialises these two.
template <class T>
inline constexpr bool is_real = std::is_floating_point_v<T> || Quad<T>;
template <class T>
struct Limits : std::numeric_limits<T> {};

template <class T>
concept RealNumber = is_real<std::remove_cv_t<T>>;
template <class T>
concept HasLimits = RealNumber<T> || std::is_integral_v<T>;
template <class T>
using LimitsOf = Limits<std::remove_cv_t<T>>;

/// The limits of a binary format of IEEE 754. 0.30103 is log10(2), closely enough for every such format.
template <class T, int Digits, int MaxExponent>
struct BinaryLimits {
  static constexpr bool has_infinity = true;
  static constexpr int radix = 2, digits = Digits, min_exponent = 3 - MaxExponent, max_exponent = MaxExponent,
                       digits10 = (Digits - 1) * 30103 / 100000, max_digits10 = Digits * 30103 / 100000 + 2,
                       min_exponent10 = (2 - MaxExponent) * 30103 / 100000,
                       max_exponent10 = MaxExponent * 30103 / 100000;

  static constexpr T power(T x, int n) { return n == 1 ? x : power(x * x, n / 2) * (n % 2 == 0 ? T(1) : x); }
  static constexpr T epsilon() { return power(T(0.5), Digits - 1); }
  static constexpr T round_error() { return T(0.5); }
  static constexpr T min() { return power(T(0.5), MaxExponent - 2); }
  static constexpr T denorm_min() { return min() * epsilon(); }
  static constexpr T max() { return (2 - epsilon()) * power(T(2), MaxExponent - 1); }
  static constexpr T lowest() { return -max(); }
  template <class Single = float>  // So that clang does not warn of it under -ffast-math unless it is used.
  static constexpr T infinity() {
    return T(std::numeric_limits<Single>::infinity());
  }
  static constexpr T quiet_NaN() { return T(std::numeric_limits<float>::quiet_NaN()); }
};

// Needed even without libquadmath: std::numeric_limits gives 0 for this type, which would be the identity of Min.
#if defined(__SIZEOF_FLOAT128__) && (!defined(__CUDACC__) || defined(HEDDLE_ENABLE_LIBQUADMATH))
__extension__ template <>
inline constexpr bool is_quad<__float128> = true;
template <Quad T>
struct Limits<T> : BinaryLimits<T, 113, 16384> {
  static constexpr T signaling_NaN() { return __builtin_nansf128(""); }
};
#endif

}  // namespace heddle::detail
