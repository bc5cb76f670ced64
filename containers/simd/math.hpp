// Mathematical functions of each lane.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/array.hpp>
#include <heddle/base/bit.hpp>
#include <heddle/base/math.hpp>
#include <heddle/containers/simd/vector.hpp>

namespace heddle {
namespace detail {

/// Each of `rest` is converted to the type of `x`.
template <class Function, class T, class Abi, class... Rest>
HEDDLE_FORCEINLINE_FUNCTION auto each_lane(Function function, const Experimental::basic_simd<T, Abi>& x,
                                           const Rest&... rest) {
  using Simd = Experimental::basic_simd<T, Abi>;
  if constexpr ((std::is_same_v<Rest, Simd> && ...)) {
    using Value = decltype(function(x[0], rest[0]...));
    using Result =
        std::conditional_t<std::is_same_v<Value, bool>, typename Simd::mask_type, Experimental::basic_simd<Value, Abi>>;
    return Result([&](std::size_t i) { return function(x[i], rest[i]...); });
  } else {
    return detail::each_lane(function, x, Simd(rest)...);
  }
}

// Compilers do not vectorise std::sqrt, because it may set errno.
#ifdef __CUDACC__
#elif __has_builtin(__builtin_elementwise_sqrt)
template <class T, int N>
requires(is_vector<N> &&
         (std::is_same_v<T, double> || std::is_same_v<T, float>)) Lanes<T, N> square_roots(const Lanes<T, N>& x) {
  return {__builtin_elementwise_sqrt(x.at)};
}
#elif defined(__aarch64__)
inline Lanes<double, 2> square_roots(Lanes<double, 2> x) {
  asm("fsqrt %0.2d, %0.2d" : "+w"(x.at));
  return x;
}
inline Lanes<float, 4> square_roots(Lanes<float, 4> x) {
  asm("fsqrt %0.4s, %0.4s" : "+w"(x.at));
  return x;
}
#elif defined(__SSE2__)
inline Lanes<double, 2> square_roots(const Lanes<double, 2>& x) { return {__builtin_ia32_sqrtpd(x.at)}; }
inline Lanes<float, 4> square_roots(const Lanes<float, 4>& x) { return {__builtin_ia32_sqrtps(x.at)}; }
#ifdef __AVX__
inline Lanes<double, 4> square_roots(const Lanes<double, 4>& x) { return {__builtin_ia32_sqrtpd256(x.at)}; }
inline Lanes<float, 8> square_roots(const Lanes<float, 8>& x) { return {__builtin_ia32_sqrtps256(x.at)}; }
#endif
#endif

template <class T, int N>
concept HasSquareRoots = requires(Lanes<T, N> x) {
  square_roots(x);
};

template <class V>
concept IsSimd = requires(V x) {
  typename V::mask_type;
  x.impl_lanes;
};

/// Halves go to the even neighbour. `rint` would follow the rounding mode.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION Promoted<T> round_to_even(T x) {
  using Real = Promoted<T>;
  const Real whole = heddle::trunc(x), half = Real(0.5), rest = heddle::fabs(static_cast<Real>(x) - whole);
  const bool away = rest > half || (rest == half && heddle::trunc(whole * half) != whole * half);
  return away ? whole + heddle::copysign(Real(1), whole) : whole;
}

}  // namespace detail

// Beside the type, so that an unqualified call finds them.
namespace Experimental {

/// The square root of each lane.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<detail::Promoted<T>, Abi> sqrt(const basic_simd<T, Abi>& x) {
  using Result = basic_simd<detail::Promoted<T>, Abi>;
  if constexpr (detail::HasSquareRoots<T, Abi::lanes>) {
    return heddle::bit_cast<Result>(square_roots(x.impl_lanes));
  } else if constexpr (std::is_floating_point_v<T> && detail::is_vector<Abi::lanes> && sizeof x > 16) {
    using Halves = Array<simd<T, Abi::lanes / 2>, 2>;
    const auto halves = heddle::bit_cast<Halves>(x);
    return heddle::bit_cast<Result>(Halves{sqrt(halves[0]), sqrt(halves[1])});
  } else {
    return Result([&](std::size_t i) { return heddle::sqrt(x[i]); });
  }
}

