// A sum of floating-point terms, held without rounding as a long fixed-point number. It does only integer arithmetic,
// so no compiler flag or rounding mode can change it.
#pragma once

#include <cstdint>
#include <type_traits>

#include <heddle/base/bit.hpp>
#include <heddle/base/macros.hpp>

namespace heddle::detail {
namespace host {
template <class Value>
class Batch;
}

namespace exposed {
/// The accumulator of `ExactSum`.
template <class T>
class ExactValue {
  static_assert(std::is_same_v<T, double> || std::is_same_v<T, float>, "heddle: ExactSum takes float or double");

 public:
  ExactValue() = default;
  HEDDLE_FUNCTION ExactValue(T term) { *this += term; }

  /// Adds a term. The latest one is kept in `held_`, from where the host's loop can collect it into a batch.
  HEDDLE_FORCEINLINE_FUNCTION ExactValue& operator+=(T term) {
    if (held_ != nothing) deposit(held_);
    held_ = __builtin_bit_cast(Term, term);
    has_terms_ = true;
    return *this;
  }
  HEDDLE_FORCEINLINE_FUNCTION ExactValue& operator-=(T term) {
    return *this += __builtin_bit_cast(T, __builtin_bit_cast(Bits, term) ^ sign);
  }
  HEDDLE_FUNCTION ExactValue& operator+=(const ExactValue& other) {
    for (int i = 0; i < word_count; ++i) words_[i] += other.words_[i];
    seen_ |= other.seen_;
    has_terms_ = has_terms_ || other.has_terms_;
    add_load(other.load_ + 1);
    deposit(other.held_);
    return *this;
  }
  HEDDLE_FUNCTION friend ExactValue operator+(ExactValue left, const ExactValue& right) { return left += right; }

  /// The sum, rounded to the nearest T, with ties to even.
  HEDDLE_FUNCTION T value() const { return __builtin_bit_cast(T, ExactValue(*this).round()); }
  HEDDLE_FUNCTION explicit operator T() const { return value(); }

 private:
  template <class>
  friend class host::Batch;

  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  enum class Term : Bits {};  // A type of its own, so that it cannot alias a user's data.
  static constexpr int fraction_bits = sizeof(T) == 8 ? 52 : 23;
  static constexpr Bits sign = ~(~Bits{0} >> 1), unit = Bits{1} << fraction_bits, infinity = sign - unit;
  static constexpr Term nothing = Term{sign};  // Minus zero, which changes no sum.
  /// A word for every 32 exponents, and room above them for 2^64 terms.
  static constexpr int word_count = (infinity >> fraction_bits) / 32 + 4;
  enum Seen : unsigned char { something = 1, plus_infinity = 2, minus_infinity = 4, not_a_number = 6 };

  /// Records in `seen_` whether the term is an infinity, a NaN, or anything but -0. Returns whether it is finite.
  HEDDLE_FORCEINLINE_FUNCTION bool note(Term term) {
    const auto bits = static_cast<Bits>(term);
    if (term != nothing) seen_ |= something;
    if ((bits & infinity) != infinity) return true;
    seen_ |= bits == infinity ? plus_infinity : bits == (sign | infinity) ? minus_infinity : not_a_number;
    return false;
  }

  HEDDLE_FUNCTION void deposit(Term term) {
    if (!note(term)) return;
    const auto bits = static_cast<Bits>(term);
    const auto exponent = static_cast<int>((bits & infinity) >> fraction_bits);
    add((bits & (unit - 1)) | (exponent > 0 ? unit : 0), exponent > 0 ? exponent : 1, bits >= sign);
  }

  /// Adds or subtracts `magnitude << shift`. The magnitude is below 2^53.
  HEDDLE_FORCEINLINE_FUNCTION void add(std::uint64_t magnitude, int shift, bool negative) {
    const std::int64_t factor = 1 - 2 * negative;
    words_[shift >> 5] += factor * static_cast<std::uint32_t>(magnitude << (shift & 31));
    words_[(shift >> 5) + 1] += factor * static_cast<std::int64_t>(magnitude >> (32 - (shift & 31)));
    add_load(1);
  }

  HEDDLE_FORCEINLINE_FUNCTION void add_load(int load) {
    load_ += load;
    if (load_ > 1000) carry();  // Two values can then still be joined within 63 bits.
  }

  /// Leaves each word but the last with a digit from 0 to 2^32 - 1.
  [[gnu::noinline]] HEDDLE_FUNCTION void carry() {
    for (int i = 0; i + 1 < word_count; ++i) {
      words_[i + 1] += words_[i] >> 32;
      words_[i] &= 0xFFFFFFFF;
    }
    load_ = 0;
  }

  /// Returns the bits of the rounded sum. It overwrites the words, so call it on a copy.
  [[gnu::noinline]] HEDDLE_FUNCTION Bits round() {
    deposit(held_);
    if ((seen_ & not_a_number) == not_a_number) return infinity | unit >> 1;
    if ((seen_ & not_a_number) != 0) return (seen_ & minus_infinity) != 0 ? sign | infinity : infinity;
    carry();
    const Bits minus = words_[word_count - 1] < 0 ? sign : 0;
    if (minus != 0) {
      for (std::int64_t& word : words_) word = -word;
      carry();
    }
    int top = word_count - 1;
    while (top >= 0 && words_[top] == 0) --top;
    if (top < 0) return has_terms_ && (seen_ & something) == 0 ? sign : 0;

    const auto digit = [this](int i) { return static_cast<std::uint64_t>(words_[i]); };
    const int width = 32 * top + heddle::bit_width(digit(top));
    if (width > static_cast<int>(infinity >> fraction_bits) + fraction_bits) return minus | infinity;
    // The window is the significand and one bit below it, which is at the place `half`.
    const int half = width > fraction_bits + 2 ? width - fraction_bits - 2 : 0, low = half / 32, skip = half % 32;
    const std::uint64_t window = digit(low) >> skip | (digit(low + 1) | digit(low + 2) << 32) << (32 - skip);
    bool more = (digit(low) & ((1U << skip) - 1)) != 0;
    for (int i = 0; i < low; ++i) more = more || digit(i) != 0;
    const bool up = (window & 1) != 0 && (more || (window & 2) != 0);
    // The significand's leading bit, and a carry out of it, raise the exponent: to infinity, if need be.
    return minus | static_cast<Bits>((static_cast<std::uint64_t>(half) << fraction_bits) + (window >> 1) + up);
  }

  std::int64_t words_[word_count] = {};  ///< Word i counts 2^(32 i) halves of the least subnormal number.
  Term held_ = nothing;
  int load_ = 0;  ///< No word's magnitude is above (load_ + 1) * 2^52.
  unsigned char seen_ = 0;
  bool has_terms_ = false;
};
}  // namespace exposed
using exposed::ExactValue;

}  // namespace heddle::detail
