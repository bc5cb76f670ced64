// Folds wide values where they were made, so that few of them cross between threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <heddle/backends/host/launch.hpp>

namespace heddle::detail::host {

/// A binary tree over the leaves, the same whoever folds it. A node is 2^k leaves from a multiple of 2^k, cut short at
/// the last leaf, and its value ends in the slot of its first leaf. It is a handle: copies refer to one tree.
class FoldTree {
 public:
  /// Set by the first of the two threads that finish a node's halves. No other thread uses it.
  using Meeting = std::atomic<bool>;

  /// Leaf i has its slot at slots + i * step, and meetings[i], which must be false, is for the node that splits at it.
  FoldTree(const Values& values, std::uint64_t leaves, char* slots, std::size_t step, Meeting* meetings)
      : fold_(values.operations.fold),
        reduction_(values.reduction),
        leaves_(leaves),
        slots_(slots),
        step_(step),
        meetings_(meetings) {}

  /// Has sum(leaf, slot) make the value of each leaf in [first, last), and folds as far up as that allows. No thread
  /// waits: the second to bring half of a node joins the two.
  template <class Sum>
  void add(std::uint64_t first, std::uint64_t last, const Sum& sum) const {
    while (first < last) {
      std::uint64_t width = std::min(std::bit_floor(last - first), std::max<std::uint64_t>(root_split(), 1));
      if (first > 0) width = std::min(width, first & -first);
      // Slots are reused as a stack, so a run touches few of them and those stay in cache.
      std::uint64_t top = first;
      for (std::uint64_t done = 1; done <= width; ++done, ++top) {
        sum(first + done - 1, slot(top));
        for (int carries = std::countr_zero(done); carries > 0; --carries, --top) join(top - 1, top);
      }
      climb(first, width);
      first += width;
    }
  }

  /// Joins the root's halves into the first slot, once all leaves are added. That is left to the caller, who needs the
  /// value in its own cache.
  void close() const {
    if (leaves_ > 1) join(0, root_split());
  }

  /// In place of `add` and `close`, for leaves whose values are already in their own slots.
  void fold_all() const {
    for (std::uint64_t width = 1; width < leaves_; width *= 2) {
      for (std::uint64_t first = 0; first + width < leaves_; first += 2 * width) join(first, first + width);
    }
  }

 private:
  char* slot(std::uint64_t leaf) const { return slots_ + leaf * step_; }
  void join(std::uint64_t into, std::uint64_t from) const { fold_(reduction_, slot(into), slot(from), 1, step_); }
  std::uint64_t root_split() const { return std::bit_floor(leaves_ - 1); }

  void climb(std::uint64_t first, std::uint64_t width) const {
    for (; width < leaves_; width *= 2) {
      first &= ~width;
      const std::uint64_t split = first + width;
      if (split >= leaves_) continue;
      if (split == root_split() || !meetings_[split].exchange(true, std::memory_order_acq_rel)) return;
      join(first, split);
    }
  }

  decltype(Values::Operations::fold) fold_;
  const void* reduction_;
  std::uint64_t leaves_;
  char* slots_;
  std::size_t step_;
  Meeting* meetings_;
};

}  // namespace heddle::detail::host