/// The absolute value of each lane.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> abs(const basic_simd<T, Abi>& x) {
  if constexpr (std::is_floating_point_v<T>)
    return detail::each_lane([](T lane) { return heddle::fabs(lane); }, x);
  else
    return Experimental::condition(x < 0, -x, x);
}
/// The lesser value in each lane.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> min(const basic_simd<T, Abi>& a, const basic_simd<T, Abi>& b) {
  return Experimental::condition(b < a, b, a);
}
/// The greater value in each lane.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> max(const basic_simd<T, Abi>& a, const basic_simd<T, Abi>& b) {
  return Experimental::condition(a < b, b, a);
}

/// Rounds each lane to the nearest integer. Halves go to the even one, as in Kokkos' simd and unlike in `std::round`.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION auto round(const basic_simd<T, Abi>& x) {
  return detail::each_lane([](T lane) { return detail::round_to_even(lane); }, x);
}

// Each lane gets exactly the result that the plain function gives. Integers are computed as double.
#define HEDDLE_DETAIL_EACH(name, ...) \
  return detail::each_lane([](auto... lanes) { return heddle::name(lanes...); }, __VA_ARGS__)
// clang-format off
/// `fabs` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto fabs(const V& x) { HEDDLE_DETAIL_EACH(fabs, x); }
/// `floor` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto floor(const V& x) { HEDDLE_DETAIL_EACH(floor, x); }
/// `ceil` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto ceil(const V& x) { HEDDLE_DETAIL_EACH(ceil, x); }
/// `trunc` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto trunc(const V& x) { HEDDLE_DETAIL_EACH(trunc, x); }
/// `exp` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto exp(const V& x) { HEDDLE_DETAIL_EACH(exp, x); }
/// `exp2` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto exp2(const V& x) { HEDDLE_DETAIL_EACH(exp2, x); }
/// `log` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto log(const V& x) { HEDDLE_DETAIL_EACH(log, x); }
/// `log2` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto log2(const V& x) { HEDDLE_DETAIL_EACH(log2, x); }
/// `log10` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto log10(const V& x) { HEDDLE_DETAIL_EACH(log10, x); }
/// `cbrt` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto cbrt(const V& x) { HEDDLE_DETAIL_EACH(cbrt, x); }
/// `sin` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto sin(const V& x) { HEDDLE_DETAIL_EACH(sin, x); }
/// `cos` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto cos(const V& x) { HEDDLE_DETAIL_EACH(cos, x); }
/// `tan` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto tan(const V& x) { HEDDLE_DETAIL_EACH(tan, x); }
/// `asin` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto asin(const V& x) { HEDDLE_DETAIL_EACH(asin, x); }
/// `acos` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto acos(const V& x) { HEDDLE_DETAIL_EACH(acos, x); }
/// `atan` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto atan(const V& x) { HEDDLE_DETAIL_EACH(atan, x); }
/// `sinh` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto sinh(const V& x) { HEDDLE_DETAIL_EACH(sinh, x); }
/// `cosh` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto cosh(const V& x) { HEDDLE_DETAIL_EACH(cosh, x); }
/// `tanh` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto tanh(const V& x) { HEDDLE_DETAIL_EACH(tanh, x); }
/// `asinh` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto asinh(const V& x) { HEDDLE_DETAIL_EACH(asinh, x); }
/// `acosh` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto acosh(const V& x) { HEDDLE_DETAIL_EACH(acosh, x); }
/// `atanh` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto atanh(const V& x) { HEDDLE_DETAIL_EACH(atanh, x); }
/// `erf` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto erf(const V& x) { HEDDLE_DETAIL_EACH(erf, x); }
/// `erfc` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto erfc(const V& x) { HEDDLE_DETAIL_EACH(erfc, x); }
/// `tgamma` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto tgamma(const V& x) { HEDDLE_DETAIL_EACH(tgamma, x); }
/// `lgamma` of each lane.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto lgamma(const V& x) { HEDDLE_DETAIL_EACH(lgamma, x); }
/// `isnan` of each lane, as a mask.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto isnan(const V& x) { HEDDLE_DETAIL_EACH(isnan, x); }
/// `isinf` of each lane, as a mask.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto isinf(const V& x) { HEDDLE_DETAIL_EACH(isinf, x); }
/// `isfinite` of each lane, as a mask.
template <detail::IsSimd V> HEDDLE_FORCEINLINE_FUNCTION auto isfinite(const V& x) { HEDDLE_DETAIL_EACH(isfinite, x); }

