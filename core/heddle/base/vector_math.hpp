// fmin, fmax and sqrt, with the C library's results, in forms that let a loop vectorise.
//
// The public functions are templates, so that an unqualified call which also sees the one in `<cmath>` takes that and
// is not ambiguous. Where that is a template too, the empty pack `None` makes Heddle's the less specialised.
#pragma once

#include <cmath>
#include <type_traits>

#include <heddle/base/limits.hpp>
#include <heddle/base/macros.hpp>

namespace heddle::detail {

/// The type in which a mathematical function computes: integers count as double.
template <class... T>
using Promoted = std::common_type_t<std::conditional_t<std::is_integral_v<T>, double, T>...>;

template <class T>
concept NotQuad = Arithmetic<T> && !Quad<T>;

/// All bits but the highest. It is defined in the library to hide its value from the optimiser.
extern const unsigned long long magnitude_mask;

}  // namespace heddle::detail

#ifdef __CUDACC__

namespace heddle {
using std::fmax, std::fmin, std::sqrt, ::sqrtf;
}

#else

namespace heddle::detail {

template <bool Greatest, class T>
HEDDLE_DETAIL_INLINE constexpr T extreme(T x, T y) noexcept {
  return Greatest ? std::fmax(x, y) : std::fmin(x, y);
}

template <class T>
HEDDLE_DETAIL_INLINE constexpr T square_root(T x) noexcept {
  return std::sqrt(x);
}

template <class T>
concept FloatOrDouble = std::is_same_v<T, float> || std::is_same_v<T, double>;

}  // namespace heddle::detail

// On x86, whose instructions treat NaN otherwise, g++ calls the C library for fmin and fmax.
#if !defined(__clang__) && defined(__x86_64__) && defined(__OPTIMIZE__) && !__FINITE_MATH_ONLY__ && \
    !defined(__SUPPORT_SNAN__)

namespace heddle::detail {
/// Of equal values this gives the second, as the C library does. Both selections are unconditional: an early return
/// for NaN would have g++ join the branches of successive calls into a shape that it cannot vectorise.
template <bool Greatest, FloatOrDouble T>
HEDDLE_DETAIL_INLINE constexpr T extreme(T x, T y) noexcept {
  const T chosen = (Greatest ? __builtin_isgreater(x, y) : __builtin_isless(x, y)) ? x : y;
  return __builtin_isnan(y) ? x : chosen;
}
}  // namespace heddle::detail

// These bodies serve only for inlining: the functions' addresses are still the C library's. Inlining is not forced,
// which would be an error in a function that is compiled for another processor.
#ifndef __NO_MATH_INLINES
#pragma GCC system_header  // A program may then declare them again, with no noexcept.
extern "C" {
[[gnu::gnu_inline]] inline double fmax(double x, double y) noexcept { return heddle::detail::extreme<true>(x, y); }
[[gnu::gnu_inline]] inline double fmin(double x, double y) noexcept { return heddle::detail::extreme<false>(x, y); }
[[gnu::gnu_inline]] inline float fmaxf(float x, float y) noexcept { return heddle::detail::extreme<true>(x, y); }
[[gnu::gnu_inline]] inline float fminf(float x, float y) noexcept { return heddle::detail::extreme<false>(x, y); }
}
#endif

#endif

// sqrt is an instruction once the compiler knows that it sets no errno. But the compiler may then run it where the
// program does not, and `x > 0 ? sqrt(x) : 0` must not trap.
#if defined(__OPTIMIZE__) && !defined(__NO_MATH_ERRNO__) && !__FINITE_MATH_ONLY__ && defined(__ELF__)

