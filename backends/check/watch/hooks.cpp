// The functions that -fsanitize=thread makes a compiler call before each load and store, in place of the sanitizer's
// own.
#ifdef HEDDLE_CHECK_INSTRUMENT

#include <bit>
#include <cstddef>
#include <cstdint>

#include <heddle/backends/check/watch/hooks.hpp>
#include <heddle/backends/check/watch/quick_cells.hpp>

namespace heddle::detail::check {
namespace {

[[gnu::always_inline]] inline bool runs_kernel() {
  return __atomic_load_n(&kernel_state.host_thread, __ATOMIC_RELAXED) == __builtin_thread_pointer();
}

[[gnu::always_inline]] inline bool is_kernels_own(const void* address) {
  return kernel_state.stack.holds(address_of(address)) || kernel_state.arguments.holds(address_of(address));
}

/// Out of line and called last, so that the quick paths save no registers.
[[gnu::noinline]] void on_other_access(const void* address, std::size_t bytes, Use use, std::uintptr_t code) {
  on_access(address, bytes, use, code);
}

/// The quick paths do what Detector::check_cell would, where nothing in the cell can race, and are false otherwise. A
/// misaligned address rotates past the limit, and a cell of the wrong size is not in use.
template <int Shift>
[[gnu::always_inline]] inline bool reads_quickly(const void* address) {
  const std::uintptr_t index = std::rotr(address_of(address) - arena.memory.start, Shift);
  if (index >= kernel_state.read_limit >> Shift) [[unlikely]]
    return is_kernels_own(address);
  return reads_cell_quickly(arena.cells[Shift][index], address, HEDDLE_DETAIL_CALLER);
}

template <int Shift>
[[gnu::always_inline]] inline bool writes_quickly(const void* address) {
  const std::uintptr_t index = std::rotr(address_of(address) - arena.memory.start, Shift);
  if (index >= kernel_state.write_limit >> Shift) [[unlikely]]
    return is_kernels_own(address);
  ShadowCell& cell = arena.cells[Shift][index];
  const Record settled = kernel_state.settled;
  if ((cell.write - 1 >= settled - 1 && !is_own(cell.write)) || cell.others[1] >= settled ||
      (cell.others[0] >= settled && !is_own(cell.others[0]))) [[unlikely]]
    return false;
  prefetch_ahead(cell, address);
  cell.write = kernel_state.now | make_record(0, Use::write, HEDDLE_DETAIL_CALLER);
  return true;
}

template <int Shift, Use Kind>
[[gnu::always_inline]] inline void on_word(const void* address) {
  if (runs_kernel() && (writes(Kind) ? writes_quickly<Shift>(address) : reads_quickly<Shift>(address))) [[likely]]
    return;
  on_other_access(address, std::size_t{1} << Shift, Kind, HEDDLE_DETAIL_CALLER);
}

}  // namespace

// NOLINTBEGIN
#define HEDDLE_HOOKS(prefix, bytes, on_load, on_store)          \
  void __tsan_##prefix##read##bytes(void* address) { on_load; } \
  void __tsan_##prefix##write##bytes(void* address) { on_store; }
#define HEDDLE_WORD_HOOKS(prefix, bytes, shift) \
  HEDDLE_HOOKS(prefix, bytes, (on_word<shift, Use::read>(address)), (on_word<shift, Use::write>(address)))
#define HEDDLE_WIDE_HOOKS(prefix, bytes)                                                  \
  HEDDLE_HOOKS(prefix, bytes, on_access(address, bytes, Use::read, HEDDLE_DETAIL_CALLER), \
               on_access(address, bytes, Use::write, HEDDLE_DETAIL_CALLER))
#define HEDDLE_ALL_HOOKS(prefix)  \
  HEDDLE_WORD_HOOKS(prefix, 1, 0) \
  HEDDLE_WORD_HOOKS(prefix, 2, 1) \
  HEDDLE_WORD_HOOKS(prefix, 4, 2) \
  HEDDLE_WORD_HOOKS(prefix, 8, 3) \
  HEDDLE_WIDE_HOOKS(prefix, 16)

extern "C" {

HEDDLE_ALL_HOOKS()
HEDDLE_ALL_HOOKS(unaligned_)

void __tsan_read_range(void* address, std::size_t bytes) { on_access(address, bytes, Use::read, HEDDLE_DETAIL_CALLER); }
void __tsan_write_range(void* address, std::size_t bytes) {
  on_access(address, bytes, Use::write, HEDDLE_DETAIL_CALLER);
}
void __tsan_vptr_read(void** address) { on_access(address, sizeof(void*), Use::read, HEDDLE_DETAIL_CALLER); }
void __tsan_vptr_update(void** address, void*) { on_access(address, sizeof(void*), Use::write, HEDDLE_DETAIL_CALLER); }

/// Every instrumented file calls this before main.
void __tsan_init() { has_instrumented_code = true; }
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}

}  // extern "C"
// NOLINTEND

}  // namespace heddle::detail::check

#endif
