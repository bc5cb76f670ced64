// Picks the sort for a space, a type of key and an order.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/algorithms/sorting/block_sort.hpp>
#include <heddle/algorithms/sorting/cub.hpp>
#include <heddle/algorithms/sorting/merge_sort.hpp>
#include <heddle/algorithms/sorting/radix.hpp>

namespace heddle::detail::sorting {

template <class R>
inline constexpr RowFormat format_of{std::is_floating_point_v<typename R::Key> ? KeyKind::floating_point
                                     : std::is_signed_v<typename R::Key>       ? KeyKind::signed_integer
                                                                               : KeyKind::unsigned_integer,
                                     sizeof(typename R::Key), R::has_values ? sizeof(typename R::Value) : 0};

/// Whether the bits of the keys give their order, and the values can be moved as bytes.
template <class R, class Less>
inline constexpr bool sorts_by_bits = std::is_same_v<Less, Ascending>&& std::is_arithmetic_v<typename R::Key> &&
                                      sizeof(typename R::Key) <= 8 && std::is_trivially_copyable_v<typename R::Value>;

template <class Space>
void share_tasks(const void* space, std::size_t tasks, Task task) {
  const LongRange<Space, Schedule<Dynamic>> policy(*static_cast<const Space*>(space), 0, tasks, ChunkSize(1));
  heddle::parallel_for("heddle::sort", policy, task);
}

template <class Space, class R>
void sort_on_host(const Space& space, const R& rows, std::size_t count) {
  RawRows raw{reinterpret_cast<char*>(rows.keys.data), rows.keys.stride * sizeof(typename R::Key)};
  if constexpr (R::has_values) {
    raw.values = reinterpret_cast<char*>(rows.values.data);
    raw.value_step = rows.values.stride * sizeof(typename R::Value);
  }
  sorting::radix_sort({static_cast<unsigned>(space.impl_thread_pool_size()), &space, share_tasks<Space>}, format_of<R>,
                      raw, count);
}

/// Stable on every path.
template <class Space, class R, class Less>
void sort_rows(const Space& space, const R& rows, std::size_t count, const Less& less) {
  if (count < 2) return;
  if constexpr (sorts_by_bits<R, Less> && runs_on_host<Space> && format_of<R>.radix_sorts())
    sorting::sort_on_host(space, rows, count);
#ifdef HEDDLE_DETAIL_HAS_CUB
  else if constexpr (sorts_by_bits<R, Less> && std::is_same_v<Space, Cuda> && !R::strided &&
                     sizeof(typename R::Value) <= 16)
    sorting::radix_sort_by_cub(space, rows, count);
  else if constexpr (std::is_same_v<Space, Cuda> && fits_in_block<typename R::Key> && fits_in_block<typename R::Value>)
    sorting::block_sort(space, rows, count, less);
#endif
  else
    sorting::merge_sort(space, rows, count, less);
}

}  // namespace heddle::detail::sorting
