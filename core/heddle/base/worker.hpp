// What the calling host thread is doing.
#pragma once

#include <heddle/base/macros.hpp>

namespace heddle::detail {

struct Call;

struct WorkerState {
  const Call* call = nullptr;  ///< The running launch, for error messages.
  int id = 0;                  ///< Rank in the running launch's thread pool; 0 outside one.
  int sharers = 0;             ///< The threads of the running launch's instance; 0 outside one.
  int holders = 0;             ///< How many iterations can be under way at once: `sharers`, or more on fibers.
  int fiber = 0;               ///< Which of this thread's team members is running.
  bool nested_fibers = false;  ///< This thread alone is on fibers, for a launch inside a kernel.
  bool in_kernel = false;      ///< A user's functor is running.
  bool in_pool = false;        ///< The running launch owns a thread pool, so a nested launch may not take another.
  bool borrows = false;        ///< A functor is being copied for a launch, so copies of a View count no reference.
  /// In a launch on a space's default instance, 2 if the launch may use the thread pool and otherwise 1. It is 0
  /// anywhere else. While it is not 0, no other thread has the same `family` and `id`.
  unsigned char family = 0;
  /// Set when a kernel's results depend on which thread runs which iteration, as with a token or a random pool.
  /// Measured times then never change how the iterations are distributed.
  bool keeps_place = false;
};

/// No thread-local of ours is initial-exec: the loader has room for only a few modules that have one.
extern constinit thread_local WorkerState this_worker;

// Code that a kernel can inline reads the state through running_worker. In an executable that is a plain load. In
// position-independent code each use of a thread-local is a call that compilers leave inside a loop, but they do merge
// repeated calls of a const function. So look_up_worker calls one before the loop, and the calls inside reuse its
// result.
[[gnu::const]] WorkerState& address_of_worker() noexcept;
#if defined(__PIC__) && !defined(__PIE__)
HEDDLE_DETAIL_INLINE inline WorkerState& running_worker() { return address_of_worker(); }
HEDDLE_DETAIL_INLINE inline void look_up_worker() { asm volatile("" : : "r"(&address_of_worker())); }
#else
HEDDLE_DETAIL_INLINE inline WorkerState& running_worker() { return this_worker; }
HEDDLE_DETAIL_INLINE inline void look_up_worker() {}
#endif

/// Saves the worker's `id`, `sharers` and `holders` around a call on a slow path, and stores them again. No call
/// changes them, but the store lets the compiler know that. It can then read them once before a loop, and Clang makes a
/// copy of the loop that has no slow path.
struct SamePlace {
  [[gnu::always_inline]] ~SamePlace() {
    running_worker().id = id;
    running_worker().sharers = sharers;
    running_worker().holders = holders;
  }
  int id = running_worker().id, sharers = running_worker().sharers, holders = running_worker().holders;
};

/// A member of a class that keeps something for each thread. A launch whose functor holds one always forks.
struct KeepsPlace {
  KeepsPlace() = default;
  HEDDLE_FORCEINLINE_FUNCTION KeepsPlace(const KeepsPlace& /*other*/) noexcept {
    HEDDLE_IF_ON_HOST((running_worker().keeps_place = true;))
  }
  KeepsPlace& operator=(const KeepsPlace&) = default;
};

}  // namespace heddle::detail
