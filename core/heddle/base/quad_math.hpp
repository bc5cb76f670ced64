// The mathematical functions of __float128, from libquadmath. They are for host code.
#pragma once

#include <heddle/base/limits.hpp>

#ifdef HEDDLE_ENABLE_LIBQUADMATH

#include <quadmath.h>

#include <cmath>
#include <type_traits>

namespace heddle {
namespace detail {

/// One __float128 makes a call compute in that type.
template <class... T>
concept QuadOperands = (Quad<T> || ...) && (Arithmetic<T> && ...);
template <class... T>
using QuadResult = std::enable_if_t<QuadOperands<T...>, __float128>;

}  // namespace detail

// clang-format off
template <detail::Quad Q> Q abs(Q x) { return ::fabsq(x); }
template <detail::Quad Q> Q fabs(Q x) { return ::fabsq(x); }
template <detail::Quad Q> Q exp(Q x) { return ::expq(x); }
template <detail::Quad Q> Q exp2(Q x) { return ::exp2q(x); }
template <detail::Quad Q> Q expm1(Q x) { return ::expm1q(x); }
template <detail::Quad Q> Q log(Q x) { return ::logq(x); }
template <detail::Quad Q> Q log10(Q x) { return ::log10q(x); }
template <detail::Quad Q> Q log2(Q x) { return ::log2q(x); }
template <detail::Quad Q> Q log1p(Q x) { return ::log1pq(x); }
template <detail::Quad Q> Q sqrt(Q x) { return ::sqrtq(x); }
template <detail::Quad Q> Q cbrt(Q x) { return ::cbrtq(x); }
template <detail::Quad Q> Q sin(Q x) { return ::sinq(x); }
template <detail::Quad Q> Q cos(Q x) { return ::cosq(x); }
template <detail::Quad Q> Q tan(Q x) { return ::tanq(x); }
template <detail::Quad Q> Q asin(Q x) { return ::asinq(x); }
template <detail::Quad Q> Q acos(Q x) { return ::acosq(x); }
template <detail::Quad Q> Q atan(Q x) { return ::atanq(x); }
template <detail::Quad Q> Q sinh(Q x) { return ::sinhq(x); }
template <detail::Quad Q> Q cosh(Q x) { return ::coshq(x); }
template <detail::Quad Q> Q tanh(Q x) { return ::tanhq(x); }
template <detail::Quad Q> Q asinh(Q x) { return ::asinhq(x); }
template <detail::Quad Q> Q acosh(Q x) { return ::acoshq(x); }
template <detail::Quad Q> Q atanh(Q x) { return ::atanhq(x); }
template <detail::Quad Q> Q erf(Q x) { return ::erfq(x); }
template <detail::Quad Q> Q erfc(Q x) { return ::erfcq(x); }
template <detail::Quad Q> Q tgamma(Q x) { return ::tgammaq(x); }
template <detail::Quad Q> Q lgamma(Q x) { return ::lgammaq(x); }
template <detail::Quad Q> Q ceil(Q x) { return ::ceilq(x); }
template <detail::Quad Q> Q floor(Q x) { return ::floorq(x); }
template <detail::Quad Q> Q trunc(Q x) { return ::truncq(x); }
template <detail::Quad Q> Q round(Q x) { return ::roundq(x); }
template <detail::Quad Q> Q nearbyint(Q x) { return ::nearbyintq(x); }
template <detail::Quad Q> Q rint(Q x) { return ::rintq(x); }
template <detail::Quad Q> Q logb(Q x) { return ::logbq(x); }
template <detail::Quad Q> long lround(Q x) { return ::lroundq(x); }
template <detail::Quad Q> long long llround(Q x) { return ::llroundq(x); }
template <detail::Quad Q> long lrint(Q x) { return ::lrintq(x); }
template <detail::Quad Q> long long llrint(Q x) { return ::llrintq(x); }
template <detail::Quad Q> int ilogb(Q x) { return ::ilogbq(x); }
template <detail::Quad Q> Q frexp(Q x, int* exponent) { return ::frexpq(x, exponent); }
template <detail::Quad Q> Q ldexp(Q x, int exponent) { return ::ldexpq(x, exponent); }
template <detail::Quad Q> Q scalbn(Q x, int exponent) { return ::scalbnq(x, exponent); }
template <detail::Quad Q> Q scalbln(Q x, long exponent) { return ::scalblnq(x, exponent); }
template <detail::Quad Q> Q modf(Q x, Q* whole) { return ::modfq(x, whole); }
template <detail::Quad Q> Q nexttoward(Q x, long double to) { return ::nextafterq(x, to); }

template <detail::Quad Q> bool isfinite(Q x) { return ::finiteq(x) != 0; }
template <detail::Quad Q> bool isinf(Q x) { return ::isinfq(x) != 0; }
template <detail::Quad Q> bool isnan(Q x) { return ::isnanq(x) != 0; }
template <detail::Quad Q> bool signbit(Q x) { return ::signbitq(x) != 0; }
template <detail::Quad Q> bool isnormal(Q x) { return __builtin_isnormal(x); }
template <detail::Quad Q> int fpclassify(Q x) {
  return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x);
}

