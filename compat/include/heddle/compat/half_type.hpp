// Floating-point numbers of 16 bits: the type, its conversions and its arithmetic.
#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <type_traits>

#include <heddle/base/bit.hpp>
#include <heddle/base/limits.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/math.hpp>

namespace heddle::detail {

/// Two halves, or a half and an integer.
template <class H, class A, class B>
concept GivesHalf = (std::is_same_v<A, H> ? std::is_same_v<B, H> || std::is_integral_v<B>
                                          : std::is_same_v<B, H> && std::is_integral_v<A>);

namespace exposed {
/// A sign, ExponentBits and a fraction, laid out as in IEEE 754. Each operation computes in float and rounds to the
/// nearest. That gives the correctly rounded result, since a float has more than twice the digits.
template <int ExponentBits>
class Half {
 public:
  static constexpr int fraction_bits = 15 - ExponentBits, bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr unsigned sign_bit = 0x8000, one_exponent = 1U << fraction_bits,
                            infinity_bits = sign_bit - one_exponent;

  Half() = default;
  template <Arithmetic T>
  HEDDLE_FUNCTION constexpr Half(T value)
      : bits_(static_cast<std::uint16_t>(
            encode(static_cast<std::conditional_t<std::is_same_v<T, float>, float, double>>(value)))) {}
  template <int Other>
  HEDDLE_FUNCTION constexpr explicit Half(Half<Other> value) : Half(static_cast<float>(value)) {}

  HEDDLE_FUNCTION static constexpr Half from_bits(unsigned bits) {
    Half value{};
    value.bits_ = static_cast<std::uint16_t>(bits);
    return value;
  }
  HEDDLE_FUNCTION constexpr unsigned bits() const { return bits_; }

  /// The conversion is exact.
  HEDDLE_FUNCTION constexpr operator float() const {
    if constexpr (ExponentBits == 8) {
      return heddle::bit_cast<float>(bits() << 16);
    } else {
      const unsigned size = bits() & ~sign_bit, widened = size << (23 - fraction_bits);
      const float magnitude = size < one_exponent     ? static_cast<float>(size) / (1U << (bias - 1 + fraction_bits))
                              : size >= infinity_bits ? heddle::bit_cast<float>(widened | 0x7F800000U)
                                                      : heddle::bit_cast<float>(widened + ((127U - bias) << 23));
      return (bits() & sign_bit) != 0 ? -magnitude : magnitude;
    }
  }

  HEDDLE_FUNCTION constexpr Half operator+() const { return *this; }
  HEDDLE_FUNCTION constexpr Half operator-() const { return from_bits(bits() ^ sign_bit); }
  HEDDLE_FUNCTION constexpr Half& operator++() { return *this += 1; }
  HEDDLE_FUNCTION constexpr Half& operator--() { return *this -= 1; }
  HEDDLE_FUNCTION constexpr Half operator++(int) {
    const Half before = *this;
    ++*this;
    return before;
  }
  HEDDLE_FUNCTION constexpr Half operator--(int) {
    const Half before = *this;
    --*this;
    return before;
  }

  // With a wider type, and in comparisons, a half converts to float.
  // clang-format off
  template <class A, class B> requires GivesHalf<Half, A, B>
  HEDDLE_FUNCTION friend constexpr Half operator+(A a, B b) { return static_cast<float>(a) + static_cast<float>(b); }
  template <class A, class B> requires GivesHalf<Half, A, B>
  HEDDLE_FUNCTION friend constexpr Half operator-(A a, B b) { return static_cast<float>(a) - static_cast<float>(b); }
  template <class A, class B> requires GivesHalf<Half, A, B>
  HEDDLE_FUNCTION friend constexpr Half operator*(A a, B b) { return static_cast<float>(a) * static_cast<float>(b); }
  template <class A, class B> requires GivesHalf<Half, A, B>
  HEDDLE_FUNCTION friend constexpr Half operator/(A a, B b) { return static_cast<float>(a) / static_cast<float>(b); }
  template <std::convertible_to<float> T>
  HEDDLE_FUNCTION constexpr Half& operator+=(T other) { return *this = *this + other; }
  template <std::convertible_to<float> T>
  HEDDLE_FUNCTION constexpr Half& operator-=(T other) { return *this = *this - other; }
  template <std::convertible_to<float> T>
  HEDDLE_FUNCTION constexpr Half& operator*=(T other) { return *this = *this * other; }
  template <std::convertible_to<float> T>
  HEDDLE_FUNCTION constexpr Half& operator/=(T other) { return *this = *this / other; }
  // clang-format on

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, Half& value) {
    if (double read = 0; in >> read) value = read;
    return in;
  }

 private:
  /// From a float or a double in one rounding, with ties to even.
  template <class Real>
  HEDDLE_FUNCTION static constexpr unsigned encode(Real value) {
    using Word = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
    constexpr int width = bits_in<Word>, digits = width == 32 ? 23 : 52, wide_bias = width == 32 ? 127 : 1023;
    constexpr Word unit = Word{1} << digits;

    const auto word = heddle::bit_cast<Word>(value);
    const unsigned sign = word >> (width - 1) != 0 ? sign_bit : 0;
    const auto stored = static_cast<int>(word << 1 >> (digits + 1));
    if (stored == 2 * wide_bias + 1) return sign | infinity_bits | (word % unit != 0 ? one_exponent / 2 : 0);
    const int exponent = (stored == 0 ? 1 : stored) - wide_bias + bias;
    if (exponent > 2 * bias) return sign | infinity_bits;

    // Below the least normal exponent the digits move further right. A carry out of them raises the exponent.
    const int dropped = digits - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > digits + 1) return sign;
    const Word significand = word % unit + (stored == 0 ? 0 : unit);
    const Word rounded = (significand + (Word{1} << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
    return sign |
           (static_cast<unsigned>(exponent < 1 ? 0 : exponent - 1) * one_exponent + static_cast<unsigned>(rounded));
  }

  std::uint16_t bits_;
};
}  // namespace exposed
using exposed::Half;

template <int E>
inline constexpr bool is_real<Half<E>> = true;
template <int E>
struct Limits<Half<E>> : BinaryLimits<Half<E>, Half<E>::fraction_bits + 1, Half<E>::bias + 1> {
  static constexpr Half<E> signaling_NaN() {
    return Half<E>::from_bits(Half<E>::infinity_bits + Half<E>::one_exponent / 4);
  }
};

}  // namespace heddle::detail
