// The sizes and schedules that the tests of the patterns go through.
#pragma once

#include <random>
#include <vector>

#include <heddle/core.hpp>

namespace heddle::test {

/// A View that kernels of Space can use. Spaces with the same memory share it, and so share their kernels' code.
template <class Data, class Space>
using ViewFor = View<Data, typename Space::memory_space>;

struct RangeCase {
  int begin, end, chunk;
};

/// Lengths beside the powers of two, where the engines change how they cut a range, and seeded random ones.
inline std::vector<RangeCase> range_cases() {
  std::mt19937 random(20);
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  std::vector<RangeCase> cases;
  const auto add = [&](int length) {
    const int begin = below(40), chunks[] = {0, 0, 1, 7, 100, 1 << 30};
    cases.push_back({begin, begin + length, chunks[below(6)]});
  };
  for (const int power : {1, 4, 16, 64, 1024, 16384}) {
    for (const int length : {power - 1, power, power + 1}) add(length);
  }
  for (int trial = 0; trial < 12; ++trial) add(below(1U << (5 + trial)));
  return cases;
}

/// Calls check(policy) for each of those cases, with both schedules.
template <class Space, class Check>
void for_many_ranges(const Check& check) {
  for (const RangeCase& range : range_cases()) {
    check(RangePolicy<Space, int>(range.begin, range.end, ChunkSize(range.chunk)));
    check(RangePolicy<Space, int, Schedule<Dynamic>>(range.begin, range.end, ChunkSize(range.chunk)));
  }
}

/// A number from -1000 to 1000 that looks random, which a kernel and a plain loop can both compute.
HEDDLE_INLINE_FUNCTION int scrambled(int i) {
  const unsigned mixed = (static_cast<unsigned>(i) + 1) * 2654435761U;
  return static_cast<int>((mixed ^ (mixed >> 15)) % 2001) - 1000;
}

}  // namespace heddle::test
