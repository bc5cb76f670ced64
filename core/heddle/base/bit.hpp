// Bit manipulation, as in <bit>, for integers of up to 64 bits.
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

template <class To, class From>
requires(sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> && std::is_trivially_copyable_v<From>)
    HEDDLE_FORCEINLINE_FUNCTION constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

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

template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int popcount(T x) noexcept {
  return __builtin_popcountll(x);
}
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int bit_width(T x) noexcept {
  return x == 0 ? 0 : 64 - __builtin_clzll(x);
}
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countl_zero(T x) noexcept {
  return detail::bits_in<T> - heddle::bit_width(x);
}
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countr_zero(T x) noexcept {
#ifdef HEDDLE_DETAIL_DEVICE_PASS
  return heddle::popcount(static_cast<T>(~x & (x - 1)));
#else
  return x == 0 ? detail::bits_in<T> : __builtin_ctzll(x);
#endif
}
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countl_one(T x) noexcept {
  return heddle::countl_zero(static_cast<T>(~x));
}
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countr_one(T x) noexcept {
  return heddle::countr_zero(static_cast<T>(~x));
}

template <detail::BitWord T>
HEDDLE_FUNCTION constexpr bool has_single_bit(T x) noexcept {
  return x != 0 && (x & (x - 1)) == 0;
}
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T bit_floor(T x) noexcept {
  return static_cast<T>(x == 0 ? 0 : 1ULL << (heddle::bit_width(x) - 1));
}
/// The result must fit in T.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T bit_ceil(T x) noexcept {
  return static_cast<T>(x <= 1 ? 1 : 1ULL << heddle::bit_width(static_cast<T>(x - 1)));
}

// A count is taken modulo the width, so a negative one rotates the other way.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T rotl(T x, int count) noexcept {
  constexpr unsigned mask = detail::bits_in<T> - 1;
  const auto n = static_cast<unsigned>(count);
  return static_cast<T>(x << (n & mask) | x >> (-n & mask));
}
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T rotr(T x, int count) noexcept {
  return heddle::rotl(x, -(count % detail::bits_in<T>));
}

namespace Experimental {

// The functions above already are the intrinsics, so these only forward.
template <class To, class From>
HEDDLE_FUNCTION constexpr auto bit_cast_builtin(const From& from) noexcept -> decltype(heddle::bit_cast<To>(from)) {
  return heddle::bit_cast<To>(from);
}
// clang-format off
template <std::integral T>
requires(sizeof(T) <= 8) HEDDLE_FUNCTION constexpr T byteswap_builtin(T x) noexcept { return heddle::byteswap(x); }
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int popcount_builtin(T x) noexcept { return heddle::popcount(x); }
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int bit_width_builtin(T x) noexcept { return heddle::bit_width(x); }
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countl_zero_builtin(T x) noexcept { return heddle::countl_zero(x); }
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countr_zero_builtin(T x) noexcept { return heddle::countr_zero(x); }
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countl_one_builtin(T x) noexcept { return heddle::countl_one(x); }
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr int countr_one_builtin(T x) noexcept { return heddle::countr_one(x); }
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr bool has_single_bit_builtin(T x) noexcept { return heddle::has_single_bit(x); }
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T bit_floor_builtin(T x) noexcept { return heddle::bit_floor(x); }
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T bit_ceil_builtin(T x) noexcept { return heddle::bit_ceil(x); }
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T rotl_builtin(T x, int count) noexcept { return heddle::rotl(x, count); }
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T rotr_builtin(T x, int count) noexcept { return heddle::rotr(x, count); }
// clang-format on

}  // namespace Experimental
}  // namespace heddle
