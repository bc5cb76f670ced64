// Comparison sorts for one thread. Each checks its bounds, so even an inconsistent comparator loses no row.
#pragma once

#include <cstddef>

#include <heddle/algorithms/sorting/rows.hpp>
#include <heddle/base/minmax.hpp>

namespace heddle::detail::sorting {

/// The rows [first, last).
struct Run {
  std::size_t first, last;
};

/// Orders the rows that are `gap` apart. Stable when that is 1.
template <class R, class Less>
HEDDLE_FORCEINLINE_FUNCTION void insertion_sort(const R& rows, Run run, Less& less, std::size_t gap = 1) {
  for (std::size_t i = run.first + gap; i < run.last; ++i) {
    if (!less(rows.keys[i], rows.keys[i - gap])) continue;
    auto row = rows.take(i);
    std::size_t hole = i;
    do {
      rows.move(hole, rows, hole - gap);
      hole -= gap;
    } while (hole >= run.first + gap && less(row.key, rows.keys[hole - gap]));
    rows.put(hole, row);
  }
}

/// Shell's sort, for callers with no memory to spare.
template <class R, class Less>
HEDDLE_FUNCTION void sort_in_place(const R rows, std::size_t count, Less less) {
  for (std::size_t gap = count / 3; gap > 4; gap = gap * 4 / 11)
    sorting::insertion_sort(rows, {0, count}, less, gap | 1);
  sorting::insertion_sort(rows, {0, count}, less);
}

template <class R>
HEDDLE_FORCEINLINE_FUNCTION void move_run(const R& from, Run run, const R& to, std::size_t& out) {
  for (std::size_t i = run.first; i < run.last; ++i) to.move(out++, from, i);
}

/// Of equal rows, those of `a` go first.
template <class R, class Less>
HEDDLE_FUNCTION void merge(const R from, Run a, Run b, const R to, std::size_t out, Less& less) {
  if (a.first < a.last && b.first < b.last) {
    if (less(from.keys[b.last - 1], from.keys[a.first])) {
      sorting::move_run(from, b, to, out);
      b.first = b.last;
    } else if (less(from.keys[b.first], from.keys[a.last - 1])) {
      // Arithmetic in place of a branch, which random keys would mispredict half of the time.
      while (a.first < a.last && b.first < b.last) {
        const std::size_t second = less(from.keys[b.first], from.keys[a.first]) ? 1 : 0;
        to.move(out++, from, a.first ^ ((a.first ^ b.first) & (0 - second)));
        b.first += second;
        a.first += 1 - second;
      }
    }
  }
  sorting::move_run(from, a, to, out);
  sorting::move_run(from, b, to, out);
}

/// A stable merge sort, which uses the same run of `spare`, and leaves its result there if asked.
template <class R, class Less>
HEDDLE_FUNCTION void sort_run(const R rows, const R spare, Run run, Less& less, bool into_spare) {
  constexpr std::size_t shortest = 8;
  for (std::size_t i = run.first; i < run.last; i += shortest)
    sorting::insertion_sort(rows, {i, heddle::min(i + shortest, run.last)}, less);
  bool in_spare = false;
  for (std::size_t width = shortest; width < run.last - run.first; width *= 2, in_spare = !in_spare) {
    for (std::size_t i = run.first; i < run.last; i += 2 * width) {
      const std::size_t middle = heddle::min(i + width, run.last), end = heddle::min(middle + width, run.last);
      sorting::merge(in_spare ? spare : rows, {i, middle}, {middle, end}, in_spare ? rows : spare, i, less);
    }
  }
  std::size_t out = run.first;
  if (in_spare != into_spare) sorting::move_run(in_spare ? spare : rows, run, in_spare ? rows : spare, out);
}

}  // namespace heddle::detail::sorting
