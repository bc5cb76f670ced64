// Bit manipulation, as in `<bit>`, for integers of up to 64 bits.
#pragma once

#include <concepts>
#include <type_traits>

#include <heddle/base/macros.hpp>

namespace heddle {
namespace detail {

template <class T>
concept BitWord = std::unsigned_integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8;

template <class T>
inline constexpr int bits_in = 8 * sizeof(T);

}  // namespace detail

/// The `To` that has the same bits as `from`.
template <class To, class From>
requires(sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> && std::is_trivially_copyable_v<From>)
    HEDDLE_FORCEINLINE_FUNCTION constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

/// `x` with its bytes in reverse order.
template <std::integral T>
requires(sizeof(T) <= 8) HEDDLE_FUNCTION constexpr T byteswap(T x) noexcept {
#ifdef HEDDLE_DETAIL_DEVICE_PASS  // nvcc lacks some of the built-ins.
  unsigned long long swapped = 0;
  for (int shift = 0; shift < detail::bits_in<T>; shift += 8)
    swapped = swapped << 8 | (static_cast<unsigned long long>(x) >> shift & 0xFF);
  return static_cast<T>(swapped);
#else
  return static_cast<T>(__builtin_bswap64(static_cast<unsigned long long>(x)) >> (64 - detail::bits_in<T>));
#endif
}

/// The number of bits that are 1.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int popcount(T x) noexcept {
  return __builtin_popcountll(x);
}
/// The number of bits needed to hold `x`; 0 for 0.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int bit_width(T x) noexcept {
  return x == 0 ? 0 : 64 - __builtin_clzll(x);
}
/// The number of consecutive 0 bits, starting from the most significant.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countl_zero(T x) noexcept {
  return detail::bits_in<T> - heddle::bit_width(x);
}
/// The number of consecutive 0 bits, starting from the least significant.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countr_zero(T x) noexcept {
#ifdef HEDDLE_DETAIL_DEVICE_PASS
  return heddle::popcount(static_cast<T>(~x & (x - 1)));
#else
  return x == 0 ? detail::bits_in<T> : __builtin_ctzll(x);
#endif
}
/// The number of consecutive 1 bits, starting from the most significant.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countl_one(T x) noexcept {
  return heddle::countl_zero(static_cast<T>(~x));
}
/// The number of consecutive 1 bits, starting from the least significant.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countr_one(T x) noexcept {
  return heddle::countr_zero(static_cast<T>(~x));
}

/// Whether `x` is a power of two.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr bool has_single_bit(T x) noexcept {
  return x != 0 && (x & (x - 1)) == 0;
}
/// The largest power of two that is not above `x`; 0 for 0.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T bit_floor(T x) noexcept {
  return static_cast<T>(x == 0 ? 0 : 1ULL << (heddle::bit_width(x) - 1));
}
/// The smallest power of two that is not below `x`. The result must fit in `T`.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T bit_ceil(T x) noexcept {
  return static_cast<T>(x <= 1 ? 1 : 1ULL << heddle::bit_width(static_cast<T>(x - 1)));
}

/// Rotates `x` left by `count` bits, modulo its width. A negative count rotates right.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T rotl(T x, int count) noexcept {
  constexpr unsigned mask = detail::bits_in<T> - 1;
  const auto n = static_cast<unsigned>(count);
  return static_cast<T>(x << (n & mask) | x >> (-n & mask));
}
/// Rotates `x` right by `count` bits, modulo its width. A negative count rotates left.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T rotr(T x, int count) noexcept {
  return heddle::rotl(x, -(count % detail::bits_in<T>));
}

namespace Experimental {

/// The same as `bit_cast`.
template <class To, class From>
HEDDLE_FUNCTION constexpr auto bit_cast_builtin(const From& from) noexcept -> decltype(heddle::bit_cast<To>(from)) {
  return heddle::bit_cast<To>(from);
}
// clang-format off
/// The same as `byteswap`.
template <std::integral T>
requires(sizeof(T) <= 8) HEDDLE_FUNCTION constexpr T byteswap_builtin(T x) noexcept { return heddle::byteswap(x); }
/// The same as `popcount`.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int popcount_builtin(T x) noexcept { return heddle::popcount(x); }
/// The same as `bit_width`.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int bit_width_builtin(T x) noexcept { return heddle::bit_width(x); }
/// The same as `countl_zero`.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countl_zero_builtin(T x) noexcept { return heddle::countl_zero(x); }
/// The same as `countr_zero`.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countr_zero_builtin(T x) noexcept { return heddle::countr_zero(x); }
/// The same as `countl_one`.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countl_one_builtin(T x) noexcept { return heddle::countl_one(x); }
/// The same as `countr_one`.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countr_one_builtin(T x) noexcept { return heddle::countr_one(x); }
/// The same as `has_single_bit`.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr bool has_single_bit_builtin(T x) noexcept { return heddle::has_single_bit(x); }
/// The same as `bit_floor`.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T bit_floor_builtin(T x) noexcept { return heddle::bit_floor(x); }
/// The same as `bit_ceil`.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T bit_ceil_builtin(T x) noexcept { return heddle::bit_ceil(x); }
/// The same as `rotl`.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T rotl_builtin(T x, int count) noexcept { return heddle::rotl(x, count); }
/// The same as `rotr`.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T rotr_builtin(T x, int count) noexcept { return heddle::rotr(x, count); }
// clang-format on

}  // namespace Experimental
}  // namespace heddle
