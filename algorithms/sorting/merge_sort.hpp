// A stable parallel merge sort for any execution space. Each iteration sorts one tile, and then fills one in each
// round.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/algorithms/launch.hpp>
#include <heddle/algorithms/sorting/serial.hpp>
#include <heddle/base/rounding.hpp>

namespace heddle::detail::sorting {

/// Room for a second copy of some rows.
template <class Space, class R>
struct Spare {
  Spare(const Space& space, std::size_t count)
      : keys(detail::temporary<typename R::Key>(space, "sort: spare keys", count)) {
    rows.keys = {keys.data(), 1};
    if constexpr (R::has_values) {
      values = detail::temporary<typename R::Value>(space, "sort: spare values", count);
      rows.values = {values.data(), 1};
    }
  }
  View<typename R::Key*, typename Space::memory_space> keys;
  View<typename R::Value*, typename Space::memory_space> values;
  R rows{};
};

enum class MergeStep { sort_tiles, cut, check_cuts, merge };

struct RunPair {
  Run a, b;
};

/// A round merges pairs of sorted runs. A cut is the place on the merge path where a tile of the output starts. All
/// steps are one kernel, so that the comparator is compiled once. Without `MovesRows` it only finds and checks the
/// cuts.
template <class R, class Less, bool MovesRows>
struct MergeSort {
  /// All threads share the comparator, as they do a functor. One that is not const is copied for each tile.
  using Compare =
      std::conditional_t<std::is_invocable_v<const Less&, typename R::Key&, typename R::Key&>, const Less&, Less>;

  R from, to;
  Less order;
  std::size_t count, tile;
  std::size_t* cuts = nullptr;     ///< For each tile, how many rows of the first run precede it.
  std::size_t* crossed = nullptr;  ///< The width of the last round whose cuts crossed.
  std::size_t width = 0;           ///< Of the sorted runs that this round merges in pairs.
  bool into_spare = false;
  MergeStep step = MergeStep::sort_tiles;

  HEDDLE_FUNCTION void operator()(std::size_t t) const {
    Compare less = order;
    const Run own = rows_of_tile(t);
    if (step == MergeStep::cut) {
      const auto [a, b] = runs_around(own);
      cuts[t] = cut(a, b, own.first - a.first, less);
      if (t == 0 && width == tile) *crossed = 0;
    } else if (step == MergeStep::check_cuts) {
      const Run taken = between_cuts(t);
      if (taken.last - taken.first > own.last - own.first) heddle::atomic_store(crossed, width);
    } else if constexpr (MovesRows) {
      if (step == MergeStep::sort_tiles) return sorting::sort_run(from, to, own, less, into_spare);
      const auto [a, b] = parts_of_tile(t);
      sorting::merge(from, a, b, to, own.first, less);
    }
  }

  HEDDLE_FORCEINLINE_FUNCTION Run rows_of_tile(std::size_t t) const {
    return {t * tile, heddle::min(t * tile + tile, count)};
  }

  /// The two runs whose merge fills a tile.
  HEDDLE_FORCEINLINE_FUNCTION RunPair runs_around(Run own) const {
    const std::size_t start = own.first - own.first % (2 * width), middle = heddle::min(start + width, count);
    return {{start, middle}, {middle, heddle::min(middle + width, count)}};
  }

  /// The rows of the first run that go to a tile, counted from the start of that run.
  HEDDLE_FORCEINLINE_FUNCTION Run between_cuts(std::size_t t) const {
    const Run own = rows_of_tile(t);
    const auto [a, b] = runs_around(own);
    return {cuts[t], own.last == b.last ? a.last - a.first : cuts[t + 1]};
  }

  /// The rows of each run that go to a tile.
  HEDDLE_FORCEINLINE_FUNCTION RunPair parts_of_tile(std::size_t t) const {
    const Run own = rows_of_tile(t);
    const auto [a, b] = runs_around(own);
    const Run out{own.first - a.first, own.last - a.first};
    const std::size_t length = a.last - a.first;
    Run taken = between_cuts(t);
    // Cuts cross only without a strict weak order, as with `<` on NaNs. Any cuts that lose no row will then do.
    if (*crossed == width) taken = {heddle::min(out.first, length), heddle::min(out.last, length)};
    return {{a.first + taken.first, a.first + taken.last},
            {b.first + out.first - taken.first, b.first + out.last - taken.last}};
  }

  /// How many of the first `merged` rows of the merge come from `a`.
  HEDDLE_FUNCTION std::size_t cut(Run a, Run b, std::size_t merged, Compare& less) const {
    std::size_t low = merged - heddle::min(merged, b.last - b.first), high = heddle::min(merged, a.last - a.first);
    while (low < high) {
      const std::size_t middle = (low + high) / 2;
      if (less(from.keys[b.first + merged - 1 - middle], from.keys[a.first + middle]))
        high = middle;
      else
        low = middle + 1;
    }
    return low;
  }
};

template <class Space>
std::size_t merge_tile(const Space& space, std::size_t count) {
  if constexpr (runs_on_host<Space>)
    return heddle::max<std::size_t>(count / static_cast<unsigned>(space.impl_thread_pool_size()) + 1, 512);
  else
    return 32;
}

/// `move_rows(kernel)` launches the steps that sort or fill the tiles, if the kernel does not.
template <bool MovesRows, class Space, class R, class Less, class Move>
void merge_in_rounds(const Space& space, const R& rows, std::size_t count, std::size_t tile, const Less& less,
                     const Move& move_rows) {
  const Spare<Space, R> spare(space, count);
  MergeSort<R, Less, MovesRows> kernel{rows, spare.rows, less, count, tile};
  const std::size_t tiles = detail::divide_up(count, kernel.tile);
  const auto cuts = detail::temporary<std::size_t>(space, "sort: cuts", tiles + 1);
  kernel.cuts = cuts.data();
  kernel.crossed = cuts.data() + tiles;
  const auto run = [&](MergeStep step) {
    kernel.step = step;
    if (!MovesRows && (step == MergeStep::sort_tiles || step == MergeStep::merge)) return move_rows(kernel);
    heddle::parallel_for("heddle::sort", LongRange<Space>(space, 0, tiles), kernel);
  };

  kernel.into_spare = heddle::bit_width(tiles - 1) % 2 == 1;  // so that the last round ends in `rows`
  run(MergeStep::sort_tiles);
  if (kernel.into_spare) std::swap(kernel.from, kernel.to);
  for (kernel.width = kernel.tile; kernel.width < count; kernel.width *= 2) {
    run(MergeStep::cut);
    run(MergeStep::check_cuts);
    run(MergeStep::merge);
    std::swap(kernel.from, kernel.to);
  }
}

template <class Space, class R, class Less>
void merge_sort(const Space& space, const R& rows, std::size_t count, const Less& less) {
  sorting::merge_in_rounds<true>(space, rows, count, sorting::merge_tile(space, count), less, [](const auto&) {});
}

}  // namespace heddle::detail::sorting
