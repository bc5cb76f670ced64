// Support for the child of a `fork()`. It has only the thread that forked, so a lock that another thread held would
// stay locked.
#pragma once

#include <memory>
#include <mutex>

namespace heddle::detail {

/// Guards the library's small process-wide tables. fork() waits for it, so a child finds them whole. Its holder takes
/// no other lock, and runs none of the program's code.
extern constinit std::mutex tables_mutex;

/// Has the child of each later fork() call `action` first.
void in_forked_children(void (*action)());

/// For such an action: resets a mutex to unlocked. This is for mutexes that are held too long for fork() to wait.
template <class Mutex>
void forget_holder(Mutex& mutex) {
  std::construct_at(&mutex);
}

}  // namespace heddle::detail
