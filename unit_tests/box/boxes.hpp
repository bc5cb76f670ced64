// Boxes as plain numbers, and the plain loops that the policies are compared with.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <heddle/core.hpp>

#include "support/spaces.hpp"

namespace heddle::test {

template <std::size_t N>
using Corner = std::array<std::int64_t, N>;

/// Calls visit(point) for each point of a box, counting like an odometer.
template <std::size_t N, class Visit>
void for_each_point(const Corner<N>& lower, const Corner<N>& upper, Iterate order, const Visit& visit) {
  for (std::size_t r = 0; r < N; ++r) {
    if (lower[r] >= upper[r]) return;
  }
  for (Corner<N> point = lower;;) {
    visit(point);
    for (std::size_t step = 0;; ++step) {
      if (step == N) return;
      const std::size_t r = order == Iterate::Left ? step : N - 1 - step;
      if (++point[r] < upper[r]) break;
      point[r] = lower[r];
    }
  }
}

/// One number for each point whose indices are from -500 to 499.
template <class... Index>
HEDDLE_FUNCTION std::int64_t code_of(Index... indices) {
  std::int64_t code = 0;
  ((code = code * 1000 + static_cast<std::int64_t>(indices) + 500), ...);
  return code;
}

/// Appends each point to a list, as far as there is room.
template <class Space>
struct Record {
  View<std::int64_t*, Space> codes;
  View<int, Space> count;

  template <class... Index>
  HEDDLE_FUNCTION void operator()(Index... indices) const {
    const int place = atomic_fetch_inc(&count());
    if (place < codes.extent_int(0)) codes(place) = code_of(indices...);
  }
};

/// The codes of the points that a policy visits, in the order of the visits. Up to one more than `expected`.
template <class Policy>
std::vector<std::int64_t> visits(const Policy& policy, std::size_t expected) {
  using Space = typename Policy::execution_space;
  const Record<Space> record{View<std::int64_t*, Space>("codes", expected + 1), View<int, Space>("count")};
  parallel_for(policy, record);
  const auto codes = on_host(record.codes);
  const auto count = static_cast<std::size_t>(on_host(record.count)());
  return {codes.data(), codes.data() + min(count, codes.size())};
}

}  // namespace heddle::test
