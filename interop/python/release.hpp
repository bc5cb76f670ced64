// Releases Python's arrays from any thread, at any time.
#pragma once

#include <nanobind/ndarray.h>

#include <atomic>
#include <utility>

#include <heddle/interop/arrays/ownership.hpp>

namespace heddle::detail::arrays {

using PythonArray = nanobind::ndarray<nanobind::ro>;

struct [[gnu::visibility("hidden")]] HeldArray {
  PythonArray array;
  HeldArray* next = nullptr;
};

/// The arrays whose last View ended without the GIL. The list has no lock, since a fork() could leave one held.
inline constinit std::atomic<HeldArray*> abandoned_arrays{nullptr};

/// Whether this thread holds the GIL. False under the stable ABI, which cannot tell.
inline bool holds_gil() {
#ifdef HEDDLE_DETAIL_STABLE_PYTHON
  return false;
#else
  // PyGILState_Check alone is true after the interpreter has ended.
  return PyGILState_GetThisThreadState() != nullptr && PyGILState_Check() != 0;
#endif
}

/// The caller holds the GIL.
inline void release_abandoned() noexcept {
  for (HeldArray* held = abandoned_arrays.exchange(nullptr); held != nullptr;) delete std::exchange(held, held->next);
}

/// Releases an array now if this thread holds the GIL, and otherwise queues it. It never waits for the GIL, whose
/// holder may be waiting for this thread. Once the interpreter has ended, the array is never released.
inline void release_held(void* erased) {
  auto* const held = static_cast<HeldArray*>(erased);
  if (holds_gil()) return delete held;
  HeldArray* first = abandoned_arrays.load();
  do {
    held->next = first;
  } while (!abandoned_arrays.compare_exchange_weak(first, held));
  if (first != nullptr || Py_IsInitialized() == 0) return;
  // If Python's queue is full, the next call that takes a View does it.
  Py_AddPendingCall(
      [](void* /*nothing*/) {
        release_abandoned();
        return 0;
      },
      nullptr);
}

inline ArrayOwner owner_of(PythonArray array) { return {new HeldArray{std::move(array)}, release_held}; }

}  // namespace heddle::detail::arrays
