// What the hooks share.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/backends/check/device.hpp>
#include <heddle/backends/check/watch/detector.hpp>

namespace heddle::detail::check {

inline bool is_kernels_code() { return hook_state.in_kernel && !hook_state.busy; }

[[gnu::noinline]] inline void on_kernel_access(Extent extent, Use use, std::uintptr_t code) {
  if (hook_state.busy || extent.bytes == 0) return;
  const Unwatched unwatched;
  detector->access(extent, use, code);
}

/// Returns at once for an access that cannot be a bug: a kernel's to its own stack, arguments or constants, or the
/// host's to ordinary memory that no copy is filling.
[[gnu::always_inline]] inline void on_access(const volatile void* pointer, std::size_t bytes, Use use,
                                             std::uintptr_t code) {
  const std::uintptr_t address = address_of(pointer);
  if (hook_state.in_kernel) {
    if (!kernel_state.stack.holds(address) && !kernel_state.arguments.holds(address) &&
        !kernel_state.constants.holds(address))
      on_kernel_access({address, bytes}, use, code);
  } else if (arena.memory.holds(address) ||
             Extent{awaited.start.load(std::memory_order_relaxed), awaited.bytes.load(std::memory_order_relaxed)}.holds(
                 address)) {
    on_host_access({address, bytes}, use, code);
  }
}

}  // namespace heddle::detail::check
