// CUDA's atomics, and its intrinsics for bits and floating-point numbers, on Check.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <type_traits>

#include <heddle/backends/check/cuda/types.hpp>
#include <heddle/base/atomic.hpp>
#include <heddle/base/error.hpp>

// NOLINTBEGIN: the names are CUDA's.

// Defines an atomic with its _block and _system forms. On Check, all three have the scope of the device.
#define HEDDLE_DETAIL_CUDA_ATOMIC(name, ...)          \
  HEDDLE_DETAIL_CUDA_SCOPE(name, __VA_ARGS__)         \
  HEDDLE_DETAIL_CUDA_SCOPE(name##_block, __VA_ARGS__) \
  HEDDLE_DETAIL_CUDA_SCOPE(name##_system, __VA_ARGS__)
#define HEDDLE_DETAIL_CUDA_SCOPE(name, ...)                                                              \
  template <class T>                                                                                     \
  requires std::is_arithmetic_v<T> __forceinline__ T name(T* address, std::type_identity_t<T> operand) { \
    return __VA_ARGS__;                                                                                  \
  }
HEDDLE_DETAIL_CUDA_ATOMIC(atomicAdd, heddle::atomic_fetch_add(address, operand))
HEDDLE_DETAIL_CUDA_ATOMIC(atomicSub, heddle::atomic_fetch_sub(address, operand))
HEDDLE_DETAIL_CUDA_ATOMIC(atomicExch, heddle::atomic_exchange(address, operand))
HEDDLE_DETAIL_CUDA_ATOMIC(atomicMin, heddle::atomic_fetch_min(address, operand))
HEDDLE_DETAIL_CUDA_ATOMIC(atomicMax, heddle::atomic_fetch_max(address, operand))
HEDDLE_DETAIL_CUDA_ATOMIC(atomicAnd, heddle::atomic_fetch_and(address, operand))
HEDDLE_DETAIL_CUDA_ATOMIC(atomicOr, heddle::atomic_fetch_or(address, operand))
HEDDLE_DETAIL_CUDA_ATOMIC(atomicXor, heddle::atomic_fetch_xor(address, operand))
HEDDLE_DETAIL_CUDA_ATOMIC(atomicInc, heddle::detail::atomic_update(address, [=](T& old) {
                            return old = old >= operand ? 0 : old + 1, true;
                          }))
HEDDLE_DETAIL_CUDA_ATOMIC(atomicDec, heddle::detail::atomic_update(address, [=](T& old) {
                            return old = old == 0 || old > operand ? operand : old - 1, true;
                          }))
#undef HEDDLE_DETAIL_CUDA_SCOPE

#define HEDDLE_DETAIL_CUDA_SCOPE(name, ...)                                                           \
  template <class T>                                                                                  \
  requires std::is_integral_v<T> __forceinline__ T name(T* address, std::type_identity_t<T> expected, \
                                                        std::type_identity_t<T> desired) {            \
    return __VA_ARGS__;                                                                               \
  }
HEDDLE_DETAIL_CUDA_ATOMIC(atomicCAS, heddle::atomic_compare_exchange(address, expected, desired))
#undef HEDDLE_DETAIL_CUDA_SCOPE
#undef HEDDLE_DETAIL_CUDA_ATOMIC

template <class T>
__forceinline__ T __ldg(const T* address) {
  return *address;
}

[[noreturn]] __forceinline__ void __trap() { heddle::abort("a kernel called __trap"); }

constexpr int __popc(unsigned word) { return std::popcount(word); }
constexpr int __popcll(unsigned long long word) { return std::popcount(word); }
constexpr int __clz(int word) { return std::countl_zero(static_cast<unsigned>(word)); }
constexpr int __clzll(long long word) { return std::countl_zero(static_cast<unsigned long long>(word)); }
constexpr int __ffs(int word) { return __builtin_ffs(word); }
constexpr int __ffsll(long long word) { return __builtin_ffsll(word); }
constexpr unsigned long long __brevll(unsigned long long word) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) reversed = reversed << 1 | (word >> bit & 1);
  return reversed;
}
constexpr unsigned __brev(unsigned word) { return static_cast<unsigned>(__brevll(word) >> 32); }
constexpr unsigned __umulhi(unsigned a, unsigned b) { return static_cast<unsigned>(1ULL * a * b >> 32); }
constexpr unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned long long>(static_cast<__uint128_t>(a) * b >> 64);
}

