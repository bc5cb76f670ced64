// Mathematical functions of complex numbers. Branch cuts are those of `std::complex`, signed zeros included.
#pragma once

#include <heddle/base/complex.hpp>
#include <heddle/base/constants.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/math.hpp>

namespace heddle {

/// The real part, also of a real number.
template <class T>
HEDDLE_FUNCTION constexpr T real(const complex<T>& z) noexcept {
  return z.real();
}
/// The imaginary part; 0 for a real number.
template <class T>
HEDDLE_FUNCTION constexpr T imag(const complex<T>& z) noexcept {
  return z.imag();
}
/// The complex conjugate.
template <class T>
HEDDLE_FUNCTION constexpr complex<T> conj(const complex<T>& z) noexcept {
  return {z.real(), -z.imag()};
}

template <detail::Arithmetic T>
HEDDLE_FUNCTION constexpr detail::Promoted<T> real(T x) noexcept {
  return static_cast<detail::Promoted<T>>(x);
}
template <detail::Arithmetic T>
HEDDLE_FUNCTION constexpr detail::Promoted<T> imag(T) noexcept {
  return 0;
}
template <detail::Arithmetic T>
HEDDLE_FUNCTION constexpr complex<detail::Promoted<T>> conj(T x) noexcept {
  return heddle::conj(complex<detail::Promoted<T>>(heddle::real(x)));
}

/// The magnitude, computed without overflow in the squares.
template <class T>
HEDDLE_FUNCTION T abs(const complex<T>& z) {
  return static_cast<T>(hypot(z.real(), z.imag()));
}

/// The square of `abs`.
template <class T>
HEDDLE_FUNCTION constexpr T norm(const complex<T>& z) noexcept {
  return z.real() * z.real() + z.imag() * z.imag();
}

/// The complex number with this magnitude and angle, in radians.
template <class T>
HEDDLE_FUNCTION complex<T> polar(const T& radius, const T& angle = T()) {
  if (angle == 0) return {radius, angle};  // an infinite radius times sin(0) would be NaN
  return {radius * cos(angle), radius * sin(angle)};
}

/// The complex exponential.
template <class T>
HEDDLE_FUNCTION complex<T> exp(const complex<T>& z) {
  return heddle::polar(exp(z.real()), z.imag());
}
template <detail::StdComplex C>
HEDDLE_FUNCTION detail::Ours<C> exp(const C& z) {
  return exp(detail::Ours<C>(z));
}
/// The natural logarithm, with an imaginary part from -pi to pi.
template <class T>
HEDDLE_FUNCTION complex<T> log(const complex<T>& z) {
  return {log(abs(z)), atan2(z.imag(), z.real())};
}
/// The logarithm to base 10.
template <class T>
HEDDLE_FUNCTION complex<T> log10(const complex<T>& z) {
  return log(z) / T{numbers::ln10_v<T>};  // A copy, because a GPU cannot refer to the constant.
}

/// The square root whose real part is not negative.
template <class T>
HEDDLE_FUNCTION complex<T> sqrt(const complex<T>& z) {
  const T x = fabs(z.real()), y = z.imag();
  if (isinf(y)) return {fabs(y), y};
  if (x == 0 && y == 0) return {0, y};
  // The larger part is sqrt((x + |z|) / 2), scaled away from whichever end of the range is nearer.
  const T larger = x > 1 || fabs(y) > 1 ? 2 * sqrt(x / 8 + hypot(x / 8, y / 8)) : sqrt(2 * (x + hypot(x, y))) / 2;
  const T smaller = y / (2 * larger);
  if (z.real() < 0) return {fabs(smaller), copysign(larger, y)};
  return {larger, smaller};
}

/// `base` to the power `exponent`. Either may be real.
template <class T, detail::Arithmetic U>
HEDDLE_FUNCTION complex<detail::Promoted<T, U>> pow(const complex<T>& base, const U& exponent) {
  using R = detail::Promoted<T, U>;
  const complex<R> z = base;
  const auto p = static_cast<R>(exponent);
  return heddle::polar(pow(abs(z), p), p * atan2(z.imag(), z.real()));
}
template <class T, class U>
HEDDLE_FUNCTION complex<detail::Promoted<T, U>> pow(const complex<T>& base, const complex<U>& exponent) {
  if (base == 0 || exponent.imag() == 0) return pow(base, exponent.real());
  return exp(exponent * log(complex<detail::Promoted<T, U>>(base)));
}
template <detail::Arithmetic T, class U>
HEDDLE_FUNCTION complex<detail::Promoted<T, U>> pow(const T& base, const complex<U>& exponent) {
  return pow(complex(heddle::real(base)), exponent);
}

/// The complex hyperbolic sine.
template <class T>
HEDDLE_FUNCTION complex<T> sinh(const complex<T>& z) {
  return {sinh(z.real()) * cos(z.imag()), cosh(z.real()) * sin(z.imag())};
}
/// The complex hyperbolic cosine.
template <class T>
HEDDLE_FUNCTION complex<T> cosh(const complex<T>& z) {
  return {cosh(z.real()) * cos(z.imag()), sinh(z.real()) * sin(z.imag())};
}
/// The complex hyperbolic tangent.
template <class T>
HEDDLE_FUNCTION complex<T> tanh(const complex<T>& z) {
  // Divided through by cosh(x) squared, so that a large x gives 1 and not infinity over infinity.
  const T t = tanh(z.real()), sech = 1 / cosh(z.real()), c = cos(z.imag());
  return complex<T>(t, sin(z.imag()) * c * sech * sech) / (t * t + c * c * sech * sech);
}

// The inverse functions use Kahan's products of square roots, which do not cancel as the textbook logarithms do.

/// The complex inverse sine.
template <class T>
HEDDLE_FUNCTION complex<T> asin(const complex<T>& z) {
  const complex<T> a = sqrt(T(1) - z), b = sqrt(T(1) + z);
  return {atan2(z.real(), (a * b).real()), asinh((conj(a) * b).imag())};
}
/// The complex inverse cosine.
template <class T>
HEDDLE_FUNCTION complex<T> acos(const complex<T>& z) {
  const complex<T> a = sqrt(T(1) - z), b = sqrt(T(1) + z);
  return {2 * atan2(a.real(), b.real()), asinh((conj(b) * a).imag())};
}
/// The complex inverse hyperbolic cosine.
template <class T>
HEDDLE_FUNCTION complex<T> acosh(const complex<T>& z) {
  const complex<T> a = sqrt(z - T(1)), b = sqrt(z + T(1));
  return {asinh((conj(a) * b).real()), 2 * atan2(a.imag(), b.real())};
}
/// The complex inverse hyperbolic tangent.
template <class T>
HEDDLE_FUNCTION complex<T> atanh(const complex<T>& z) {
  const T x = fabs(z.real()), y = z.imag(), distance = hypot(1 - x, y);
  return {copysign(log1p(x / distance / distance * 4) / 4, z.real()), atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

// The rest follow from the functions above, by identities such as sin(z) = -i sinh(iz).
namespace detail {

template <class T>
HEDDLE_FUNCTION constexpr complex<T> times_i(const complex<T>& z) {
  return {-z.imag(), z.real()};
}

}  // namespace detail

/// The complex sine.
template <class T>
HEDDLE_FUNCTION complex<T> sin(const complex<T>& z) {
  return -detail::times_i(sinh(detail::times_i(z)));
}
/// The complex cosine.
template <class T>
HEDDLE_FUNCTION complex<T> cos(const complex<T>& z) {
  return cosh(detail::times_i(z));
}
/// The complex tangent.
template <class T>
HEDDLE_FUNCTION complex<T> tan(const complex<T>& z) {
  return -detail::times_i(tanh(detail::times_i(z)));
}
/// The complex inverse hyperbolic sine.
template <class T>
HEDDLE_FUNCTION complex<T> asinh(const complex<T>& z) {
  return -detail::times_i(asin(detail::times_i(z)));
}
/// The complex inverse tangent.
template <class T>
HEDDLE_FUNCTION complex<T> atan(const complex<T>& z) {
  return -detail::times_i(atanh(detail::times_i(z)));
}

}  // namespace heddle
