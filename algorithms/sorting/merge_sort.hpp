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

/// The steps are one kernel, so that the comparator is compiled into one launch.
template <class R, class Less>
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
    const Run own{t * tile, heddle::min(t * tile + tile, count)};
    if (step == MergeStep::sort_tiles) return sorting::sort_run(from, to, own, less, into_spare);

    const std::size_t start = own.first - own.first % (2 * width);
    const Run a{start, heddle::min(start + width, count)}, b{a.last, heddle::min(a.last + width, count)};
    const Run out{own.first - start, own.last - start};
    if (step == MergeStep::cut) {
      cuts[t] = cut(a, b, out.first, less);
      if (t == 0 && width == tile) *crossed = 0;
      return;
    }
    const std::size_t length = a.last - a.first;
    Run taken{cuts[t], own.last == b.last ? length : cuts[t + 1]};
    if (step == MergeStep::check_cuts) {
      if (taken.last - taken.first > out.last - out.first) heddle::atomic_store(crossed, width);
      return;
    }
    // Cuts cross only if the comparator is no order, as `<` on NaNs is not. Any cuts that lose no row will then do.
    if (*crossed == width) taken = {heddle::min(out.first, length), heddle::min(out.last, length)};
    sorting::merge(from, {a.first + taken.first, a.first + taken.last},
                   {b.first + out.first - taken.first, b.first + out.last - taken.last}, to, own.first, less);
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

template <class Space, class R, class Less>
void merge_sort(const Space& space, const R& rows, std::size_t count, const Less& less) {
  const Spare<Space, R> spare(space, count);
  MergeSort<R, Less> kernel{rows, spare.rows, less, count, sorting::merge_tile(space, count)};
  const std::size_t tiles = detail::divide_up(count, kernel.tile);
  const auto cuts = detail::temporary<std::size_t>(space, "sort: cuts", tiles + 1);
  kernel.cuts = cuts.data();
  kernel.crossed = cuts.data() + tiles;
  const auto run = [&](MergeStep step) {
    kernel.step = step;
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

}  // namespace heddle::detail::sorting
