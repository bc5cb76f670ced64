// A user's count or bound, kept as given until it can be checked.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <heddle/base/macros.hpp>
#include <heddle/base/meta.hpp>

namespace heddle::detail {

template <class T>
concept NumberLike = ConvertsTo<const T&, std::int64_t>;

// Numbers are taken by value, since a reference to an in-class `static const` needs a definition that programs omit.
// That leaves objects which convert to a number but cannot be copied, such as a std::atomic. They have overloads of
// their own.
template <class T>
concept PlainNumber = NumberLike<T> && std::is_scalar_v<T>;
template <class T>
concept NumberObject = NumberLike<T> && !std::is_scalar_v<T>;
template <class T>
concept Uncopyable = NumberObject<T> && !std::is_copy_constructible_v<T>;
template <class T>
concept ByValue = !Uncopyable<T>;

/// The number in an Uncopyable; anything else passes through.
template <class T>
constexpr decltype(auto) by_value(T& argument) {
  if constexpr (Uncopyable<T>)
    return static_cast<std::int64_t>(argument);
  else
    return argument;
}

/// Any signed or unsigned 64-bit integer. Unlike a conversion, it lets -1 and 2^64 - 1 be told apart.
class Number {
 public:
  constexpr Number() = default;

  /// Not marked for the device, where nvcc would refuse the conversion of a std::atomic.
  template <Uncopyable T>
  constexpr Number(const T& value) : Number(detail::by_value(value)) {}
  template <NumberObject T>
  requires ByValue<T> HEDDLE_FORCEINLINE_FUNCTION constexpr Number(const T& value)
      : Number(static_cast<std::int64_t>(value)) {}
  template <PlainNumber T>
  HEDDLE_FORCEINLINE_FUNCTION constexpr Number(T value) {
    if constexpr (std::is_unsigned_v<T>) {
      bits_ = static_cast<std::uint64_t>(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      constexpr T limit = static_cast<T>(std::numeric_limits<std::int64_t>::max());
      negative_ = value <= -1;
      if (value > -limit && value < limit) {
        bits_ = static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
      } else {
        bits_ = std::uint64_t{1} << 63;  // Too large for any use, so that the check which follows fails.
      }
    } else {
      const auto whole = static_cast<std::int64_t>(value);
      bits_ = static_cast<std::uint64_t>(whole);
      negative_ = whole < 0;
    }
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr bool negative() const { return negative_; }

  /// The value modulo 2^N, for an N-bit T.
  template <class T = std::uint64_t>
  HEDDLE_FORCEINLINE_FUNCTION constexpr T as() const {
    return static_cast<T>(bits_);
  }

  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION constexpr bool fits() const {
    constexpr auto most = static_cast<std::uint64_t>(std::numeric_limits<T>::max());
    return negative_ ? std::is_signed_v<T> && ~bits_ <= most : bits_ <= most;
  }

  HEDDLE_FORCEINLINE_FUNCTION friend constexpr bool operator<(Number a, Number b) {
    return a.negative_ != b.negative_ ? a.negative_ : a.bits_ < b.bits_;
  }

 private:
  std::uint64_t bits_ = 0;
  bool negative_ = false;
};

}  // namespace heddle::detail