template <class X, class Y> detail::QuadResult<X, Y> fmod(X x, Y y) { return ::fmodq(x, y); }
template <class X, class Y> detail::QuadResult<X, Y> remainder(X x, Y y) { return ::remainderq(x, y); }
template <class X, class Y> detail::QuadResult<X, Y> fmax(X x, Y y) { return ::fmaxq(x, y); }
template <class X, class Y> detail::QuadResult<X, Y> fmin(X x, Y y) { return ::fminq(x, y); }
template <class X, class Y> detail::QuadResult<X, Y> fdim(X x, Y y) { return ::fdimq(x, y); }
template <class X, class Y> detail::QuadResult<X, Y> pow(X x, Y y) { return ::powq(x, y); }
template <class X, class Y> detail::QuadResult<X, Y> hypot(X x, Y y) { return ::hypotq(x, y); }
template <class X, class Y> detail::QuadResult<X, Y> atan2(X x, Y y) { return ::atan2q(x, y); }
template <class X, class Y> detail::QuadResult<X, Y> copysign(X x, Y y) { return ::copysignq(x, y); }
template <class X, class Y> detail::QuadResult<X, Y> nextafter(X x, Y y) { return ::nextafterq(x, y); }
template <class X, class Y> detail::QuadResult<X, Y> remquo(X x, Y y, int* bits) { return ::remquoq(x, y, bits); }
template <class X, class Y, class Z> detail::QuadResult<X, Y, Z> fma(X x, Y y, Z z) { return ::fmaq(x, y, z); }
template <class X, class Y, class Z>
detail::QuadResult<X, Y, Z> hypot(X x, Y y, Z z) { return ::hypotq(::hypotq(x, y), z); }

template <class X, class Y> requires detail::QuadOperands<X, Y>
bool isgreater(X x, Y y) { return __builtin_isgreater(__float128(x), __float128(y)); }
template <class X, class Y> requires detail::QuadOperands<X, Y>
bool isgreaterequal(X x, Y y) { return __builtin_isgreaterequal(__float128(x), __float128(y)); }
template <class X, class Y> requires detail::QuadOperands<X, Y>
bool isless(X x, Y y) { return __builtin_isless(__float128(x), __float128(y)); }
template <class X, class Y> requires detail::QuadOperands<X, Y>
bool islessequal(X x, Y y) { return __builtin_islessequal(__float128(x), __float128(y)); }
template <class X, class Y> requires detail::QuadOperands<X, Y>
bool islessgreater(X x, Y y) { return __builtin_islessgreater(__float128(x), __float128(y)); }
template <class X, class Y> requires detail::QuadOperands<X, Y>
bool isunordered(X x, Y y) { return __builtin_isunordered(__float128(x), __float128(y)); }
// clang-format on

}  // namespace heddle

#endif
