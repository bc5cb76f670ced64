// Check's kernels are host code, so which side a function is on is a question for run time.
#pragma once

#include <type_traits>

#include <heddle/backends/host/primitives.hpp>

#define HEDDLE_FUNCTION
#define HEDDLE_IF_ON_HOST(code)                  \
  {                                              \
    if (!::heddle::detail::check::on_device()) { \
      HEDDLE_DETAIL_UNWRAP code                  \
    }                                            \
  }
#define HEDDLE_IF_ON_DEVICE(code)               \
  {                                             \
    if (::heddle::detail::check::on_device()) { \
      HEDDLE_DETAIL_UNWRAP code                 \
    }                                           \
  }

#define HEDDLE_DETAIL_ATOMICS check_atomics
#define HEDDLE_DETAIL_SIMT_HEADER <heddle/backends/check/simt.hpp>

namespace heddle::detail {
namespace check {

/// Whether this host thread is running the emulated device's threads.
extern constinit thread_local bool emulating __attribute__((tls_model("initial-exec")));

[[gnu::always_inline]] constexpr bool on_device() { return !std::is_constant_evaluated() && emulating; }

/// Counts an atomic operation of a kernel, and sometimes lets other threads run first, as they might on a GPU.
void before_atomic(bool writes);

}  // namespace check

namespace check_atomics {

using host_atomics::fence;
using host_atomics::native;

[[gnu::always_inline]] inline void note(bool writes = true) {
  if (check::on_device()) check::before_atomic(writes);
}

template <class Word>
Word load(const void* address) {
  note(false);
  return host_atomics::load<Word>(address);
}
template <class Word>
void store(void* address, Word word) {
  note();
  host_atomics::store(address, word);
}
template <class Word>
Word exchange(void* address, Word word) {
  note();
  return host_atomics::exchange(address, word);
}
template <class Word>
bool compare_exchange(void* address, Word& expected, Word desired) {
  note();
  return host_atomics::compare_exchange(address, expected, desired);
}
template <AtomicOp op, class T>
T fetch(T* address, T operand) {
  note();
  return host_atomics::fetch<op>(address, operand);
}
template <class Action>
auto exclusively(const void* address, Action action) {
  note();
  return host_atomics::exclusively(address, action);
}

}  // namespace check_atomics
}  // namespace heddle::detail
