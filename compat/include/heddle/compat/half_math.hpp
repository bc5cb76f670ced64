// The mathematical functions, numeric traits and reduction identities of the 16-bit types.
#pragma once

#include <type_traits>

#include <heddle/base/complex_math.hpp>
#include <heddle/base/math.hpp>
#include <heddle/base/numeric_traits.hpp>
#include <heddle/compat/half_type.hpp>
#include <heddle/reduce/identity.hpp>
#include <heddle/reduce/reducer_base.hpp>

namespace heddle {

template <int E>
HEDDLE_FUNCTION detail::Half<E> nextafter(detail::Half<E> from, detail::Half<E> to) {
  using Half = detail::Half<E>;
  if (!(from < to || to < from)) return from == to ? to : from + to;
  if (from == 0) return Half::from_bits((to.bits() & Half::sign_bit) + 1);
  return Half::from_bits((from < to) == (from > 0) ? from.bits() + 1 : from.bits() - 1);
}

namespace detail {

template <class T>
inline constexpr bool is_half = false;
template <int E>
inline constexpr bool is_half<Half<E>> = true;

}  // namespace detail

namespace Experimental {

#define HEDDLE_DETAIL_VALUE(name, ...)          \
  template <class T>                            \
  requires detail::is_half<std::remove_cv_t<T>> \
  struct name<T> {                              \
    static constexpr auto value = __VA_ARGS__;  \
  }
HEDDLE_DETAIL_VALUE(infinity, T::from_bits(T::infinity_bits));
HEDDLE_DETAIL_VALUE(finite_max, T::from_bits(T::infinity_bits - 1));
HEDDLE_DETAIL_VALUE(finite_min, -T::from_bits(T::infinity_bits - 1));
HEDDLE_DETAIL_VALUE(epsilon, T(1.0 / T::one_exponent));
HEDDLE_DETAIL_VALUE(round_error, T(0.5));
HEDDLE_DETAIL_VALUE(norm_min, T::from_bits(T::one_exponent));
HEDDLE_DETAIL_VALUE(denorm_min, T::from_bits(1));
HEDDLE_DETAIL_VALUE(quiet_NaN, T::from_bits(T::infinity_bits + T::one_exponent / 2));
HEDDLE_DETAIL_VALUE(signaling_NaN, T::from_bits(T::infinity_bits + T::one_exponent / 4));
HEDDLE_DETAIL_VALUE(digits, T::fraction_bits + 1);
HEDDLE_DETAIL_VALUE(digits10, T::fraction_bits * 3 / 10);
HEDDLE_DETAIL_VALUE(radix, 2);
HEDDLE_DETAIL_VALUE(min_exponent, 2 - T::bias);
HEDDLE_DETAIL_VALUE(max_exponent, T::bias + 1);
#undef HEDDLE_DETAIL_VALUE

}  // namespace Experimental

template <int E>
inline constexpr bool detail::has_nan<detail::Half<E>> = true;

template <int E>
struct reduction_identity<detail::Half<E>> {
  HEDDLE_FUNCTION static constexpr detail::Half<E> sum() { return 0; }
  HEDDLE_FUNCTION static constexpr detail::Half<E> prod() { return 1; }
  HEDDLE_FUNCTION static constexpr detail::Half<E> min() {
    return detail::Half<E>::from_bits(detail::Half<E>::infinity_bits - (detail::infinities_work ? 0 : 1));
  }
  HEDDLE_FUNCTION static constexpr detail::Half<E> max() { return -min(); }
};

// Each computes in float and rounds. The functions that classify need no overload, since a half converts to float.
#define HEDDLE_DETAIL_UNARY(name)                           \
  template <int E>                                          \
  HEDDLE_FUNCTION detail::Half<E> name(detail::Half<E> x) { \
    return heddle::name(static_cast<float>(x));             \
  }
#define HEDDLE_DETAIL_BINARY(name)                                             \
  template <int E>                                                             \
  HEDDLE_FUNCTION detail::Half<E> name(detail::Half<E> x, detail::Half<E> y) { \
    return heddle::name(static_cast<float>(x), static_cast<float>(y));         \
  }                                                                            \
  template <int E, detail::Arithmetic T>                                       \
  HEDDLE_FUNCTION auto name(detail::Half<E> x, T y) {                          \
    return heddle::name(static_cast<float>(x), y);                             \
  }                                                                            \
  template <int E, detail::Arithmetic T>                                       \
  HEDDLE_FUNCTION auto name(T x, detail::Half<E> y) {                          \
    return heddle::name(x, static_cast<float>(y));                             \
  }
// clang-format off
HEDDLE_DETAIL_UNARY(abs) HEDDLE_DETAIL_UNARY(fabs) HEDDLE_DETAIL_UNARY(exp) HEDDLE_DETAIL_UNARY(exp2)
HEDDLE_DETAIL_UNARY(expm1) HEDDLE_DETAIL_UNARY(log) HEDDLE_DETAIL_UNARY(log10) HEDDLE_DETAIL_UNARY(log2)
HEDDLE_DETAIL_UNARY(log1p) HEDDLE_DETAIL_UNARY(sqrt) HEDDLE_DETAIL_UNARY(rsqrt) HEDDLE_DETAIL_UNARY(rcp)
HEDDLE_DETAIL_UNARY(cbrt) HEDDLE_DETAIL_UNARY(sin) HEDDLE_DETAIL_UNARY(cos) HEDDLE_DETAIL_UNARY(tan)
HEDDLE_DETAIL_UNARY(asin) HEDDLE_DETAIL_UNARY(acos) HEDDLE_DETAIL_UNARY(atan) HEDDLE_DETAIL_UNARY(sinh)
HEDDLE_DETAIL_UNARY(cosh) HEDDLE_DETAIL_UNARY(tanh) HEDDLE_DETAIL_UNARY(asinh) HEDDLE_DETAIL_UNARY(acosh)
HEDDLE_DETAIL_UNARY(atanh) HEDDLE_DETAIL_UNARY(erf) HEDDLE_DETAIL_UNARY(erfc) HEDDLE_DETAIL_UNARY(tgamma)
HEDDLE_DETAIL_UNARY(lgamma) HEDDLE_DETAIL_UNARY(ceil) HEDDLE_DETAIL_UNARY(floor) HEDDLE_DETAIL_UNARY(trunc)
HEDDLE_DETAIL_UNARY(round) HEDDLE_DETAIL_UNARY(nearbyint) HEDDLE_DETAIL_UNARY(rint) HEDDLE_DETAIL_UNARY(logb)
HEDDLE_DETAIL_UNARY(real) HEDDLE_DETAIL_UNARY(imag)
HEDDLE_DETAIL_BINARY(fmod) HEDDLE_DETAIL_BINARY(remainder) HEDDLE_DETAIL_BINARY(fmax) HEDDLE_DETAIL_BINARY(fmin)
HEDDLE_DETAIL_BINARY(fdim) HEDDLE_DETAIL_BINARY(pow) HEDDLE_DETAIL_BINARY(hypot) HEDDLE_DETAIL_BINARY(atan2)
HEDDLE_DETAIL_BINARY(copysign)
// clang-format on
#undef HEDDLE_DETAIL_UNARY
#undef HEDDLE_DETAIL_BINARY

}  // namespace heddle
