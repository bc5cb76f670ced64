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

template <class Function, class T, class Abi, class... Rest>
HEDDLE_FORCEINLINE_FUNCTION auto each_lane(Function function, const Experimental::basic_simd<T, Abi>& x,
                                           const Rest&... rest) {
  using Value = decltype(function(x[0], rest[0]...));
  using Result = std::conditional_t<std::is_same_v<Value, bool>, Experimental::basic_simd_mask<T, Abi>,
                                    Experimental::basic_simd<Value, Abi>>;
  return Result([&](std::size_t i) { return function(x[i], rest[i]...); });
}

#if defined(__SSE2__) && !defined(__CUDACC__)
// Compilers do not vectorise std::sqrt, because it may set errno.
inline Lanes<double, 2> roots(const Lanes<double, 2>& x) { return {__builtin_ia32_sqrtpd(x.at)}; }
inline Lanes<float, 4> roots(const Lanes<float, 4>& x) { return {__builtin_ia32_sqrtps(x.at)}; }
#ifdef __AVX__
inline Lanes<double, 4> roots(const Lanes<double, 4>& x) { return {__builtin_ia32_sqrtpd256(x.at)}; }
inline Lanes<float, 8> roots(const Lanes<float, 8>& x) { return {__builtin_ia32_sqrtps256(x.at)}; }
#endif
#endif

template <class T, int N>
concept HasRoots = requires(Lanes<T, N> x) {
  roots(x);
};

}  // namespace detail

template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION Experimental::basic_simd<detail::Promoted<T>, Abi> sqrt(
    const Experimental::basic_simd<T, Abi>& x) {
  using Result = Experimental::basic_simd<detail::Promoted<T>, Abi>;
  if constexpr (detail::HasRoots<T, Abi::lanes>) {
    return heddle::bit_cast<Result>(roots(x.impl_lanes));
  } else if constexpr (std::is_floating_point_v<T> && detail::is_vector<Abi::lanes> && sizeof x > 16) {
    using Halves = Array<Experimental::simd<T, Abi::lanes / 2>, 2>;
    const auto halves = heddle::bit_cast<Halves>(x);
    return heddle::bit_cast<Result>(Halves{sqrt(halves[0]), sqrt(halves[1])});
  } else {
    return Result([&](std::size_t i) { return heddle::sqrt(x[i]); });
  }
}

template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION Experimental::basic_simd<T, Abi> abs(const Experimental::basic_simd<T, Abi>& x) {
  if constexpr (std::is_floating_point_v<T>)
    return detail::each_lane([](T lane) { return heddle::fabs(lane); }, x);
  else
    return Experimental::condition(x < 0, -x, x);
}
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION Experimental::basic_simd<T, Abi> min(const Experimental::basic_simd<T, Abi>& a,
                                                                 const Experimental::basic_simd<T, Abi>& b) {
  return Experimental::condition(b < a, b, a);
}
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION Experimental::basic_simd<T, Abi> max(const Experimental::basic_simd<T, Abi>& a,
                                                                 const Experimental::basic_simd<T, Abi>& b) {
  return Experimental::condition(a < b, b, a);
}

/// Halves go to the even neighbour, as in Kokkos' simd and unlike in the plain function. `rint` would
/// follow the rounding mode.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION auto round(const Experimental::basic_simd<T, Abi>& x) {
  const auto to_even = [](T lane) {
    using Real = decltype(heddle::trunc(lane));
    const Real whole = heddle::trunc(lane), half = Real(0.5), rest = heddle::fabs(static_cast<Real>(lane) - whole);
    const bool away = rest > half || (rest == half && heddle::trunc(whole * half) != whole * half);
    return away ? whole + heddle::copysign(Real(1), whole) : whole;
  };
  return detail::each_lane(to_even, x);
}

// Each lane gets the very bits that the plain function gives. Integers are computed as double.
#define HEDDLE_DETAIL_LANES(name)                                                                         \
  template <class T, class Abi, class... Rest>                                                            \
  HEDDLE_FORCEINLINE_FUNCTION auto name(const Experimental::basic_simd<T, Abi>& x, const Rest&... rest) { \
    return detail::each_lane([](auto... lanes) { return heddle::name(lanes...); }, x,                     \
                             Experimental::basic_simd<T, Abi>(rest)...);                                  \
  }

// clang-format off
HEDDLE_DETAIL_LANES(fabs) HEDDLE_DETAIL_LANES(fma) HEDDLE_DETAIL_LANES(fmax) HEDDLE_DETAIL_LANES(fmin)
HEDDLE_DETAIL_LANES(fmod) HEDDLE_DETAIL_LANES(copysign) HEDDLE_DETAIL_LANES(floor) HEDDLE_DETAIL_LANES(ceil)
HEDDLE_DETAIL_LANES(trunc) HEDDLE_DETAIL_LANES(exp) HEDDLE_DETAIL_LANES(exp2)
HEDDLE_DETAIL_LANES(log) HEDDLE_DETAIL_LANES(log2) HEDDLE_DETAIL_LANES(log10) HEDDLE_DETAIL_LANES(pow)
HEDDLE_DETAIL_LANES(cbrt) HEDDLE_DETAIL_LANES(hypot) HEDDLE_DETAIL_LANES(sin) HEDDLE_DETAIL_LANES(cos)
HEDDLE_DETAIL_LANES(tan) HEDDLE_DETAIL_LANES(asin) HEDDLE_DETAIL_LANES(acos) HEDDLE_DETAIL_LANES(atan)
HEDDLE_DETAIL_LANES(atan2) HEDDLE_DETAIL_LANES(sinh) HEDDLE_DETAIL_LANES(cosh) HEDDLE_DETAIL_LANES(tanh)
HEDDLE_DETAIL_LANES(asinh) HEDDLE_DETAIL_LANES(acosh) HEDDLE_DETAIL_LANES(atanh) HEDDLE_DETAIL_LANES(erf)
HEDDLE_DETAIL_LANES(erfc) HEDDLE_DETAIL_LANES(tgamma) HEDDLE_DETAIL_LANES(lgamma) HEDDLE_DETAIL_LANES(isnan)
HEDDLE_DETAIL_LANES(isinf) HEDDLE_DETAIL_LANES(isfinite)
// clang-format on
#undef HEDDLE_DETAIL_LANES

}  // namespace heddle
