// Sorts inside a team's kernel. They work in place, are not stable, and end in a barrier of those who take part.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstddef>

#include <heddle/algorithms/launch.hpp>
#include <heddle/algorithms/sorting/serial.hpp>

namespace heddle {
namespace detail::sorting {

/// One layer of Batcher's bitonic network, in the form whose comparisons all point one way. Rows past the end can then
/// be treated as the greatest and skipped, so the count need not be a power of two.
template <class R, class Less>
struct NetworkLayer {
  R rows;
  Less& less;
  std::size_t count, half, partner_mask;

  HEDDLE_FUNCTION void operator()(std::size_t pair) const {
    const std::size_t low = 2 * pair - (pair & (half - 1)), high = low ^ partner_mask;
    if (high >= count || !less(rows.keys[high], rows.keys[low])) return;
    auto row = rows.take(low);
    rows.move(low, rows, high);
    rows.put(high, row);
  }
};

template <bool WholeTeam, class Team, class R, class Less>
HEDDLE_FUNCTION void sort_nested(const Team& team, const R& rows, std::size_t count, Less& less) {
  if constexpr (runs_on_host<typename Team::execution_space>) {
    // The network's extra comparisons pay only when many threads share them.
    if (!WholeTeam || team.team_size() < 8) {
      if (WholeTeam) team.team_barrier();
      if (!WholeTeam || team.team_rank() == 0) sorting::sort_in_place(rows, count, less);
      if (WholeTeam) team.team_barrier();
      return;
    }
  }
  if (WholeTeam) team.team_barrier();
  const std::size_t pairs = heddle::bit_ceil(count) / 2;
  for (std::size_t sorted = 1; sorted < count; sorted *= 2) {
    for (std::size_t half = sorted; half > 0; half /= 2) {
      const NetworkLayer<R, Less> layer{rows, less, count, half, half == sorted ? 2 * half - 1 : half};
      if constexpr (WholeTeam) {
        heddle::parallel_for(heddle::TeamVectorRange(team, pairs), layer);
        team.team_barrier();
      } else {
        heddle::parallel_for(heddle::ThreadVectorRange(team, pairs), layer);
      }
    }
  }
}

}  // namespace detail::sorting

namespace Experimental {

/// Sorts a View of rank 1 in place, not stably. Every thread of the team calls it.
template <detail::TeamMember Team, class Keys, class Less = detail::sorting::Ascending>
HEDDLE_FUNCTION void sort_team(const Team& team, const Keys& keys, Less less = {}) {
  detail::sorting::sort_nested<true>(team, detail::sorting::rows_of(detail::sorting::column_of(keys)), keys.extent(0),
                                     less);
}
/// Like `sort_team`, and moves each value along with its key. It is an error if the lengths differ.
template <detail::TeamMember Team, class Keys, class Values, class Less = detail::sorting::Ascending>
HEDDLE_FUNCTION void sort_by_key_team(const Team& team, const Keys& keys, const Values& values, Less less = {}) {
  detail::sorting::sort_nested<true>(team, detail::sorting::paired_rows("sort_by_key_team", keys, values),
                                     keys.extent(0), less);
}

/// Sorts a View of rank 1 in place, not stably. One thread calls it, with all its vector lanes.
template <detail::TeamMember Team, class Keys, class Less = detail::sorting::Ascending>
HEDDLE_FUNCTION void sort_thread(const Team& team, const Keys& keys, Less less = {}) {
  detail::sorting::sort_nested<false>(team, detail::sorting::rows_of(detail::sorting::column_of(keys)), keys.extent(0),
                                      less);
}
/// Like `sort_thread`, and moves each value along with its key. It is an error if the lengths differ.
template <detail::TeamMember Team, class Keys, class Values, class Less = detail::sorting::Ascending>
HEDDLE_FUNCTION void sort_by_key_thread(const Team& team, const Keys& keys, const Values& values, Less less = {}) {
  detail::sorting::sort_nested<false>(team, detail::sorting::paired_rows("sort_by_key_thread", keys, values),
                                      keys.extent(0), less);
}

}  // namespace Experimental
}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
