// Giving back what a thread keeps, when it ends.
#pragma once

namespace heddle::detail::host {

/// Has the calling thread run `close` when it ends: once, however often this is called. What `close` empties should be
/// a plain variable with no destructor, so that a launch from a static object's destructor still finds it.
template <void (*close)()>
void at_thread_exit() {
  struct Closer {
    ~Closer() { close(); }
  };
  static thread_local const Closer closer;
}

}  // namespace heddle::detail::host
