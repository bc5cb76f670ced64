// Where a parallel_for may be cut.
//
// A compiler makes a vector copy of a loop and a scalar one for what is left, and may fuse multiplications and
// additions differently in each. So a row is cut only between strips, which leaves each iteration to the copy that a
// whole row would.
#pragma once

#include <algorithm>
#include <cstdint>

namespace heddle::detail::host {

/// No vector has more lanes.
inline constexpr std::uint64_t widest_strip = 64;

/// Numbers the strips of all rows. A row's last strip includes what is left over. A range is one row.
struct Strips {
  /// Strips of one iteration.
  static Strips single(std::uint64_t iterations) { return {iterations, 0}; }

  /// Strips of 64, 32 or 16 iterations: the widest that give each thread several. If there would be fewer strips than
  /// threads, single iterations.
  static Strips widest(std::uint64_t iterations, std::uint64_t row, unsigned threads) {
    const Strips strips{row, iterations >= 8 * widest_strip * threads   ? 6U
                             : iterations >= 2 * widest_strip * threads ? 5U
                                                                        : 4U};
    return strips.count(iterations) >= threads ? strips : single(iterations);
  }

  std::uint64_t each_row() const { return std::max<std::uint64_t>(row >> width_bits, 1); }
  std::uint64_t count(std::uint64_t iterations) const {
    return row == iterations ? each_row() : iterations / row * each_row();
  }
  /// The strip's first iteration. One past the last strip gives the number of iterations.
  std::uint64_t start(std::uint64_t strip) const {
    const std::uint64_t each = each_row();
    if (strip <= each) return strip == each ? row : strip << width_bits;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): it is at least 1
    return strip / each * row + (strip % each << width_bits);
  }

  std::uint64_t row, width_bits;
};

}  // namespace heddle::detail::host
