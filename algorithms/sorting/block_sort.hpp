// The merge sort of a GPU for small rows: a team sorts one tile in its scratch, and then fills one in each round.
//
// CUB's merge sort is similar, but loses rows and reads out of bounds if the comparator is not a strict weak order.
// Here the threads check that their parts of a merge fit together, and leave the rows as they are if not.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include <heddle/algorithms/sorting/merge_sort.hpp>

#ifdef __CUDA_ARCH__
#define HEDDLE_DETAIL_EACH_ITEM HEDDLE_DETAIL_PRAGMA(unroll)
#else
#define HEDDLE_DETAIL_EACH_ITEM
#endif

namespace heddle::detail::sorting {

/// Whether a team can keep such keys or values in variables and in scratch.
template <class T>
inline constexpr bool fits_in_block = sizeof(T) <= 64 && std::is_trivially_copyable_v<T>&& std::semiregular<T>;

template <class R, class Less>
struct BlockSort {
  struct KeyAlone {
    typename R::Key key;
  };
  using Cell = std::conditional_t<R::has_values, typename R::Row, KeyAlone>;
  using Rounds = MergeSort<R, Less, false>;
  using Compare = typename Rounds::Compare;

  /// An odd number of items for each thread avoids bank conflicts in shared memory.
  static constexpr int threads = 256, items = sizeof(Cell) <= 4   ? 17
                                              : sizeof(Cell) > 32 ? 1
                                                                  : (96 / sizeof(Cell) - 1) | 1;
  static constexpr int tile = threads * items;

  struct Scratch {
    Cell cells[tile + items + 1];  ///< A merge reads ahead, but compares only the rows of its runs.
    int cuts[threads];
    int crossed;  ///< The width of the last merge whose parts did not meet.
  };

  Rounds rounds;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    Compare less = rounds.order;
    auto& scratch = *static_cast<Scratch*>(team.team_scratch(0).get_shmem_aligned(sizeof(Scratch), alignof(Scratch)));
    const auto t = static_cast<std::size_t>(team.league_rank());
    const Run own = rounds.rows_of_tile(t);
    const bool first_round = rounds.step == MergeStep::sort_tiles;
    const RunPair parts = first_round ? RunPair{own, {own.last, own.last}} : rounds.parts_of_tile(t);
    const int rank = team.team_rank(), count = static_cast<int>(own.last - own.first);
    const int middle = static_cast<int>(parts.a.last - parts.a.first);

    if (rank == 0) scratch.crossed = 0;
    if (rank <= items) scratch.cells[tile + rank] = Cell();
    Cell held[items];
    HEDDLE_DETAIL_EACH_ITEM
    for (int k = 0; k < items; ++k) {
      const int i = rank + k * threads;
      held[k] = i < count ? read(rounds.from, (i < middle ? parts.a.first : parts.b.first - middle) + i) : Cell();
    }
    HEDDLE_DETAIL_EACH_ITEM
    for (int k = 0; k < items; ++k) scratch.cells[rank + k * threads] = held[k];
    team.team_barrier();

    if (first_round) {
      sort_items(scratch.cells + rank * items, count - rank * items, less);
      team.team_barrier();
    }
    // Groups of threads merge two runs each. After the first round, the whole team is one group.
    for (int group = first_round ? 2 : threads; group <= threads; group *= 2) {
      const int first = (rank & -group) * items, width = group / 2 * items;
      if (first_round && width >= count) break;
      merge(team, scratch, first, first_round ? heddle::min(first + width, count) : middle,
            heddle::min(first + 2 * width, count), width, less);
    }

    const R& to = first_round && !rounds.into_spare ? rounds.from : rounds.to;
    HEDDLE_DETAIL_EACH_ITEM
    for (int k = 0; k < items; ++k) {
      const int i = rank + k * threads;
      if (i < count) write(to, own.first + i, scratch.cells[i]);
    }
  }

  HEDDLE_FORCEINLINE_FUNCTION static Cell read(const R& rows, std::size_t i) {
    if constexpr (R::has_values)
      return rows.take(i);
    else
      return {rows.keys[i]};
  }
  HEDDLE_FORCEINLINE_FUNCTION static void write(const R& rows, std::size_t i, const Cell& cell) {
    rows.keys[i] = cell.key;
    if constexpr (R::has_values) rows.values[i] = cell.value;
  }

  /// Sorts a thread's own cells, of which at most `count` are rows, by swapping neighbours.
  HEDDLE_FORCEINLINE_FUNCTION static void sort_items(Cell* cells, int count, Compare& less) {
    if (count < 2) return;
    Cell held[items];
    HEDDLE_DETAIL_EACH_ITEM
    for (int k = 0; k < items; ++k) held[k] = cells[k];
    HEDDLE_DETAIL_EACH_ITEM
    for (int pass = 0; pass < items; ++pass) {
      HEDDLE_DETAIL_EACH_ITEM
      for (int k = 1 + pass % 2; k < items; k += 2) {
        Cell a = held[k - 1], b = held[k];
        const bool swaps = k < count && less(b.key, a.key);
        held[k - 1] = swaps ? b : a;
        held[k] = swaps ? a : b;
      }
    }
    HEDDLE_DETAIL_EACH_ITEM
    for (int k = 0; k < items; ++k) cells[k] = held[k];
  }

  /// Merges the cells [first, middle) and [middle, last). The whole team calls it, and each thread fills its own cells.
  template <class Team>
  HEDDLE_FORCEINLINE_FUNCTION static void merge(const Team& team, Scratch& scratch, int first, int middle, int last,
                                                int width, Compare& less) {
    Cell* const cells = scratch.cells;
    const int rank = team.team_rank(), out = rank * items;
    Cell held[items];
    int i = 0;
    if (out < last) {
      i = heddle::max(first, out + middle - last);
      for (int high = heddle::min(out, middle); i < high;) {
        const int probe = (i + high) >> 1;
        if (less(cells[middle + out - 1 - probe].key, cells[probe].key))
          high = probe;
        else
          i = probe + 1;
      }
      scratch.cuts[rank] = i;
      int j = middle + out - i;
      Cell a = cells[i], b = cells[j];
      HEDDLE_DETAIL_EACH_ITEM
      for (int k = 0; k < items; ++k) {
        const bool second = j < last && (i >= middle || less(b.key, a.key));
        held[k] = second ? b : a;
        if (second)
          b = cells[++j];
        else
          a = cells[++i];
      }
    }
    team.team_barrier();
    if (out + items < last && i != scratch.cuts[rank + 1]) heddle::atomic_store(&scratch.crossed, width);
    team.team_barrier();
    if (out < last && scratch.crossed != width) {
      HEDDLE_DETAIL_EACH_ITEM
      for (int k = 0; k < items; ++k) cells[out + k] = held[k];
    }
    team.team_barrier();
  }
};

template <class Space, class R, class Less>
void block_sort(const Space& space, const R& rows, std::size_t count, const Less& less) {
  using Kernel = BlockSort<R, Less>;
  using Scratch = typename Kernel::Scratch;
  TeamPolicy<Space, LaunchBounds<Kernel::threads>> teams(space, detail::divide_up(count, std::size_t{Kernel::tile}),
                                                         Kernel::threads);
  teams.set_scratch_size(0, PerTeam(sizeof(Scratch) + alignof(Scratch)));
  sorting::merge_in_rounds<false>(space, rows, count, Kernel::tile, less, [&](const typename Kernel::Rounds& rounds) {
    heddle::parallel_for("heddle::sort", teams, Kernel{rounds});
  });
}

}  // namespace heddle::detail::sorting

#undef HEDDLE_DETAIL_EACH_ITEM