/// `fmax` in each lane. The arguments after the first may be plain numbers.
template <detail::IsSimd V>
HEDDLE_FORCEINLINE_FUNCTION auto fmax(const V& x, const auto& y) { HEDDLE_DETAIL_EACH(fmax, x, y); }
/// `fmin` in each lane. The arguments after the first may be plain numbers.
template <detail::IsSimd V>
HEDDLE_FORCEINLINE_FUNCTION auto fmin(const V& x, const auto& y) { HEDDLE_DETAIL_EACH(fmin, x, y); }
/// `fmod` in each lane. The arguments after the first may be plain numbers.
template <detail::IsSimd V>
HEDDLE_FORCEINLINE_FUNCTION auto fmod(const V& x, const auto& y) { HEDDLE_DETAIL_EACH(fmod, x, y); }
/// `copysign` in each lane. The arguments after the first may be plain numbers.
template <detail::IsSimd V>
HEDDLE_FORCEINLINE_FUNCTION auto copysign(const V& x, const auto& y) { HEDDLE_DETAIL_EACH(copysign, x, y); }
/// `pow` in each lane. The arguments after the first may be plain numbers.
template <detail::IsSimd V>
HEDDLE_FORCEINLINE_FUNCTION auto pow(const V& x, const auto& y) { HEDDLE_DETAIL_EACH(pow, x, y); }
/// `hypot` in each lane. The arguments after the first may be plain numbers.
template <detail::IsSimd V>
HEDDLE_FORCEINLINE_FUNCTION auto hypot(const V& x, const auto& y) { HEDDLE_DETAIL_EACH(hypot, x, y); }
/// `atan2` in each lane. The arguments after the first may be plain numbers.
template <detail::IsSimd V>
HEDDLE_FORCEINLINE_FUNCTION auto atan2(const V& x, const auto& y) { HEDDLE_DETAIL_EACH(atan2, x, y); }
// clang-format on
template <detail::IsSimd V>
HEDDLE_FORCEINLINE_FUNCTION auto hypot(const V& x, const auto& y, const auto& z) {
  HEDDLE_DETAIL_EACH(hypot, x, y, z);
}
/// `fma` in each lane. The arguments after the first may be plain numbers.
template <detail::IsSimd V>
HEDDLE_FORCEINLINE_FUNCTION auto fma(const V& x, const auto& y, const auto& z) {
  HEDDLE_DETAIL_EACH(fma, x, y, z);
}
#undef HEDDLE_DETAIL_EACH

}  // namespace Experimental

using Experimental::sqrt, Experimental::abs, Experimental::min, Experimental::max, Experimental::round,
    Experimental::fabs, Experimental::fma, Experimental::fmax, Experimental::fmin, Experimental::fmod,
    Experimental::copysign, Experimental::floor, Experimental::ceil, Experimental::trunc, Experimental::exp,
    Experimental::exp2, Experimental::log, Experimental::log2, Experimental::log10, Experimental::pow,
    Experimental::cbrt, Experimental::hypot, Experimental::sin, Experimental::cos, Experimental::tan,
    Experimental::asin, Experimental::acos, Experimental::atan, Experimental::atan2, Experimental::sinh,
    Experimental::cosh, Experimental::tanh, Experimental::asinh, Experimental::acosh, Experimental::atanh,
    Experimental::erf, Experimental::erfc, Experimental::tgamma, Experimental::lgamma, Experimental::isnan,
    Experimental::isinf, Experimental::isfinite;

// Without these, the simd overloads would hide the plain functions from code in that namespace.
namespace Experimental {
using heddle::sqrt, heddle::abs, heddle::min, heddle::max, heddle::round, heddle::fabs, heddle::fma, heddle::fmax,
    heddle::fmin, heddle::fmod, heddle::copysign, heddle::floor, heddle::ceil, heddle::trunc, heddle::exp, heddle::exp2,
    heddle::log, heddle::log2, heddle::log10, heddle::pow, heddle::cbrt, heddle::hypot, heddle::sin, heddle::cos,
    heddle::tan, heddle::asin, heddle::acos, heddle::atan, heddle::atan2, heddle::sinh, heddle::cosh, heddle::tanh,
    heddle::asinh, heddle::acosh, heddle::atanh, heddle::erf, heddle::erfc, heddle::tgamma, heddle::lgamma,
    heddle::isnan, heddle::isinf, heddle::isfinite;
}  // namespace Experimental

}  // namespace heddle
