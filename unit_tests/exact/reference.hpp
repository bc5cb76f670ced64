// Exact sums by a method that shares nothing with ExactSum's: schoolbook addition in base 2, rounded by the processor.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <random>
#include <string>
#include <vector>

namespace heddle::test {

/// The terms must be finite.
template <class T>
T reference_sum(const std::vector<T>& terms) {
  constexpr int lowest = -1200, places = 2400, precision = std::numeric_limits<T>::digits;
  std::vector<std::int64_t> counts(places);  // Of each power of two.
  for (const T term : terms) {
    int exponent = 0;
    const auto whole = static_cast<std::int64_t>(std::ldexp(std::frexp(std::abs(term), &exponent), precision));
    for (int bit = 0; bit < precision; ++bit)
      counts[exponent - precision + bit - lowest] += (whole >> bit & 1) * (term < 0 ? -1 : 1);
  }
  for (const int sign : {1, -1}) {
    std::string digits;
    std::int64_t carry = 0;
    for (int place = 0; place < places; place += 4, carry >>= 4) {
      for (int bit = 0; bit < 4; ++bit) carry += sign * counts[place + bit] * (1 << bit);
      digits += "0123456789abcdef"[carry & 15];
    }
    if (carry < 0) continue;
    // The leading 57 to 60 bits, and a last one that is set if any below them is, round as the whole number does.
    const std::size_t top = digits.find_last_not_of('0');
    if (top == std::string::npos) return 0;
    const std::size_t kept = std::min<std::size_t>(top + 1, 15), first = top + 1 - kept;
    std::string text = digits.substr(first, kept);
    std::ranges::reverse(text);
    const std::uint64_t leading = std::stoull(text, nullptr, 16) | (digits.find_first_not_of('0') < first ? 1 : 0);
    return static_cast<T>(sign * std::ldexp(static_cast<long double>(leading), lowest + 4 * static_cast<int>(first)));
  }
  std::abort();
}

/// Terms whose exponents cover a random part of the type's range. With `cancel`, most have their opposite among them.
template <class T>
std::vector<T> hard_terms(std::mt19937_64& random, std::size_t count, bool cancel) {
  using Limits = std::numeric_limits<T>;
  const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  const int least = Limits::min_exponent - 2 * Limits::digits, most = Limits::max_exponent - Limits::digits;
  const int low = between(0, 2) == 0 ? least : between(least, most);
  const int high = between(0, 2) == 0 ? most : std::min(most, low + between(0, 120));
  std::vector<T> terms;
  while (terms.size() < count) {
    // Short significands make ties, and full ones make carries.
    const int kind = between(0, 3);
    const std::uint64_t bits = kind == 0 ? 1 : (kind == 1 ? ~std::uint64_t{0} : random()) >> (64 - Limits::digits);
    terms.push_back(std::ldexp(static_cast<T>(bits), between(low, high)) * static_cast<T>(between(0, 1) * 2 - 1));
    if (cancel && terms.size() + 3 < count) terms.push_back(-terms.back());
  }
  std::ranges::shuffle(terms, random);
  return terms;
}

}  // namespace heddle::test
