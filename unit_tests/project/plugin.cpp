// A module that holds Heddle beside large thread-locals of its own. plugins.py loads many copies.
#include <atomic>

#include <heddle/containers/scatter_view.hpp>
#include <heddle/core.hpp>

namespace {

thread_local volatile char own_state[16 << 10];
std::atomic<long> lookups{0};

}  // namespace

// The linker sends the module's look-ups of thread-locals through here.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void* __real___tls_get_addr(void* variable);
extern "C" __attribute__((visibility("hidden"))) void* __wrap___tls_get_addr(void* variable) {
  ++lookups;
  return __real___tls_get_addr(variable);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

extern "C" long count_lookups() { return lookups; }

/// Counts the odd numbers below n, in a kernel that reads the worker's state in every usual way.
extern "C" long count_odd(int n) {
  using namespace heddle;
  if (!is_initialized()) initialize();  // Modules share the runtime of a shared library.
  own_state[0] = 1;
  const View<long*> ones("ones", n), total("total", 1);
  deep_copy(ones, 1);
  const Experimental::ScatterView<long*> scattered(total);
  const Experimental::UniqueToken<> tokens;
  parallel_for(n, [=](int i) {
    if (i % 2 == 0) return;
    const int token = tokens.acquire();
    const View<const long*> copy = ones;
    scattered.access()(0) += copy(i);
    tokens.release(token);
  });
  Experimental::contribute(total, scattered);
  return total(0);
}
