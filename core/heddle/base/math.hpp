// The common mathematical functions.
//
// They are the standard library's own, brought in by using-declarations. A wrapper would be a second function, and
// an unqualified `sqrt(x)` under `using namespace heddle` would then be ambiguous with the one in `<math.h>`.
// `fmin`, `fmax` and `sqrt` are in vector_math.hpp.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <type_traits>

#include <heddle/base/limits.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/quad_math.hpp>
#include <heddle/base/vector_math.hpp>

namespace heddle {

// The suffixed forms come from the global namespace, because libstdc++ leaves many of them out of std.
// Basic operations.
using std::abs, std::fabs, ::fabsf, ::fabsl, std::fmod, ::fmodf, ::fmodl, std::remainder, ::remainderf, ::remainderl,
    std::remquo, ::remquof, ::remquol, std::fma, ::fmaf, ::fmal, ::fmaxf, ::fmaxl, ::fminf, ::fminl, std::fdim, ::fdimf,
    ::fdiml, std::nan, ::nanf, ::nanl;
// Exponentials and powers.
using std::exp, ::expf, ::expl, std::exp2, ::exp2f, ::exp2l, std::expm1, ::expm1f, ::expm1l, std::log, ::logf, ::logl,
    std::log10, ::log10f, ::log10l, std::log2, ::log2f, ::log2l, std::log1p, ::log1pf, ::log1pl, std::pow, ::powf,
    ::powl, ::sqrtl, std::cbrt, ::cbrtf, ::cbrtl;
// Trigonometric and hyperbolic functions.
using std::sin, ::sinf, ::sinl, std::cos, ::cosf, ::cosl, std::tan, ::tanf, ::tanl, std::asin, ::asinf, ::asinl,
    std::acos, ::acosf, ::acosl, std::atan, ::atanf, ::atanl, std::atan2, ::atan2f, ::atan2l, std::sinh, ::sinhf,
    ::sinhl, std::cosh, ::coshf, ::coshl, std::tanh, ::tanhf, ::tanhl, std::asinh, ::asinhf, ::asinhl, std::acosh,
    ::acoshf, ::acoshl, std::atanh, ::atanhf, ::atanhl;
// Error and gamma functions.
using std::erf, ::erff, ::erfl, std::erfc, ::erfcf, ::erfcl, std::tgamma, ::tgammaf, ::tgammal, std::lgamma, ::lgammaf,
    ::lgammal;
// Rounding.
using std::ceil, ::ceilf, ::ceill, std::floor, ::floorf, ::floorl, std::trunc, ::truncf, ::truncl, std::round, ::roundf,
    ::roundl, std::lround, ::lroundf, ::lroundl, std::llround, ::llroundf, ::llroundl, std::nearbyint, ::nearbyintf,
    ::nearbyintl, std::rint, ::rintf, ::rintl, std::lrint, ::lrintf, ::lrintl, std::llrint, ::llrintf, ::llrintl;
// Sign, exponent and neighbours.
using std::frexp, ::frexpf, ::frexpl, std::ldexp, ::ldexpf, ::ldexpl, std::modf, ::modff, ::modfl, std::scalbn,
    ::scalbnf, ::scalbnl, std::scalbln, ::scalblnf, ::scalblnl, std::ilogb, ::ilogbf, ::ilogbl, std::logb, ::logbf,
    ::logbl, std::nextafter, ::nextafterf, ::nextafterl, std::nexttoward, ::nexttowardf, ::nexttowardl, std::copysign,
    ::copysignf, ::copysignl;
using std::isfinite, std::isinf, std::isnan, std::signbit;

using ::hypotf, ::hypotl;
#ifdef __CUDACC__
// nvcc refuses std's hypot of three numbers in a kernel, and compiles its other functions below to nothing, silently.
template <detail::NotQuad T>
HEDDLE_FUNCTION int fpclassify(T x) {
#ifdef HEDDLE_DETAIL_DEVICE_PASS
  const auto size = fabs(static_cast<detail::Promoted<T>>(x));
  if (!isfinite(size)) return isnan(size) ? FP_NAN : FP_INFINITE;
  if (size == 0) return FP_ZERO;
  return size < (std::is_same_v<T, float> ? __FLT_MIN__ : __DBL_MIN__) ? FP_SUBNORMAL : FP_NORMAL;
#else
  return std::fpclassify(x);
#endif
}
template <detail::NotQuad T>
HEDDLE_FUNCTION bool isnormal(T x) {
  return heddle::fpclassify(x) == FP_NORMAL;
}

// clang-format off
template <detail::NotQuad X, detail::NotQuad Y>
HEDDLE_FUNCTION bool isgreater(X x, Y y) { return detail::Promoted<X, Y>(x) > detail::Promoted<X, Y>(y); }
template <detail::NotQuad X, detail::NotQuad Y>
HEDDLE_FUNCTION bool isgreaterequal(X x, Y y) { return detail::Promoted<X, Y>(x) >= detail::Promoted<X, Y>(y); }
template <detail::NotQuad X, detail::NotQuad Y>
HEDDLE_FUNCTION bool isless(X x, Y y) { return detail::Promoted<X, Y>(x) < detail::Promoted<X, Y>(y); }
template <detail::NotQuad X, detail::NotQuad Y>
HEDDLE_FUNCTION bool islessequal(X x, Y y) { return detail::Promoted<X, Y>(x) <= detail::Promoted<X, Y>(y); }
template <detail::NotQuad X, detail::NotQuad Y>
HEDDLE_FUNCTION bool islessgreater(X x, Y y) { return heddle::isless(x, y) || heddle::isless(y, x); }
template <detail::NotQuad X, detail::NotQuad Y>
HEDDLE_FUNCTION bool isunordered(X x, Y y) { return isnan(heddle::fabs(x)) || isnan(heddle::fabs(y)); }
// clang-format on

template <detail::NotQuad X, detail::NotQuad Y>
HEDDLE_FUNCTION detail::Promoted<X, Y> hypot(X x, Y y) {
  return std::hypot(static_cast<detail::Promoted<X, Y>>(x), static_cast<detail::Promoted<X, Y>>(y));
}
template <detail::NotQuad X, detail::NotQuad Y, detail::NotQuad Z>
HEDDLE_FUNCTION detail::Promoted<X, Y, Z> hypot(X x, Y y, Z z) {
  HEDDLE_IF_ON_HOST((return std::hypot(x, y, z);))
  HEDDLE_IF_ON_DEVICE((return heddle::hypot(heddle::hypot(static_cast<detail::Promoted<X, Y, Z>>(x), y), z);))
}
#else
using std::fpclassify, std::hypot, std::isnormal;
using std::isgreater, std::isgreaterequal, std::isless, std::islessequal, std::islessgreater, std::isunordered;
#endif

// All of these are templates, so that a global function of the same name (CUDA's, or a program's own) wins the call.

/// `1 / sqrt(x)`. An integer counts as a `double`.
template <detail::Arithmetic T>
HEDDLE_FUNCTION detail::Promoted<T> rsqrt(T x) {
  return 1 / sqrt(x);
}
/// `rsqrt` for `float`.
template <class = void>
HEDDLE_FUNCTION float rsqrtf(float x) {
  return 1 / sqrt(x);
}
/// `rsqrt` for `long double`, on the host.
template <class = void>
long double rsqrtl(long double x) {
  return 1 / sqrt(x);
}

/// `1 / x`. An integer counts as a `double`.
template <detail::Arithmetic T>
HEDDLE_FUNCTION constexpr detail::Promoted<T> rcp(T x) {
  return 1 / static_cast<detail::Promoted<T>>(x);
}
/// `rcp` for `float`.
template <class = void>
HEDDLE_FUNCTION constexpr float rcpf(float x) {
  return 1 / x;
}
/// `rcp` for `long double`, on the host.
template <class = void>
constexpr long double rcpl(long double x) {
  return 1 / x;
}

}  // namespace heddle