namespace heddle::detail {
#ifdef __clang__
float root_instruction(float) noexcept asm("llvm.sqrt.f32");
double root_instruction(double) noexcept asm("llvm.sqrt.f64");

/// Clang may execute any operation speculatively, so the instruction is never given a negative number. The subtraction
/// makes the NaN for one, and raises "invalid" if Clang is told to keep floating-point exceptions.
template <FloatOrDouble T>
HEDDLE_DETAIL_INLINE constexpr T square_root(T x) noexcept {
  const T poison = __builtin_isless(x, T(0)) ? T(HUGE_VAL) : T(0);
#if __clang_major__ > 14  // It would drop any guard that it can understand from a branch in which x is positive.
  using Bits = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  const Bits magnitude = __builtin_bit_cast(Bits, x) & static_cast<Bits>(magnitude_mask >> (64 - 8 * sizeof(T)));
  const T root = std::copysign(detail::root_instruction(__builtin_bit_cast(T, magnitude)), x);
  return poison > 0 ? std::copysign(poison - poison, T(-1)) : root;
#else
  return detail::root_instruction(poison > 0 ? std::copysign(poison - poison, T(-1)) : x);
#endif
}
#else
// `const` on a function pointer affects only the calls through it, so other calls of sqrt still set errno.
HEDDLE_DETAIL_INLINE inline float root_instruction(float x) noexcept {
  float (*root)(float) noexcept __attribute__((const)) = static_cast<float (*)(float) noexcept>(::sqrtf);
  return root(x);
}
HEDDLE_DETAIL_INLINE inline double root_instruction(double x) noexcept {
  double (*root)(double) noexcept __attribute__((const)) = static_cast<double (*)(double) noexcept>(::sqrt);
  return root(x);
}

/// The addition changes no value. It keeps the root from being executed speculatively, because g++ runs an addition
/// only where the program does, or under a mask.
template <FloatOrDouble T>
HEDDLE_DETAIL_INLINE constexpr T square_root(T x) noexcept {
  if (std::is_constant_evaluated()) return std::sqrt(x);
  return detail::root_instruction(x + std::copysign(T(0), x));
}
#endif
}  // namespace heddle::detail

#endif

namespace heddle {

// clang-format off
/// The greater of two numbers, as `std::fmax` gives it: if one is NaN, the other.
template <class = void> constexpr float fmax(float x, float y) noexcept { return detail::extreme<true>(x, y); }
/// The lesser of two numbers, as `std::fmin` gives it: if one is NaN, the other.
template <class = void> constexpr float fmin(float x, float y) noexcept { return detail::extreme<false>(x, y); }
/// The square root, as `std::sqrt` gives it, except that it need not set `errno`.
template <class = void> constexpr float sqrt(float x) noexcept { return detail::square_root(x); }
template <class = void> constexpr double fmax(double x, double y) noexcept { return detail::extreme<true>(x, y); }
template <class = void> constexpr double fmin(double x, double y) noexcept { return detail::extreme<false>(x, y); }
template <class = void> constexpr double sqrt(double x) noexcept { return detail::square_root(x); }
template <class = void> constexpr long double fmax(long double x, long double y) noexcept { return std::fmax(x, y); }
template <class = void> constexpr long double fmin(long double x, long double y) noexcept { return std::fmin(x, y); }
template <class = void> constexpr long double sqrt(long double x) noexcept { return std::sqrt(x); }
// clang-format on

// A program may pass sqrtf as a function argument. Clang cannot deduce that from a template, so there the enable_if
// attribute ranks the two functions instead.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
inline float sqrtf(float x) noexcept __attribute__((enable_if(true, ""))) { return detail::square_root(x); }
#pragma clang diagnostic pop
#else
/// `sqrt` for `float`.
template <class = void>
constexpr float sqrtf(float x) noexcept {
  return detail::square_root(x);
}
#endif

template <detail::NotQuad X, detail::NotQuad Y, class... None>
requires(sizeof...(None) == 0) constexpr detail::Promoted<X, Y> fmax(X x, Y y, None...) noexcept {
  return detail::extreme<true>(detail::Promoted<X, Y>(x), detail::Promoted<X, Y>(y));
}
template <detail::NotQuad X, detail::NotQuad Y, class... None>
requires(sizeof...(None) == 0) constexpr detail::Promoted<X, Y> fmin(X x, Y y, None...) noexcept {
  return detail::extreme<false>(detail::Promoted<X, Y>(x), detail::Promoted<X, Y>(y));
}
template <detail::NotQuad X, class... None>
requires(sizeof...(None) == 0) constexpr detail::Promoted<X> sqrt(X x, None...) noexcept {
  return detail::square_root(detail::Promoted<X>(x));
}

}  // namespace heddle

#endif
