// What every generator offers, given 64 random bits at a time.
#pragma once

#include <cstdint>
#include <type_traits>

#include <heddle/base/error.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/math.hpp>

namespace heddle::detail::random {

namespace exposed {
/// Generator supplies `impl_bits()`. Every interval leaves out its end, and an empty one gives its start.
template <class Generator>
class Draws {
 public:
  static constexpr std::uint32_t MAX_URAND = 0xffffffffU;
  static constexpr std::uint64_t MAX_URAND64 = 0xffffffffffffffffU;
  static constexpr std::int32_t MAX_RAND = 0x7fffffff;
  static constexpr std::int64_t MAX_RAND64 = 0x7fffffffffffffff;

  HEDDLE_FUNCTION std::uint32_t urand() { return top_bits<std::uint32_t>(32, MAX_URAND); }
  HEDDLE_FUNCTION std::uint32_t urand(std::uint32_t range) { return below(range); }
  HEDDLE_FUNCTION std::uint32_t urand(std::uint32_t start, std::uint32_t end) { return between(start, end); }

  HEDDLE_FUNCTION std::uint64_t urand64() { return top_bits<std::uint64_t>(64, MAX_URAND64); }
  HEDDLE_FUNCTION std::uint64_t urand64(std::uint64_t range) { return below(range); }
  HEDDLE_FUNCTION std::uint64_t urand64(std::uint64_t start, std::uint64_t end) { return between(start, end); }

  HEDDLE_FUNCTION int rand() { return top_bits<int>(31, MAX_RAND); }
  HEDDLE_FUNCTION int rand(int range) { return between(0, range); }
  HEDDLE_FUNCTION int rand(int start, int end) { return between(start, end); }

  HEDDLE_FUNCTION std::int64_t rand64() { return top_bits<std::int64_t>(63, MAX_RAND64); }
  HEDDLE_FUNCTION std::int64_t rand64(std::int64_t range) { return between<std::int64_t>(0, range); }
  HEDDLE_FUNCTION std::int64_t rand64(std::int64_t start, std::int64_t end) { return between(start, end); }

  /// Neither 0 nor 1, since programs take logarithms. It rounds 63 bits, so that rare events keep their probability.
  HEDDLE_FUNCTION float frand() {
    constexpr float greatest = 1 - 0x1p-24F;
    const float value = static_cast<float>(static_cast<std::int64_t>(bits() >> 1 | 1)) * 0x1p-63F;
    return value < greatest ? value : greatest;
  }
  HEDDLE_FUNCTION float frand(float range) { return range * frand(); }
  HEDDLE_FUNCTION float frand(float start, float end) { return stretch(frand(), start, end); }

  /// An odd multiple of 2^-53, so neither 0 nor 1.
  HEDDLE_FUNCTION double drand() { return static_cast<double>(static_cast<std::int64_t>(bits() >> 11 | 1)) * 0x1p-53; }
  HEDDLE_FUNCTION double drand(double range) { return range * drand(); }
  HEDDLE_FUNCTION double drand(double start, double end) { return stretch(drand(), start, end); }

  /// By Marsaglia's polar method. No draw is 1/2, so the square is never 0.
  HEDDLE_FUNCTION double normal() {
    while (true) {
      const double x = 2 * drand() - 1, y = 2 * drand() - 1, square = x * x + y * y;
      if (square < 1) return x * heddle::sqrt(-2 * heddle::log(square) / square);
    }
  }
  HEDDLE_FUNCTION double normal(double mean, double deviation = 1) { return mean + deviation * normal(); }

 private:
  HEDDLE_FORCEINLINE_FUNCTION std::uint64_t bits() { return static_cast<Generator*>(this)->impl_bits(); }

  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION T top_bits(int count, T limit) {
    while (true) {
      const auto value = static_cast<T>(bits() >> (64 - count));
      if (value < limit) return value;
    }
  }

  /// Lemire's method: the high half of a product, redrawn in the few cases that would favour some values.
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION T below(T range) {
    __extension__ using Wide = unsigned __int128;
    const std::uint64_t count = range;
    while (true) {
      const Wide product = static_cast<Wide>(bits()) * count;
      const auto low = static_cast<std::uint64_t>(product);
      if (__builtin_expect(low >= count, 1) || low >= (0 - count) % count) return static_cast<T>(product >> 64);
    }
  }

  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION T between(T start, T end) {
    using Unsigned = std::make_unsigned_t<T>;
    if (end < start) fail({"a random integer from ", start, " to ", end, " was asked for, which runs backwards"});
    const auto first = static_cast<Unsigned>(start);
    return static_cast<T>(first + below<Unsigned>(static_cast<Unsigned>(end) - first));
  }

  /// Maps `unit` from (0, 1) to [start, end). It adds half the width twice, since the whole width may overflow. A value
  /// that rounds to `end` is replaced by `start`.
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION static T stretch(T unit, T start, T end) {
    const T half = unit * (end / 2 - start / 2), value = start + half + half;
    return (start < end ? value >= end : value <= end) ? start : value;
  }
};
}  // namespace exposed
using exposed::Draws;

}  // namespace heddle::detail::random
