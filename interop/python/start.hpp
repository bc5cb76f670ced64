// Starts Heddle's runtime inside the Python interpreter, and winds it down at exit.
#pragma once

#include <nanobind/nanobind.h>

#include <heddle/core.hpp>
#include <heddle/runtime/guest.hpp>

namespace heddle::python {

/// Starts the runtime that all modules share, unless it is running. Converting an array to a View does this too.
inline void start() {
  if (!detail::start_as_guest()) return;
  // finalize is not called, since Views may outlive the interpreter. C's atexit would be too late, since a finalize
  // hook may use static objects.
  const int refused = Py_AtExit([] {
    if (is_initialized()) detail::wind_down();
  });
  if (refused != 0)
    detail::warn({"Python takes no more exit functions, so finalize hooks and tools will not be ended"});
}

/// As `nanobind::call_guard<Start>`, it starts the runtime for a function that takes no View.
struct Start {
  Start() { start(); }
};

}  // namespace heddle::python
