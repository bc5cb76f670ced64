// The callbacks of a tool or of the program, and the rules for calling them.
#pragma once

#include <mutex>

#include <heddle/tools/interface.hpp>

namespace heddle::detail::tools {

using Tools::Experimental::EventSet;

/// Tools are not written for threads, so `calling` is held during every callback.
struct Callbacks {
  std::recursive_mutex calling;  ///< Guards what follows.
  EventSet set{};
  EventSet of_library{};  ///< What a loaded library defines, whether or not the program has replaced it.
  bool paused = false;
  bool fencing = true;    ///< Whether the tool wants all work complete at the borders of kernels and regions.
  long open_regions = 0;  ///< As the tool has seen them.

  /// To be called after `set` or `paused` changes, or the recorder starts or stops.
  void changed();
};
Callbacks& callbacks();

// A tool declares the interface's C types for itself, so Clang's UBSan would take its functions for others.
#ifdef __clang__
#define HEDDLE_DETAIL_CALLS_C __attribute__((no_sanitize("function")))
#else
#define HEDDLE_DETAIL_CALLS_C
#endif

/// Calls the callback, if there is one, and returns whether it did.
template <class Function, class... Args>
HEDDLE_DETAIL_CALLS_C bool tell(Function EventSet::*event, Args... args) {
  Callbacks& state = callbacks();
  const std::scoped_lock lock(state.calling);
  if (state.paused || state.set.*event == nullptr) return false;
  (state.set.*event)(args...);
  return true;
}

/// Whether the callback is there, and wants a global fence before it.
template <class Function>
bool wants_fence(Function EventSet::*event) {
  Callbacks& state = callbacks();
  const std::scoped_lock lock(state.calling);
  return state.fencing && !state.paused && state.set.*event != nullptr;
}

template <class Function>
bool is_of_library(Function EventSet::*event) {
  Callbacks& state = callbacks();
  const std::scoped_lock lock(state.calling);
  return state.set.*event == state.of_library.*event;
}

}  // namespace heddle::detail::tools
