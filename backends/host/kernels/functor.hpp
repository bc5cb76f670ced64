// The copy of a functor that a launch runs.
//
// There is one, made and destroyed by the caller, and every thread runs it. So a `mutable` member is one object, and
// the user's functor is left as it was. That functor keeps its Views alive for the whole launch, so the Views in the
// copy only borrow. Copies of those, such as subviews, then count no reference either.
#pragma once

#include <new>
#include <type_traits>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/memory/scratch.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/worker.hpp>

namespace heddle::detail::host {

/// Also tells the launch whether the functor holds a KeepsPlace.
template <class Functor>
[[gnu::flatten]] inline Functor* copy_borrowing(void* place, const Functor& original, Launch& launch) {
  struct Borrowing {
    HEDDLE_DETAIL_INLINE explicit Borrowing(bool& kept) : keeps_place(kept) {
      running_worker().borrows = true;
      running_worker().keeps_place = false;
    }
    HEDDLE_DETAIL_INLINE ~Borrowing() {
      keeps_place = running_worker().keeps_place;
      running_worker().borrows = false;
      running_worker().keeps_place = outer;
    }
    bool& keeps_place;
    bool outer = running_worker().keeps_place;
  } const borrowing(launch.always_forks);
  return ::new (place) Functor(original);
}

/// Room for a functor: on the stack, unless it is large.
template <class Functor, bool = sizeof(Functor) <= 4096>
struct FunctorRoom {
  HEDDLE_DETAIL_INLINE void* data() { return bytes; }
  alignas(Functor) char bytes[sizeof(Functor)];
};
template <class Functor>
struct FunctorRoom<Functor, false> : Scratch {
  FunctorRoom() : Scratch(sizeof(Functor), alignof(Functor)) {}
};

template <class Functor, bool = std::is_copy_constructible_v<Functor>>
struct LaunchFunctor {
  HEDDLE_DETAIL_INLINE LaunchFunctor(const Functor& original, Launch& launch)
      : functor(host::copy_borrowing(room.data(), original, launch)) {}
  HEDDLE_DETAIL_INLINE ~LaunchFunctor() { functor->~Functor(); }
  FunctorRoom<Functor> room;
  const Functor* functor;
};
/// One that cannot be copied is run as it is. It does not say what it holds, so it may keep its place.
template <class Functor>
struct LaunchFunctor<Functor, false> {
  HEDDLE_DETAIL_INLINE LaunchFunctor(const Functor& original, Launch& launch) : functor(__builtin_addressof(original)) {
    launch.always_forks = true;
  }
  const Functor* functor;
};

}  // namespace heddle::detail::host
