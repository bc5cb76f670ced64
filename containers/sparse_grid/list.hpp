// The active blocks of a sparse grid in the order of their positions, which is the order that a policy walks them in.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/base/label.hpp>
#include <heddle/base/number.hpp>
#include <heddle/containers/sparse_grid/table.hpp>

namespace heddle::detail::sparse {

/// A grid without its types. Dimensions past the rank are unused.
struct Geometry {
  int rank, edge;
  std::int64_t extent[3];

  std::int64_t blocks_along(int r) const { return (extent[r] + edge - 1) / edge; }
  /// The blocks that touch one, itself included.
  std::size_t neighbourhood() const { return rank == 1 ? 3 : rank == 2 ? 9 : 27; }
};

/// Fails if an extent is out of range.
Geometry checked_geometry(Label label, int rank, int edge, const Number* extents);
/// Fails if the blocks are too many to number.
std::int64_t count_blocks(Label label, const Geometry& geometry);

struct ListedBlock {
  std::int64_t origin[3];  ///< The indices of its first cell.
  Slot slot;
  std::uint32_t clipped;  ///< 1 if some of its cells are past the end of the grid.
};

/// In the grid's memory.
struct List {
  const ListedBlock* blocks = nullptr;
  const Slot* neighbours = nullptr;  ///< Each block's neighbourhood, with the last dimension running fastest.
  std::size_t count = 0;
  std::uint64_t changes = 0;  ///< Table::changes when the list was made.
};

struct KeyedSlot {
  Key key;
  Slot slot;
};

/// Fills `blocks` and `neighbours` for `count` blocks that are sorted by key, in time proportional to the count.
void list_blocks(const Geometry& geometry, const KeyedSlot* sorted, std::size_t count, ListedBlock* blocks,
                 Slot* neighbours);

}  // namespace heddle::detail::sparse
