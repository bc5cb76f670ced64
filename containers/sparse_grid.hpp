// A block-sparse grid, and the policy over its active cells.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/containers/sparse_grid/host_walker.hpp>
#include <heddle/containers/sparse_grid/policy.hpp>
#include <heddle/containers/sparse_grid/transport.hpp>
#include <heddle/core.hpp>

#ifdef HEDDLE_DETAIL_HAS_DEVICE
#include <heddle/containers/sparse_grid/gpu_walker.hpp>
#endif

namespace heddle {

/// A grid of rank 1 to 3 that stores only its active blocks, which are cubes of Edge cells. Every other cell reads as
/// the background. Copies share their cells, as those of a View do.
template <class T, int Rank, class Space = DefaultExecutionSpace,
          int Edge = Rank == 1   ? 512
                     : Rank == 2 ? 32
                                 : 8>
class SparseGrid {
  using Shape = detail::sparse::BlockShape<Rank, Edge>;
  static_assert(Rank >= 1 && Rank <= 3, "heddle: a SparseGrid has a rank from 1 to 3");
  static_assert(Edge > 0 && has_single_bit(unsigned{Edge}) && Rank * Shape::bits >= 3 && Rank * Shape::bits <= 15,
                "heddle: a SparseGrid's block has an edge that is a power of two, and from 8 to 32,768 cells");
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "heddle: a SparseGrid's values are trivially copyable, and not const");

 public:
  using value_type = T;
  using execution_space = typename Space::execution_space;
  using memory_space = typename Space::memory_space;
  using device_type = Device<execution_space, memory_space>;
  /// A cell whose place in memory is known, for every field on the same blocks. Its `index` is an Array of its indices,
  /// and it converts to true if it is active.
  using cell_type = detail::sparse::Cell<Shape>;
  /// An active cell from which a kernel can also read the cells around it.
  using stencil_type = detail::sparse::Stencil<Shape>;
  static constexpr int rank = Rank, block_edge = Edge, block_cells = Shape::cells;

  SparseGrid() = default;

  /// A grid with no active block, and room for `capacity` of them.
  template <std::size_t Given>
  SparseGrid(detail::Label label, const detail::Number (&extents)[Given], detail::Number capacity,
             const T& background = T())
      : store_(label, {&background, sizeof(T), alignof(T)},
               detail::sparse::TransportFor<execution_space, memory_space>::describe(), Rank, Edge, extents, capacity) {
    static_assert(Given == Rank, "heddle: a SparseGrid takes one extent for each of its dimensions");
    for (int r = 0; r < Rank; ++r) extent_[r] = extents[r].template as<std::int64_t>();
  }

  /// Another field on the blocks of `other`: a block is active in both or in neither. Each cell starts as `background`.
  template <class U, class OtherSpace>
  requires std::is_same_v<typename OtherSpace::memory_space, memory_space> SparseGrid(
      detail::Label label, const SparseGrid<U, Rank, OtherSpace, Edge>& other, const T& background = T())
      : store_(label, {&background, sizeof(T), alignof(T)}, other.impl_store()), extent_(other.extents()) {}

  // For kernels, and for the host if it can reach the memory. Any number of threads may call these at once.

  /// Activates the block that holds a cell, and returns the cell. The cell is inactive if the grid is full.
  template <class... Index>
  requires detail::sparse::Indices<Rank, Index...> HEDDLE_FORCEINLINE_FUNCTION cell_type activate(Index... index)
  const {
    const Place place = place_of(index...);
    const detail::sparse::Slot slot = slot_of(place);
    return cell_at(place, slot != 0 || !place.inside ? slot : store_.table->insert(place.key));
  }

  /// Deactivates the block that holds a cell. True for the one caller that found it active.
  template <class... Index>
  requires detail::sparse::Indices<Rank, Index...> HEDDLE_FUNCTION bool deactivate(Index... index) const {
    const Place place = place_of(index...);
    return place.inside && store_.table->erase(place.key);
  }

  /// The cell at these indices, active or not.
  template <class... Index>
  requires detail::sparse::Indices<Rank, Index...> HEDDLE_FORCEINLINE_FUNCTION cell_type find(Index... index)
  const {
    const Place place = place_of(index...);
    return cell_at(place, slot_of(place));
  }

  /// Whether the block that holds a cell is active.
  template <class... Index>
  requires detail::sparse::Indices<Rank, Index...> HEDDLE_FUNCTION bool is_active(Index... index) const {
    return find(index...).impl_active;
  }

  /// The value at these indices, or the background.
  template <class... Index>
  requires detail::sparse::Indices<Rank, Index...> HEDDLE_FORCEINLINE_FUNCTION T operator()(Index... index) const {
    return (*this)(find(index...));
  }

  /// The value of a cell, or the background.
  HEDDLE_FORCEINLINE_FUNCTION T operator()(const cell_type& cell) const { return values_for(cell)[cell.impl_offset]; }

  /// The value at an offset of up to Edge from a cell. It is the background in an inactive block, and outside the grid.
  template <class... Offset>
  requires detail::sparse::Indices<Rank, Offset...> HEDDLE_FORCEINLINE_FUNCTION T operator()(const stencil_type& cell,
                                                                                             Offset... offset) const {
    const int by[] = {static_cast<int>(offset)...};
    const T* const value = values_for(cell) + cell.impl_neighbour(by);
    // The next block most likely reads the same row of the next slot, which hardware prefetchers do not predict.
    HEDDLE_IF_ON_HOST((if (cell.impl_lane == 0) detail::sparse::prefetch(value, Shape::cells * sizeof(T));))
    return *value;
  }