constexpr int __float_as_int(float number) { return std::bit_cast<int>(number); }
constexpr unsigned __float_as_uint(float number) { return std::bit_cast<unsigned>(number); }
constexpr float __int_as_float(int bits) { return std::bit_cast<float>(bits); }
constexpr float __uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }
constexpr long long __double_as_longlong(double number) { return std::bit_cast<long long>(number); }
constexpr double __longlong_as_double(long long bits) { return std::bit_cast<double>(bits); }
constexpr int __double2hiint(double number) { return static_cast<int>(__double_as_longlong(number) >> 32); }
constexpr int __double2loint(double number) { return static_cast<int>(__double_as_longlong(number)); }
constexpr double __hiloint2double(int high, int low) {
  return std::bit_cast<double>(static_cast<unsigned long long>(high) << 32 | static_cast<unsigned>(low));
}

// These are as exact as the C library's, which declares most of the names and defines none.
extern "C" {
__forceinline__ float __expf(float x) noexcept { return __builtin_expf(x); }
__forceinline__ float __exp10f(float x) noexcept { return __builtin_powf(10, x); }
__forceinline__ float __logf(float x) noexcept { return __builtin_logf(x); }
__forceinline__ float __log2f(float x) noexcept { return __builtin_log2f(x); }
__forceinline__ float __log10f(float x) noexcept { return __builtin_log10f(x); }
__forceinline__ float __powf(float x, float y) noexcept { return __builtin_powf(x, y); }
__forceinline__ float __sinf(float x) noexcept { return __builtin_sinf(x); }
__forceinline__ float __cosf(float x) noexcept { return __builtin_cosf(x); }
__forceinline__ float __tanf(float x) noexcept { return __builtin_tanf(x); }
__forceinline__ void __sincosf(float x, float* sine, float* cosine) noexcept { *sine = __sinf(x), *cosine = __cosf(x); }
__forceinline__ float __fdividef(float x, float y) noexcept { return x / y; }
}

// Templates, so that a program's own function, or a newer C library's, is preferred.
template <class = void>
double rsqrt(double x) {
  return 1 / __builtin_sqrt(x);
}
template <std::same_as<float> Float>
Float rsqrt(Float x) {
  return 1 / __builtin_sqrtf(x);
}
template <class = void>
float rsqrtf(float x) {
  return 1 / __builtin_sqrtf(x);
}

// Not templates, so that they are preferred to std::min where a program uses that namespace.
#define HEDDLE_DETAIL_CUDA_EXTREMES(Result, A, B, least, greatest)                                                    \
  inline Result(min)(A a, B b) { return static_cast<Result>(least(static_cast<Result>(a), static_cast<Result>(b))); } \
  inline Result(max)(A a, B b) { return static_cast<Result>(greatest(static_cast<Result>(a), static_cast<Result>(b))); }
#define HEDDLE_DETAIL_CUDA_PAIRS(Narrow, Wide, least, greatest)        \
  HEDDLE_DETAIL_CUDA_EXTREMES(Narrow, Narrow, Narrow, least, greatest) \
  HEDDLE_DETAIL_CUDA_EXTREMES(Wide, Wide, Wide, least, greatest)       \
  HEDDLE_DETAIL_CUDA_EXTREMES(Wide, Narrow, Wide, least, greatest)     \
  HEDDLE_DETAIL_CUDA_EXTREMES(Wide, Wide, Narrow, least, greatest)
#define HEDDLE_DETAIL_LESSER(a, b) (b < a ? b : a)
#define HEDDLE_DETAIL_GREATER(a, b) (a < b ? b : a)
HEDDLE_DETAIL_CUDA_PAIRS(int, unsigned, HEDDLE_DETAIL_LESSER, HEDDLE_DETAIL_GREATER)
HEDDLE_DETAIL_CUDA_PAIRS(long, unsigned long, HEDDLE_DETAIL_LESSER, HEDDLE_DETAIL_GREATER)
HEDDLE_DETAIL_CUDA_PAIRS(long long, unsigned long long, HEDDLE_DETAIL_LESSER, HEDDLE_DETAIL_GREATER)
HEDDLE_DETAIL_CUDA_PAIRS(float, double, __builtin_fmin, __builtin_fmax)
#undef HEDDLE_DETAIL_LESSER
#undef HEDDLE_DETAIL_GREATER
#undef HEDDLE_DETAIL_CUDA_PAIRS
#undef HEDDLE_DETAIL_CUDA_EXTREMES

// NOLINTEND
