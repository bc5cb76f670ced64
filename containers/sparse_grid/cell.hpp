// A cell of a sparse grid whose place in memory is known, so that no field has to look for it again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/base/array.hpp>
#include <heddle/base/bit.hpp>
#include <heddle/base/error.hpp>
#include <heddle/containers/sparse_grid/list.hpp>

namespace heddle::detail::sparse {

template <int Rank, class... T>
concept Indices = sizeof...(T) == Rank && (std::is_integral_v<T> && ...);

namespace exposed {
/// A cube of cells, stored with the last index running fastest.
template <int Rank, int Edge>
struct BlockShape {
  static constexpr int rank = Rank, edge = Edge;
  static constexpr int bits = heddle::bit_width(unsigned{Edge}) - 1;
  static constexpr int cells = 1 << (Rank * bits);
  static constexpr int neighbourhood = Rank == 1 ? 3 : Rank == 2 ? 9 : 27;
  /// A run is this many cells of one row. The host unrolls a stencil over it.
  static constexpr int run = Edge < 8 ? Edge : 8;

  /// Index r, within its block, of the block's k-th cell.
  HEDDLE_FORCEINLINE_FUNCTION static constexpr int local(int k, int r) {
    return (k >> ((Rank - 1 - r) * bits)) & (Edge - 1);
  }
};
}  // namespace exposed
using exposed::BlockShape;

HEDDLE_DETAIL_REFUSAL void refuse_offset(int offset, int dimension, int edge) {
  fail({"SparseGrid: the offset ", offset, " in dimension ", dimension, " reaches further than the block's edge of ",
        edge});
}

HEDDLE_DETAIL_REFUSAL void refuse_inactive(Label grid) {
  fail({"SparseGrid ", grid, ": [] is given an inactive cell. It was never activated, or is outside the grid, or the ",
        "grid is full"});
}

/// In integers, because the address may be past the end of the allocation.
HEDDLE_DETAIL_INLINE inline void prefetch(const void* address, std::size_t bytes_ahead) {
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(address) + bytes_ahead));
}

namespace exposed {
template <class Shape>
struct Cell {
  Cell() = default;
  HEDDLE_FORCEINLINE_FUNCTION Cell(const Table* table, const Array<std::int64_t, Shape::rank>& indices, Slot slot,
                                   int k)
      : index(indices), impl_offset(std::size_t{slot} * Shape::cells + k), impl_table(table), impl_active(slot != 0) {}
  /// The k-th cell of an active block.
  HEDDLE_FORCEINLINE_FUNCTION Cell(const Table* table, const ListedBlock& block, int k)
      : impl_offset(std::size_t{block.slot} * Shape::cells + k), impl_table(table), impl_active(true) {
    for (int r = 0; r < Shape::rank; ++r) index[r] = block.origin[r] + Shape::local(k, r);
  }

  /// Whether the cell is active.
  HEDDLE_FORCEINLINE_FUNCTION explicit operator bool() const { return impl_active; }

  /// Another cell of the same block.
  template <class... Offset>
  requires Indices<Shape::rank, Offset...> HEDDLE_FORCEINLINE_FUNCTION Cell shifted(Offset... offset)
  const {
    const int by[] = {static_cast<int>(offset)...};
    Cell cell = *this;
    int distance = 0;
    for (int r = 0; r < Shape::rank; ++r) {
      cell.index[r] += by[r];
      distance = distance * Shape::edge + by[r];
      if constexpr (bounds_checked) {
        if (cell.index[r] >> Shape::bits != index[r] >> Shape::bits)
          fail({"SparseGrid: index ", index[r], " shifted by ", by[r], " in dimension ", r, " leaves its block"});
      }
    }
    cell.impl_offset += distance;
    return cell;
  }

  Array<std::int64_t, Shape::rank> index{};
  std::size_t impl_offset = 0;  ///< Among the values of any field. That of an inactive cell is in the background block.
  const Table* impl_table = nullptr;
  bool impl_active = false;
};

/// An active cell that also knows the blocks around its own.
template <class Shape>
struct Stencil : Cell<Shape> {
  /// The cell `lane` places after the start of a run, whose indices in the block are the last `rank` of `start`. They
  /// are kept apart so that the compiler sees which neighbours share a block, and looks it up once for all of them.
  HEDDLE_FORCEINLINE_FUNCTION Stencil(const Table* table, const ListedBlock& block, const Slot* around,
                                      const int (&start)[3], int lane)
      : Cell<Shape>(table, block, 0), impl_around(around), impl_lane(lane) {
    int k = 0;
    for (int r = 0; r < Shape::rank; ++r) {
      impl_start[r] = start[3 - Shape::rank + r];
      this->index[r] += impl_start[r];
      k = k * Shape::edge + impl_start[r];
    }
    this->index[Shape::rank - 1] += lane;
    this->impl_offset += static_cast<std::size_t>(k) + lane;
  }

  /// The impl_offset of a neighbour.
  HEDDLE_FORCEINLINE_FUNCTION std::size_t impl_neighbour(const int (&by)[Shape::rank]) const {
    constexpr int last = Shape::rank - 1;
    const int lane = impl_lane + by[last];
    std::ptrdiff_t block = 0, start = 0;
    for (int r = 0; r <= last; ++r) {
      if (by[r] < -Shape::edge || by[r] > Shape::edge) sparse::refuse_offset(by[r], r, Shape::edge);
      const int step = r == last ? lane & -Shape::run : by[r];
      const std::ptrdiff_t local = impl_start[r] + step;
      block = 3 * block + 1 + (step == 0 ? 0 : local >> Shape::bits);
      start = start * Shape::edge + (step == 0 ? local : local & (Shape::edge - 1));
    }
    return std::size_t{impl_around[block]} * Shape::cells + start + (lane & (Shape::run - 1));
  }

  const Slot* impl_around;
  int impl_start[Shape::rank], impl_lane;
};
}  // namespace exposed
using exposed::Cell, exposed::Stencil;

}  // namespace heddle::detail::sparse
