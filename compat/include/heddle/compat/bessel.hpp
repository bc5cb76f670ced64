// Bessel and Hankel functions of order 0 and 1, of a complex number. All come from I and K in the right half-plane.
//
// The helpers are templates of R, which is double, so that a program that calls none pays only for parsing them.
#pragma once

#include <heddle/base/complex_math.hpp>
#include <heddle/base/constants.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/math.hpp>
#include <heddle/base/meta.hpp>
#include <heddle/base/numeric_traits.hpp>

namespace heddle {
namespace detail {

template <class R>
struct ModifiedBessel {
  complex<R> i, k;
};

/// The power series, for |z| <= 1.
template <class R>
HEDDLE_FUNCTION ModifiedBessel<R> bessel_by_series(int order, complex<R> z) {
  complex<R> term = order == 0 ? complex<R>(1) : z / 2, i, weighted;
  if (z == 0) return {term, R{Experimental::infinity_v<R>}};
  R harmonic = 0;
  for (int k = 1; k <= 10; ++k) {
    i += term;
    weighted += term * (harmonic + R(order) / (2 * k));
    term *= z * z / (4 * k * (k + order));
    harmonic += R(1) / k;
  }
  const complex<R> k = weighted - (heddle::log(z) + (numbers::egamma_v<R> - numbers::ln2_v<R>)) * i;
  return {i, order == 0 ? k : 1 / z - k};
}

/// For 1 < |z| <= 20. With r = sqrt(2z + s^2), exp(z) K0 is the integral over all real s of exp(-s^2) / r, and
/// z exp(z) K1 that of exp(-s^2) s^2 r. The trapezoidal rule converges on both at a rate set by the zeros of r.
template <class R>
HEDDLE_FUNCTION ModifiedBessel<R> bessel_by_integrals(int order, complex<R> z) {
  const R size = heddle::abs(z), distance = heddle::sqrt(size + z.real());
  const R step = 2 * numbers::pi_v<R> * distance / (44 + distance * distance);
  complex<R> k0, k1;
  for (auto node = static_cast<int>(6.6 / step); node >= 0; --node) {
    const R s = node * step, weight = heddle::exp(-s * s) * (node == 0 ? step : 2 * step);
    const complex<R> root = heddle::sqrt(2 * z + s * s);
    k0 += weight / root;
    k1 += weight * s * s * root;
  }
  k1 /= z;

  // I's recurrence is stable downwards from any start, and the Wronskian I0 K1 + I1 K0 = 1 / z gives the scale.
  complex<R> i0 = 1, i1;
  for (int n = 14 + static_cast<int>(1.6 * size); n > 0; --n) {
    const complex<R> below = i1 + 2 * n * i0 / z;
    i1 = i0;
    i0 = below;
  }
  return {(order == 0 ? i0 : i1) / (z * (i0 * k1 + i1 * k0)) * heddle::exp(z),
          (order == 0 ? k0 : k1) * heddle::exp(-z)};
}

/// Hankel's asymptotic series, whose smallest term is below exp(-40) for |z| > 20.
template <class R>
HEDDLE_FUNCTION ModifiedBessel<R> bessel_by_asymptotics(int order, complex<R> z) {
  constexpr R pi = numbers::pi_v<R>;
  complex<R> term = 1, sum, alternating;
  for (int k = 1; k <= 40 && heddle::norm(term) > 1e-35; ++k) {
    term *= R(4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k) / z;
    sum += term;
    alternating += k % 2 == 0 ? term : -term;
  }
  // The exponential goes in as two finite factors, since it overflows before I does.
  const R growth = heddle::exp(z.real() > 1418 ? 709 : z.real() / 2);
  const complex<R> scale = numbers::inv_sqrtpi_v<R> / numbers::sqrt2_v<R> / heddle::sqrt(z);
  const complex<R> phase = heddle::polar(R(1), z.imag());
  const complex<R> falling = (1 + sum) * scale * heddle::conj(phase) / growth / growth;
  const complex<R> rising = (1 + alternating) * scale * phase * growth * growth;
  return {rising + detail::times_i((z.imag() < 0) == (order == 0) ? -falling : falling), R{pi} * falling};
}

template <class R>
HEDDLE_FUNCTION ModifiedBessel<R> modified_bessel(int order, complex<R> z) {
  const bool left = z.real() < 0;
  if (left) z = -z;
  const R size = heddle::abs(z);
  auto [i, k] = size <= 1    ? detail::bessel_by_series(order, z)
                : size <= 20 ? detail::bessel_by_integrals(order, z)
                             : detail::bessel_by_asymptotics(order, z);
  if (z.imag() == 0) i.imag(0), k.imag(0);
  if (!left) return {i, k};
  // Half a turn about the branch point of K. The sign of the imaginary part, even of a zero, says which way.
  const complex<R> jump = detail::times_i(i) * heddle::copysign(numbers::pi_v<R>, z.imag());
  return {order == 0 ? i : -i, (order == 0 ? k : -k) + jump};
}

template <class R>
struct CylinderFunctions {
  complex<R> j, y, h1, h2;
};

/// In the upper half-plane J and H1 are I and K a quarter turn away. The lower half is its mirror image.
template <class R>
HEDDLE_FUNCTION CylinderFunctions<R> cylinder(int order, complex<R> z) {
  const auto [i, k] = detail::modified_bessel(order, complex<R>(heddle::fabs(z.imag()), -z.real()));
  complex<R> j = order == 0 ? i : detail::times_i(i);
  complex<R> h1 = (order == 0 || z == 0 ? detail::times_i(k) : k) * (-2 * numbers::inv_pi_v<R>);
  if (z.imag() == 0) j.imag(0), h1.real(z.real() < 0 ? -j.real() : j.real());
  const complex<R> y = detail::times_i(j - h1), h2 = 2 * j - h1;
  if (heddle::signbit(z.imag())) return {heddle::conj(j), heddle::conj(y), heddle::conj(h2), heddle::conj(h1)};
  return {j, y, h1, h2};
}

template <class Complex>
HEDDLE_FUNCTION complex<Dependent<double, Complex>> in_double(const Complex& z) {
  return z;
}

}  // namespace detail

namespace Experimental {

/// The Bessel function of the first kind and of order 0. Here and in the other Bessel functions, `Complex` is Heddle's
/// or the standard's, and the last two arguments, which tune Kokkos' method, are ignored.
template <class Complex, class Real = double, class Int = int>
HEDDLE_FUNCTION Complex cyl_bessel_j0(const Complex& z, Real = {}, Int = {}) {
  return complex<typename Complex::value_type>(detail::cylinder(0, detail::in_double(z)).j);
}
/// The Bessel function of the first kind and of order 1.
template <class Complex, class Real = double, class Int = int>
HEDDLE_FUNCTION Complex cyl_bessel_j1(const Complex& z, Real = {}, Int = {}) {
  return complex<typename Complex::value_type>(detail::cylinder(1, detail::in_double(z)).j);
}
/// The Bessel function of the second kind and of order 0.
template <class Complex, class Real = double, class Int = int>
HEDDLE_FUNCTION Complex cyl_bessel_y0(const Complex& z, Real = {}, Int = {}) {
  return complex<typename Complex::value_type>(detail::cylinder(0, detail::in_double(z)).y);
}
/// The Bessel function of the second kind and of order 1.
template <class Complex, class Real = double, class Int = int>
HEDDLE_FUNCTION Complex cyl_bessel_y1(const Complex& z, Real = {}, Int = {}) {
  return complex<typename Complex::value_type>(detail::cylinder(1, detail::in_double(z)).y);
}
/// The modified Bessel function of the first kind and of order 0.
template <class Complex, class Real = double, class Int = int>
HEDDLE_FUNCTION Complex cyl_bessel_i0(const Complex& z, Real = {}, Int = {}) {
  return complex<typename Complex::value_type>(detail::modified_bessel(0, detail::in_double(z)).i);
}
/// The modified Bessel function of the first kind and of order 1.
template <class Complex, class Real = double, class Int = int>
HEDDLE_FUNCTION Complex cyl_bessel_i1(const Complex& z, Real = {}, Int = {}) {
  return complex<typename Complex::value_type>(detail::modified_bessel(1, detail::in_double(z)).i);
}
/// The modified Bessel function of the second kind and of order 0.
template <class Complex, class Real = double, class Int = int>
HEDDLE_FUNCTION Complex cyl_bessel_k0(const Complex& z, Real = {}, Int = {}) {
  return complex<typename Complex::value_type>(detail::modified_bessel(0, detail::in_double(z)).k);
}
/// The modified Bessel function of the second kind and of order 1.
template <class Complex, class Real = double, class Int = int>
HEDDLE_FUNCTION Complex cyl_bessel_k1(const Complex& z, Real = {}, Int = {}) {
  return complex<typename Complex::value_type>(detail::modified_bessel(1, detail::in_double(z)).k);
}

/// The Hankel function of the first kind and of order 0.
template <class Complex>
HEDDLE_FUNCTION Complex cyl_bessel_h10(const Complex& z) {
  return complex<typename Complex::value_type>(detail::cylinder(0, detail::in_double(z)).h1);
}
/// The Hankel function of the first kind and of order 1.
template <class Complex>
HEDDLE_FUNCTION Complex cyl_bessel_h11(const Complex& z) {
  return complex<typename Complex::value_type>(detail::cylinder(1, detail::in_double(z)).h1);
}
/// The Hankel function of the second kind and of order 0.
template <class Complex>
HEDDLE_FUNCTION Complex cyl_bessel_h20(const Complex& z) {
  return complex<typename Complex::value_type>(detail::cylinder(0, detail::in_double(z)).h2);
}
/// The Hankel function of the second kind and of order 1.
template <class Complex>
HEDDLE_FUNCTION Complex cyl_bessel_h21(const Complex& z) {
  return complex<typename Complex::value_type>(detail::cylinder(1, detail::in_double(z)).h2);
}

}  // namespace Experimental
}  // namespace heddle
