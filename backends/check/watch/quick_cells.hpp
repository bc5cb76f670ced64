// The steps of the quick paths that the hooks share with the detector, which takes them for a word of several cells.
#pragma once

#include <cstdint>

#include <heddle/backends/check/watch/hook_state.hpp>

namespace heddle::detail::check {

/// Whether a record is a plain access by the running thread, since it last synchronised.
[[gnu::always_inline]] inline bool is_own(Record record) {
  return (record ^ kernel_state.now) < Record{2} << site_bits;
}

/// Called at a launch's first access to a cell. With a hook at each access, the processor does not prefetch far enough.
[[gnu::always_inline]] inline void prefetch_ahead(const ShadowCell& cell, const void* address) {
  __builtin_prefetch(&cell + 192, 1);
  __builtin_prefetch(static_cast<const char*>(address) + 1536);
}

/// Notes a plain read if nothing in the cell can race with it, and is false otherwise.
[[gnu::always_inline]] inline bool reads_cell_quickly(ShadowCell& cell, const void* address, std::uintptr_t code) {
  const Record settled = kernel_state.settled;
  if (cell.write >= settled || cell.write < written_long_ago) [[unlikely]]
    return is_own(cell.write);
  if (cell.others[1] >= settled) return cell.others[1] < kernel_state.finished && use_of(cell.others[1]) == Use::read;
  if (cell.others[0] < settled)
    prefetch_ahead(cell, address);
  else if (!is_own(cell.others[0]))
    cell.others[1] = cell.others[0];
  cell.others[0] = kernel_state.now | site_at(code);
  return true;
}

}  // namespace heddle::detail::check
