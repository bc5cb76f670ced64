// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011).
#pragma once

#include <cstdint>

#include <heddle/algorithms/random/draws.hpp>
#include <heddle/base/array.hpp>

namespace heddle {

/// A generator that needs no pool, with the draws of `Random_XorShift64`. Its values depend on the seed and the index
/// alone, so a kernel that makes one for each iteration draws the same on every space and at any thread count.
class Random_Philox : public detail::random::Draws<Random_Philox> {
 public:
  using Block = Array<std::uint32_t, 4>;

  HEDDLE_FUNCTION explicit Random_Philox(std::uint64_t seed, std::uint64_t index = 0) : seed_(seed), index_(index) {}

  HEDDLE_FUNCTION std::uint64_t seed() const { return seed_; }
  HEDDLE_FUNCTION std::uint64_t index() const { return index_; }

  /// The raw output of Philox. Its key is the seed, and its counter is `number` and then the index, low words first.
  HEDDLE_FUNCTION Block block(std::uint64_t number) const {
    Block words{low(number), high(number), low(index_), high(index_)};
    std::uint32_t key[2] = {low(seed_), high(seed_)};
    for (int round = 0; round < 10; ++round) {
      const std::uint64_t first = std::uint64_t{0xd2511f53U} * words[0], second = std::uint64_t{0xcd9e8d57U} * words[2];
      words = {high(second) ^ words[1] ^ key[0], low(second), high(first) ^ words[3] ^ key[1], low(first)};
      key[0] += 0x9e3779b9U;
      key[1] += 0xbb67ae85U;
    }
    return words;
  }

  /// Each block serves two draws.
  HEDDLE_FORCEINLINE_FUNCTION std::uint64_t impl_bits() {
    if (drawn_++ % 2 == 1) return held_;
    const Block words = block(drawn_ / 2);
    held_ = std::uint64_t{words[3]} << 32 | words[2];
    return std::uint64_t{words[1]} << 32 | words[0];
  }

 private:
  HEDDLE_FORCEINLINE_FUNCTION static std::uint32_t low(std::uint64_t x) { return static_cast<std::uint32_t>(x); }
  HEDDLE_FORCEINLINE_FUNCTION static std::uint32_t high(std::uint64_t x) { return static_cast<std::uint32_t>(x >> 32); }

  std::uint64_t seed_, index_, drawn_ = 0, held_ = 0;
};

}  // namespace heddle
