// The functions of `<cmath>` for the 16-bit types. Each computes in a wider type and rounds the result.
#pragma once

#include <type_traits>

#include <heddle/base/complex_math.hpp>
#include <heddle/base/math.hpp>
#include <heddle/compat/half_type.hpp>

namespace heddle {
namespace detail {

template <class T>
inline constexpr bool is_half = false;
template <int E>
inline constexpr bool is_half<Half<E>> = true;
template <class T>
concept IsHalf = is_half<T>;

template <class T>
using Widened = std::conditional_t<is_half<T>, float, T>;
template <class T>
HEDDLE_FUNCTION constexpr Widened<T> wide(T x) {
  return x;
}

template <class... T>
concept HalfOperands = (is_half<T> || ...) && (Arithmetic<Widened<T>> && ...);

/// Halves of one kind give that kind. Beside any other type, a half counts as a float.
template <class First, class... Rest>
requires HalfOperands<First, Rest...>
using HalfResult =
    std::conditional_t<(std::is_same_v<First, Rest> && ...), First, Promoted<Widened<First>, Widened<Rest>...>>;

}  // namespace detail

// Functions that give an integer, and isnan and its like, need no overload, since a half converts to float.
// clang-format off
template <detail::IsHalf H> HEDDLE_FUNCTION H abs(H x) { return heddle::abs(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H fabs(H x) { return heddle::fabs(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H exp(H x) { return heddle::exp(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H exp2(H x) { return heddle::exp2(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H expm1(H x) { return heddle::expm1(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H log(H x) { return heddle::log(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H log10(H x) { return heddle::log10(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H log2(H x) { return heddle::log2(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H log1p(H x) { return heddle::log1p(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H sqrt(H x) { return heddle::sqrt(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H cbrt(H x) { return heddle::cbrt(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H sin(H x) { return heddle::sin(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H cos(H x) { return heddle::cos(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H tan(H x) { return heddle::tan(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H asin(H x) { return heddle::asin(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H acos(H x) { return heddle::acos(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H atan(H x) { return heddle::atan(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H sinh(H x) { return heddle::sinh(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H cosh(H x) { return heddle::cosh(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H tanh(H x) { return heddle::tanh(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H asinh(H x) { return heddle::asinh(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H acosh(H x) { return heddle::acosh(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H atanh(H x) { return heddle::atanh(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H erf(H x) { return heddle::erf(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H erfc(H x) { return heddle::erfc(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H tgamma(H x) { return heddle::tgamma(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H lgamma(H x) { return heddle::lgamma(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H ceil(H x) { return heddle::ceil(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H floor(H x) { return heddle::floor(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H trunc(H x) { return heddle::trunc(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H round(H x) { return heddle::round(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H nearbyint(H x) { return heddle::nearbyint(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H rint(H x) { return heddle::rint(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H logb(H x) { return heddle::logb(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H rsqrt(H x) { return heddle::rsqrt(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H rcp(H x) { return heddle::rcp(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H real(H x) { return heddle::real(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H imag(H x) { return heddle::imag(float{x}); }
template <detail::IsHalf H> HEDDLE_FUNCTION H frexp(H x, int* n) { return heddle::frexp(float{x}, n); }
template <detail::IsHalf H> HEDDLE_FUNCTION H ldexp(H x, int n) { return heddle::ldexp(double{x}, n); }
template <detail::IsHalf H> HEDDLE_FUNCTION H scalbn(H x, int n) { return heddle::scalbn(double{x}, n); }
template <detail::IsHalf H> HEDDLE_FUNCTION H scalbln(H x, long n) { return heddle::scalbln(double{x}, n); }

template <class X, class Y>
HEDDLE_FUNCTION detail::HalfResult<X, Y> fmod(X x, Y y) { return heddle::fmod(detail::wide(x), detail::wide(y)); }
template <class X, class Y>
HEDDLE_FUNCTION detail::HalfResult<X, Y> remainder(X x, Y y) {
  return heddle::remainder(detail::wide(x), detail::wide(y));
}
template <class X, class Y>
HEDDLE_FUNCTION detail::HalfResult<X, Y> fmax(X x, Y y) { return heddle::fmax(detail::wide(x), detail::wide(y)); }
template <class X, class Y>
HEDDLE_FUNCTION detail::HalfResult<X, Y> fmin(X x, Y y) { return heddle::fmin(detail::wide(x), detail::wide(y)); }
template <class X, class Y>
HEDDLE_FUNCTION detail::HalfResult<X, Y> fdim(X x, Y y) { return heddle::fdim(detail::wide(x), detail::wide(y)); }
template <class X, class Y>
HEDDLE_FUNCTION detail::HalfResult<X, Y> pow(X x, Y y) { return heddle::pow(detail::wide(x), detail::wide(y)); }
template <class X, class Y>
HEDDLE_FUNCTION detail::HalfResult<X, Y> hypot(X x, Y y) { return heddle::hypot(detail::wide(x), detail::wide(y)); }
template <class X, class Y>
HEDDLE_FUNCTION detail::HalfResult<X, Y> atan2(X x, Y y) { return heddle::atan2(detail::wide(x), detail::wide(y)); }
template <class X, class Y>
HEDDLE_FUNCTION detail::HalfResult<X, Y> copysign(X x, Y y) {
  return heddle::copysign(detail::wide(x), detail::wide(y));
}

template <class X, class Y> requires detail::HalfOperands<X, Y>
HEDDLE_FUNCTION bool isgreater(X x, Y y) { return heddle::isgreater(detail::wide(x), detail::wide(y)); }
template <class X, class Y> requires detail::HalfOperands<X, Y>
HEDDLE_FUNCTION bool isgreaterequal(X x, Y y) { return heddle::isgreaterequal(detail::wide(x), detail::wide(y)); }
template <class X, class Y> requires detail::HalfOperands<X, Y>
HEDDLE_FUNCTION bool isless(X x, Y y) { return heddle::isless(detail::wide(x), detail::wide(y)); }
template <class X, class Y> requires detail::HalfOperands<X, Y>
HEDDLE_FUNCTION bool islessequal(X x, Y y) { return heddle::islessequal(detail::wide(x), detail::wide(y)); }
template <class X, class Y> requires detail::HalfOperands<X, Y>
HEDDLE_FUNCTION bool islessgreater(X x, Y y) { return heddle::islessgreater(detail::wide(x), detail::wide(y)); }
template <class X, class Y> requires detail::HalfOperands<X, Y>
HEDDLE_FUNCTION bool isunordered(X x, Y y) { return heddle::isunordered(detail::wide(x), detail::wide(y)); }
// clang-format on

template <class X, class Y, class Z>
HEDDLE_FUNCTION detail::HalfResult<X, Y, Z> hypot(X x, Y y, Z z) {
  return heddle::hypot(detail::wide(x), detail::wide(y), detail::wide(z));
}
template <class X, class Y, class Z>
HEDDLE_FUNCTION detail::HalfResult<X, Y, Z> fma(X x, Y y, Z z) {
  // A float would round the sum a first time.
  using Real = std::conditional_t<detail::is_half<detail::HalfResult<X, Y, Z>>, double, detail::HalfResult<X, Y, Z>>;
  return heddle::fma(static_cast<Real>(x), static_cast<Real>(y), static_cast<Real>(z));
}
template <class X, class Y>
HEDDLE_FUNCTION detail::HalfResult<X, Y> remquo(X x, Y y, int* bits) {
  using Real = detail::Widened<detail::HalfResult<X, Y>>;
  return heddle::remquo(static_cast<Real>(x), static_cast<Real>(y), bits);
}
template <detail::IsHalf H>
HEDDLE_FUNCTION H modf(H x, H* whole) {
  float part = 0;
  const float rest = heddle::modf(float{x}, &part);
  *whole = part;
  return rest;
}

// These depend on the type's own spacing.
template <detail::IsHalf H, class To>
requires detail::HalfOperands<H, To> HEDDLE_FUNCTION H nexttoward(H from, To to) {
  if (!(from < to || to < from)) return from == to ? H(to) : H(from + to);
  if (from == 0) return H::from_bits(to < 0 ? H::sign_bit + 1 : 1);
  return H::from_bits((from < to) == (from > 0) ? from.bits() + 1 : from.bits() - 1);
}
template <detail::IsHalf H>
HEDDLE_FUNCTION H nextafter(H from, H to) {
  return heddle::nexttoward(from, to);
}
template <detail::IsHalf H>
HEDDLE_FUNCTION int fpclassify(H x) {
  const unsigned size = x.bits() & ~H::sign_bit;
  if (size >= H::infinity_bits) return size == H::infinity_bits ? FP_INFINITE : FP_NAN;
  return size == 0 ? FP_ZERO : size < H::one_exponent ? FP_SUBNORMAL : FP_NORMAL;
}
template <detail::IsHalf H>
HEDDLE_FUNCTION bool isnormal(H x) {
  return heddle::fpclassify(x) == FP_NORMAL;
}

}  // namespace heddle
