// What the calling host thread is doing.
#pragma once

#include <heddle/base/macros.hpp>

namespace heddle::detail {

struct Call;

struct WorkerState {
  const Call* call = nullptr;  ///< The running launch, for error messages.
  int id = 0;                  ///< Rank in the running launch's thread pool; 0 outside one.
  int sharers = 0;             ///< How many iterations of the running launch can be under way at once.
  bool in_kernel = false;      ///< A user's functor is running.
  bool in_pool = false;        ///< The running launch owns a thread pool, so a nested launch may not take another.
  bool borrows = false;        ///< A functor is being copied for a launch, so copies of a View count no reference.
  /// 1 or 2 in a launch on a space's default instance, and else 0. While it is not 0, no other thread has the same
  /// `family` and `id`.
  unsigned char family = 0;
  /// Set by a kernel whose results depend on which thread runs which iteration. Timing then never moves it.
  bool keeps_place = false;
};

HEDDLE_DETAIL_INITIAL_EXEC extern constinit thread_local WorkerState this_worker;

/// For the scope of a call on a slow path. No call changes the worker's place, and storing it again tells the compiler
/// so: it can then read the place once before a loop, and Clang makes a copy of the loop that has no slow path.
struct SamePlace {
  [[gnu::always_inline]] ~SamePlace() {
    this_worker.id = id;
    this_worker.sharers = sharers;
  }
  int id = this_worker.id, sharers = this_worker.sharers;
};

}  // namespace heddle::detail
