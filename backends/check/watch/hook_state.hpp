// The little that a hook needs in order to settle most accesses without a call.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <heddle/backends/check/watch/record.hpp>
#include <heddle/base/macros.hpp>

// The address that the running function returns to, which tells where in the program it was called.
#define HEDDLE_DETAIL_CALLER ::heddle::detail::check::address_of(__builtin_return_address(0))

namespace heddle::detail::check {

/// A range of addresses.
struct Extent {
  std::uintptr_t start = 0;
  std::size_t bytes = 0;

  bool holds(std::uintptr_t address) const { return address - start < bytes; }
  bool overlaps(Extent other) const {
    return bytes != 0 && other.bytes != 0 && (holds(other.start) || other.holds(start));
  }
};

inline std::uintptr_t address_of(const volatile void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// Where the device's memory is, and its cells for each size from 1 to 8 bytes. Empty if nothing is watched.
struct Arena {
  Extent memory;
  ShadowCell* cells[4];
};
[[gnu::visibility("hidden")]] extern constinit Arena arena;

/// Bounds the host memory that queued copies have yet to fill.
struct Awaited {
  std::atomic<std::uintptr_t> start, bytes;
};
extern constinit Awaited awaited;

/// The state of the running kernel. It is a global, because reading a thread-local makes a hook save registers.
struct RunningKernel {
  const void* host_thread;              ///< The thread pointer of the one that runs it; null if there is none.
  std::size_t read_limit, write_limit;  ///< The arena's size if such an access may take the quick path, and else 0.
  Record now;                           ///< The running thread's stamp.
  Record settled;                       ///< Lower records come before the running launch.
  Record finished;                      ///< Two reads below this are enough to catch any later write.
  Extent stack, arguments, constants;   ///< What a kernel may touch outside the arena.
};
[[gnu::visibility("hidden")]] extern constinit RunningKernel kernel_state;

/// One for each host thread.
struct HookState {
  bool in_kernel, in_host_node;
  bool busy;  ///< The library's own code is running.
};
extern constinit thread_local HookState hook_state;

/// Turns the hooks off on this thread for a scope. The library is not instrumented, but it calls memcpy, and the linker
/// may give it a program's copy of a template.
class Unwatched {
 public:
  Unwatched() : was_busy_(std::exchange(hook_state.busy, true)) {}
  Unwatched(const Unwatched&) = delete;
  Unwatched& operator=(const Unwatched&) = delete;
  ~Unwatched() { hook_state.busy = was_busy_; }

 private:
  bool was_busy_;
};

}  // namespace heddle::detail::check
