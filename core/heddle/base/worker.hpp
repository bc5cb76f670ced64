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
  /// 1 or 2 in a launch on a space's default instance, and else 0. While it is not 0, no other thread has the same
  /// `family` and `id`.
  unsigned char family = 0;
  /// Set by what makes a kernel's results depend on which thread runs which iteration. Timing then never moves it.
  bool keeps_place = false;
};

/// No thread-local of ours is initial-exec: the loader has room for only a few modules that have one.
extern constinit thread_local WorkerState this_worker;

// What a kernel can inline reads the state through running_worker. In an executable that is a plain load. In
// position-independent code each use of a thread-local is a call, which compilers leave in a loop, whereas they do
// merge the calls of a const function. look_up_worker, before the loop, makes the one that the others merge with.
[[gnu::const]] WorkerState& address_of_worker() noexcept;
#if defined(__PIC__) && !defined(__PIE__)
HEDDLE_DETAIL_INLINE inline WorkerState& running_worker() { return address_of_worker(); }
HEDDLE_DETAIL_INLINE inline void look_up_worker() { asm volatile("" : : "r"(&address_of_worker())); }
#else
HEDDLE_DETAIL_INLINE inline WorkerState& running_worker() { return this_worker; }
HEDDLE_DETAIL_INLINE inline void look_up_worker() {}
#endif

/// For the scope of a call on a slow path. No call changes the worker's place, and storing it again tells the compiler
/// so: it can then read the place once before a loop, and Clang makes a copy of the loop that has no slow path.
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
