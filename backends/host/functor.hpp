// The copies of a functor that a launch runs.
//
// The user's functor keeps its Views alive for the whole launch, so the Views in these copies only borrow. Copies of
// those, such as subviews, then count no reference either.
#pragma once

#include <new>
#include <type_traits>

#include <heddle/backends/host/scratch.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/worker.hpp>

namespace heddle::detail::host {

/// Whether each worker gets a copy of its own. A functor that is large, or whose copy may allocate, is shared.
template <class Functor>
inline constexpr bool is_private = std::is_nothrow_copy_constructible_v<Functor> && sizeof(Functor) <= 1024;

template <class Functor>
HEDDLE_DETAIL_INLINE inline Functor* copy_borrowing(void* place, const Functor& original) {
  struct Borrowing {
    HEDDLE_DETAIL_INLINE Borrowing() { this_worker.borrows = true; }
    HEDDLE_DETAIL_INLINE ~Borrowing() { this_worker.borrows = false; }
  } const borrowing;
  return ::new (place) Functor(original);
}

/// What a worker runs. No store can reach a private copy, so its pointers and extents stay in registers.
template <class Functor, bool = is_private<Functor>>
struct WorkerFunctor {
  [[gnu::flatten]] explicit WorkerFunctor(const void* original) {
    copy_borrowing(&functor, *static_cast<const Functor*>(original));
  }
  [[gnu::flatten]] ~WorkerFunctor() { functor.~Functor(); }
  union {
    Functor functor;
  };
};
template <class Functor>
struct WorkerFunctor<Functor, false> {
  HEDDLE_DETAIL_INLINE explicit WorkerFunctor(const void* shared) : functor(*static_cast<const Functor*>(shared)) {}
  const Functor& functor;
};

/// What the workers are given: the user's own functor, or one copy of it if they are to share one that may hold Views.
template <class Functor, bool = !is_private<Functor> && std::is_copy_constructible_v<Functor> &&
                                !std::is_trivially_destructible_v<Functor>>
struct LaunchFunctor {
  HEDDLE_DETAIL_INLINE explicit LaunchFunctor(const Functor& original) : functor(&original) {}
  const Functor* functor;
};
template <class Functor>
struct LaunchFunctor<Functor, true> {
  explicit LaunchFunctor(const Functor& original) : functor(copy_borrowing(memory.data(), original)) {}
  ~LaunchFunctor() { functor->~Functor(); }
  Scratch memory{sizeof(Functor), alignof(Functor)};
  const Functor* functor;
};

}  // namespace heddle::detail::host
