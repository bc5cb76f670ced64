// The common mathematical functions.
//
// They are the standard library's own, brought in by using-declarations. A wrapper would be a second function, and
// an unqualified sqrt(x) under `using namespace heddle` would then be ambiguous with the one in <math.h>.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <type_traits>

#include <heddle/base/macros.hpp>

namespace heddle {

// The suffixed forms come from the global namespace, because libstdc++ leaves many of them out of std.
#define HEDDLE_DETAIL_MATH(name) using std::name, ::name##f, ::name##l;
// clang-format off
// Basic operations.
HEDDLE_DETAIL_MATH(fabs) HEDDLE_DETAIL_MATH(fmod) HEDDLE_DETAIL_MATH(remainder) HEDDLE_DETAIL_MATH(remquo)
HEDDLE_DETAIL_MATH(fma) HEDDLE_DETAIL_MATH(fmax) HEDDLE_DETAIL_MATH(fmin) HEDDLE_DETAIL_MATH(fdim)
HEDDLE_DETAIL_MATH(nan)
// Exponentials and powers.
HEDDLE_DETAIL_MATH(exp) HEDDLE_DETAIL_MATH(exp2) HEDDLE_DETAIL_MATH(expm1) HEDDLE_DETAIL_MATH(log)
HEDDLE_DETAIL_MATH(log10) HEDDLE_DETAIL_MATH(log2) HEDDLE_DETAIL_MATH(log1p) HEDDLE_DETAIL_MATH(pow)
HEDDLE_DETAIL_MATH(sqrt) HEDDLE_DETAIL_MATH(cbrt)
// Trigonometric and hyperbolic functions.
HEDDLE_DETAIL_MATH(sin) HEDDLE_DETAIL_MATH(cos) HEDDLE_DETAIL_MATH(tan) HEDDLE_DETAIL_MATH(asin)
HEDDLE_DETAIL_MATH(acos) HEDDLE_DETAIL_MATH(atan) HEDDLE_DETAIL_MATH(atan2) HEDDLE_DETAIL_MATH(sinh)
HEDDLE_DETAIL_MATH(cosh) HEDDLE_DETAIL_MATH(tanh) HEDDLE_DETAIL_MATH(asinh) HEDDLE_DETAIL_MATH(acosh)
HEDDLE_DETAIL_MATH(atanh)
// Error and gamma functions.
HEDDLE_DETAIL_MATH(erf) HEDDLE_DETAIL_MATH(erfc) HEDDLE_DETAIL_MATH(tgamma) HEDDLE_DETAIL_MATH(lgamma)
// Rounding.
HEDDLE_DETAIL_MATH(ceil) HEDDLE_DETAIL_MATH(floor) HEDDLE_DETAIL_MATH(trunc) HEDDLE_DETAIL_MATH(round)
HEDDLE_DETAIL_MATH(lround) HEDDLE_DETAIL_MATH(llround) HEDDLE_DETAIL_MATH(nearbyint) HEDDLE_DETAIL_MATH(rint)
HEDDLE_DETAIL_MATH(lrint) HEDDLE_DETAIL_MATH(llrint)
// Sign, exponent and neighbours.
HEDDLE_DETAIL_MATH(frexp) HEDDLE_DETAIL_MATH(ldexp) HEDDLE_DETAIL_MATH(modf) HEDDLE_DETAIL_MATH(scalbn)
HEDDLE_DETAIL_MATH(scalbln) HEDDLE_DETAIL_MATH(ilogb) HEDDLE_DETAIL_MATH(logb) HEDDLE_DETAIL_MATH(nextafter)
HEDDLE_DETAIL_MATH(nexttoward) HEDDLE_DETAIL_MATH(copysign)
#undef HEDDLE_DETAIL_MATH
using std::abs;
// clang-format on
using std::isfinite, std::isinf, std::isnan, std::signbit;

namespace detail {

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

/// The type in which a mathematical function computes: integers count as double.
template <class... T>
using Promoted = std::common_type_t<std::conditional_t<std::is_integral_v<T>, double, T>...>;

}  // namespace detail

using ::hypotf, ::hypotl;
#ifdef __CUDACC__
// nvcc refuses std's hypot of three numbers in a kernel, and compiles its other functions below to nothing, silently.
template <detail::Arithmetic T>
HEDDLE_FUNCTION int fpclassify(T x) {
#ifdef HEDDLE_DETAIL_DEVICE_PASS
  const auto size = fabs(static_cast<detail::Promoted<T>>(x));
  if (!isfinite(size)) return isnan(size) ? FP_NAN : FP_INFINITE;
  if (size == 0) return FP_ZERO;
  return size < (std::is_same_v<T, float> ? FLT_MIN : DBL_MIN) ? FP_SUBNORMAL : FP_NORMAL;
#else
  return std::fpclassify(x);
#endif
}
template <detail::Arithmetic T>
HEDDLE_FUNCTION bool isnormal(T x) {
  return heddle::fpclassify(x) == FP_NORMAL;
}

#define HEDDLE_DETAIL_COMPARISON(name, expression)      \
  template <detail::Arithmetic X, detail::Arithmetic Y> \
  HEDDLE_FUNCTION bool name(X x, Y y) {                 \
    const detail::Promoted<X, Y> a = x, b = y;          \
    return expression;                                  \
  }
HEDDLE_DETAIL_COMPARISON(isgreater, a > b)
HEDDLE_DETAIL_COMPARISON(isgreaterequal, a >= b)
HEDDLE_DETAIL_COMPARISON(isless, a < b)
HEDDLE_DETAIL_COMPARISON(islessequal, a <= b)
HEDDLE_DETAIL_COMPARISON(islessgreater, a < b || b < a)
HEDDLE_DETAIL_COMPARISON(isunordered, isnan(a) || isnan(b))
#undef HEDDLE_DETAIL_COMPARISON

template <detail::Arithmetic X, detail::Arithmetic Y>
HEDDLE_FUNCTION detail::Promoted<X, Y> hypot(X x, Y y) {
  return std::hypot(static_cast<detail::Promoted<X, Y>>(x), static_cast<detail::Promoted<X, Y>>(y));
}
template <detail::Arithmetic X, detail::Arithmetic Y, detail::Arithmetic Z>
HEDDLE_FUNCTION detail::Promoted<X, Y, Z> hypot(X x, Y y, Z z) {
  HEDDLE_IF_ON_HOST((return std::hypot(x, y, z);))
  HEDDLE_IF_ON_DEVICE((return heddle::hypot(heddle::hypot(static_cast<detail::Promoted<X, Y, Z>>(x), y), z);))
}
#else
using std::fpclassify, std::hypot, std::isnormal;
using std::isgreater, std::isgreaterequal, std::isless, std::islessequal, std::islessgreater, std::isunordered;
#endif

// All of these are templates, so that a global function of the same name (CUDA's, or a program's own) wins the call.
template <detail::Arithmetic T>
HEDDLE_FUNCTION detail::Promoted<T> rsqrt(T x) {
  return 1 / sqrt(x);
}
template <class = void>
HEDDLE_FUNCTION float rsqrtf(float x) {
  return 1 / sqrt(x);
}
template <class = void>
long double rsqrtl(long double x) {
  return 1 / sqrt(x);
}

template <detail::Arithmetic T>
HEDDLE_FUNCTION constexpr detail::Promoted<T> rcp(T x) {
  return 1 / static_cast<detail::Promoted<T>>(x);
}
template <class = void>
HEDDLE_FUNCTION constexpr float rcpf(float x) {
  return 1 / x;
}
template <class = void>
constexpr long double rcpl(long double x) {
  return 1 / x;
}

}  // namespace heddle
