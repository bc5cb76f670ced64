#include <heddle/machine/forking.hpp>

#include <pthread.h>

namespace heddle::detail {

constinit std::mutex tables_mutex;

namespace {

void lock_tables() { tables_mutex.lock(); }
void unlock_tables() { tables_mutex.unlock(); }

// Handlers lock in the reverse of the order in which they were added. Added at load time, ours comes after those of
// the program, whose threads may call us with their own locks held.
[[gnu::constructor]] void guard_tables_across_forks() { pthread_atfork(lock_tables, unlock_tables, unlock_tables); }

}  // namespace

void in_forked_children(void (*action)()) { pthread_atfork(nullptr, nullptr, action); }

}  // namespace heddle::detail