  /// An active cell, to read or write. An inactive one is an error in every build.
  HEDDLE_FORCEINLINE_FUNCTION T& operator[](const cell_type& cell) const {
    if (!cell.impl_active) detail::sparse::refuse_inactive(store_.owner.label());
    if constexpr (detail::bounds_checked) {
      for (int r = 0; r < Rank; ++r) check_index(r, cell.index[r]);
    }
    return values_for(cell)[cell.impl_offset];
  }

  HEDDLE_FUNCTION std::int64_t extent(int r) const { return r >= 0 && r < Rank ? extent_[r] : 1; }
  HEDDLE_FUNCTION const Array<std::int64_t, Rank>& extents() const { return extent_; }
  HEDDLE_FUNCTION bool is_allocated() const { return store_.table != nullptr; }

  // For the host. Each waits for earlier kernels, and concerns all fields on the same blocks.

  /// The number of active blocks. Like the other members for the host, it waits for earlier kernels.
  std::size_t active_blocks() const { return store_.statistics().active; }
  /// The most blocks that can be active at once.
  std::size_t capacity() const { return store_.statistics().capacity; }
  /// The memory of the table of blocks and of all fields on them.
  std::size_t allocated_bytes() const { return store_.statistics().bytes; }
  /// Whether an activation has found the grid full, since it was made, cleared or reserved.
  bool failed_activation() const { return store_.statistics().overflowed; }

  /// Sets the capacity, up or down, and lays the active blocks out in the order in which policies walk them.
  void reserve(detail::Number blocks) const { store_.reserve(blocks); }
  /// Deactivates every block.
  void clear() const { store_.clear(); }

  /// The label, as a `std::string`. The caller includes `<string>`.
  detail::StringFor<T> label() const {
    const detail::Label name = store_.owner.label();
    return detail::StringFor<T>(name.data(), name.size());
  }

  const detail::sparse::Store& impl_store() const { return store_; }

 private:
  struct Place {
    Array<std::int64_t, Rank> index;
    detail::sparse::Key key;
    int in_block;
    bool inside;
  };

  template <class... Index>
  HEDDLE_FORCEINLINE_FUNCTION Place place_of(Index... index) const {
    require_access();
    Place place{{{static_cast<std::int64_t>(index)...}}, 0, 0, true};
    for (int r = 0; r < Rank; ++r) {
      if constexpr (detail::bounds_checked) check_index(r, place.index[r]);
      const auto i = static_cast<std::uint64_t>(place.index[r]), extent = static_cast<std::uint64_t>(extent_[r]);
      place.inside = place.inside && i < extent;
      place.key = place.key * ((extent + Edge - 1) / Edge) + i / Edge;
      place.in_block = place.in_block * Edge + static_cast<int>(i % Edge);
    }
    return place;
  }
  HEDDLE_FORCEINLINE_FUNCTION detail::sparse::Slot slot_of(const Place& place) const {
    return place.inside ? store_.table->find(place.key) : 0;
  }
  HEDDLE_FORCEINLINE_FUNCTION cell_type cell_at(const Place& place, detail::sparse::Slot slot) const {
    return {store_.table, place.index, slot, place.in_block};
  }

  HEDDLE_FORCEINLINE_FUNCTION T* values_for([[maybe_unused]] const cell_type& cell) const {
    require_access();
    if constexpr (detail::bounds_checked) {
      if (cell.impl_active && cell.impl_table != store_.table)
        detail::fail(
            {"SparseGrid ", store_.owner.label(), " is given a cell of a grid whose blocks it does not share"});
    }
    return reinterpret_cast<T*>(store_.field->data);
  }

  HEDDLE_FORCEINLINE_FUNCTION void require_access() const {
    detail::require_access<memory_space>("SparseGrid ", store_.owner, "use it from the other side, or use SharedSpace");
  }

  HEDDLE_FUNCTION void check_index(int r, std::int64_t index) const {
    if (index >= 0 && index < extent_[r]) return;
    detail::fail({"SparseGrid ", store_.owner.label(), ": index ", index, " is outside dimension ", r,
                  ", whose extent is ", extent_[r]});
  }

  detail::sparse::Store store_;
  Array<std::int64_t, Rank> extent_{};
};

/// A policy over the cells that are active now, on an instance. Traits are those of any policy. It is an error to
/// launch it after a block has been activated or deactivated. On a device, making it waits for earlier kernels and
/// launching it does not.
template <class... Traits, detail::ExecutionSpace Execution, class T, int Rank, class Space, int Edge>
auto active_cells(const Execution& space, const SparseGrid<T, Rank, Space, Edge>& grid) {
  using Pattern = detail::first_of<heddle::Rank<Rank>,
                                   detail::When<detail::kind_of<Traits> == detail::TraitKind::pattern, Traits>...>;
  static_assert(Pattern::rank == Rank, "heddle: the Rank given to active_cells is not that of the grid");
  static_assert(Pattern::outer_direction != Iterate::Left && Pattern::inner_direction != Iterate::Left,
                "heddle: active_cells walks with the last index running fastest, so it takes no Iterate::Left");
  static_assert(detail::Reaches<Execution, Space>,
                "heddle: the execution space given to active_cells cannot reach the grid's memory");
  using Unnamed = std::conditional_t<(detail::Space<Traits> || ...), void, Execution>;
  return detail::sparse::Policy<detail::sparse::BlockShape<Rank, Edge>, Unnamed, Traits...>(space, grid.impl_store(),
                                                                                            grid.extents());
}

/// The same on the default instance of the space among the traits, or else of the grid's.
template <class... Traits, class T, int Rank, class Space, int Edge>
auto active_cells(const SparseGrid<T, Rank, Space, Edge>& grid) {
  using Chosen = detail::first_of<Space, detail::When<detail::Space<Traits>, Traits>...>;
  return heddle::active_cells<Traits...>(typename Chosen::execution_space(), grid);
}

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
