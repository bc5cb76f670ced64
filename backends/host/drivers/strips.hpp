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
class Strips {
 public:
  /// Strips of one iteration.
  explicit Strips(std::uint64_t iterations) : row_(iterations), each_row_(iterations), count_(iterations) {}

  /// The widest that leave each thread several, down to one of 16. Shorter shares get single iterations.
  Strips(std::uint64_t iterations, std::uint64_t row, unsigned threads) : Strips(iterations) {
    const int shift = iterations >= 8 * widest_strip * threads ? 6 : iterations >= 2 * widest_strip * threads ? 5 : 4;
    const std::uint64_t each_row = std::max<std::uint64_t>(row >> shift, 1);
    const std::uint64_t count = row == iterations ? each_row : iterations / row * each_row;
    if (count < threads) return;
    row_ = row, each_row_ = each_row, count_ = count, shift_ = shift;
  }

  std::uint64_t count() const { return count_; }
  std::uint64_t each_row() const { return each_row_; }
  /// The strip's first iteration, or for `count` the end.
  std::uint64_t start(std::uint64_t strip) const {
    if (strip <= each_row_) return strip == each_row_ ? row_ : strip << shift_;
    return strip / each_row_ * row_ + (strip % each_row_ << shift_);
  }

 private:
  std::uint64_t row_, each_row_, count_;
  int shift_ = 0;
};

}  // namespace heddle::detail::host
