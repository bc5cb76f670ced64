// The exponential integral, and the error functions of a complex number. All compute in double.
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

/// factor * exp(z * z). The square's rounding errors are kept, since the exponential would magnify them by its size.
template <class R>
HEDDLE_FUNCTION complex<R> times_exp_of_square(complex<R> factor, complex<R> z) {
  const R x = z.real(), y = z.imag(), sum = x + y, difference = x - y, power = sum * difference;
  if (power < -750) return {};
  const R half_angle = x == 0 || y == 0 ? 0 : x * y;
  factor *= heddle::polar(R(1), 2 * half_angle);
  if (power < 1418) {
    const bool wide = heddle::fabs(x) > heddle::fabs(y);
    const R lost_in_sum = wide ? y - (sum - x) : x - (sum - y);
    const R lost_in_difference = wide ? (x - difference) - y : x - (difference + y);
    const R lost = heddle::fma(sum, difference, -power) + sum * lost_in_difference + difference * lost_in_sum;
    factor *= heddle::exp(complex<R>(lost, 2 * heddle::fma(x, y, -half_angle)));
  }
  // Two finite factors overflow only if the result does, and leave a zero part zero.
  const R growth = heddle::exp(power > 1418 ? 709 : power / 2);
  return factor * growth * growth;
}

/// erfcx(z) for Re z >= 0, which is z / pi times the integral of exp(-t^2) / (z^2 + t^2) over all real t.
///
/// The trapezoidal rule with a step of 1/2 errs by exp(-4 pi^2), once it is corrected for the poles at t = +-iz.
template <class R>
HEDDLE_FUNCTION complex<R> erfcx_of_right_half(complex<R> z) {
  constexpr R pi = numbers::pi_v<R>, inv_sqrtpi = numbers::inv_sqrtpi_v<R>;
  const R x = z.real(), y = z.imag();
  if (heddle::isinf(x) || heddle::isinf(y)) return {};
  if (x > 1e8 || heddle::fabs(y) > 1e8) return R{inv_sqrtpi} / z;

  // The nodes are the multiples of the step or the points between them, whichever lie further from the poles.
  const R offset = 2 * y - heddle::round(2 * y);
  const bool between = heddle::fabs(offset) < 0.25;
  complex<R> sum;
  for (int k = 13; k >= 0; --k) {
    const R t = k * R(0.5) + (between ? 0.25 : 0);
    sum += heddle::exp(-t * t) * (t == 0 ? 0.5 : 1) / complex<R>(x * x + (t - y) * (t + y), 2 * x * y);
  }
  sum *= z / R{pi};
  if (x >= 2 * pi) return sum;
  const complex<R> wave = heddle::exp(complex<R>(4 * pi * x, 2 * pi * offset));
  return sum + detail::times_exp_of_square(2 / (between ? 1 + wave : 1 - wave), z);
}

}  // namespace detail

namespace Experimental {

/// The integral of exp(-t) / t from x to infinity. As in Kokkos, a negative x gives minus infinity.
template <class T>
HEDDLE_FUNCTION detail::Promoted<T> expint1(T argument) {
  using R = detail::Dependent<double, T>;
  using Result = detail::Promoted<T>;
  const auto x = static_cast<R>(argument);
  if (x < 0) return static_cast<Result>(-infinity_v<R>);
  R tail = 0;
  if (x > 1) {  // A continued fraction, from its far end.
    for (int k = 10 + static_cast<int>(110 / x); k > 0; --k) tail = k / (1 + k / (x + tail));
    return static_cast<Result>(heddle::exp(-x) / (x + tail));
  }
  for (int k = 19; k > 0; --k) tail = x / k * (R(1) / k - tail);
  return static_cast<Result>(tail - numbers::egamma_v<R> - heddle::log(x));
}

/// The scaled complementary error function `exp(z * z) * erfc(z)`, which stays in range where `erfc` underflows.
template <class T>
HEDDLE_FUNCTION complex<T> erfcx(const complex<T>& argument) {
  const complex<detail::Dependent<double, T>> z = argument;
  if (z.real() < 0) return detail::times_exp_of_square({2}, z) - detail::erfcx_of_right_half(-z);
  return detail::erfcx_of_right_half(z);
}
template <detail::Arithmetic T>
HEDDLE_FUNCTION detail::Promoted<T> erfcx(T x) {
  return Experimental::erfcx(complex(heddle::real(x))).real();
}

/// The error function of a complex number.
template <class T>
HEDDLE_FUNCTION complex<T> erf(const complex<T>& argument) {
  using R = detail::Dependent<double, T>;
  const complex<R> z = argument;
  if (z.imag() == 0) return complex<R>(heddle::erf(z.real()), z.imag());
  complex<R> result;
  if (heddle::norm(z) < 1) {  // Taylor's series, since 1 - erfc would cancel.
    for (int k = 19; k >= 0; --k) result = R(1) / (2 * k + 1) - result * (z * z) / (k + 1);
    result *= z * (2 * numbers::inv_sqrtpi_v<R>);
  } else {
    const R sign = z.real() < 0 ? -1 : 1;
    result = sign * (1 - detail::times_exp_of_square(detail::erfcx_of_right_half(sign * z), detail::times_i(z)));
  }
  if (z.real() == 0) result.real(z.real());
  return result;
}

}  // namespace Experimental
}  // namespace heddle
