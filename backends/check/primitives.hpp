// Check's function macros and atomics. Its kernels are host code, so host or device is decided at run time.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/backends/host/primitives.hpp>

/// Marks a function that kernels may call. Check needs no mark.
#define HEDDLE_FUNCTION
/// Runs `code`, given in double parentheses, unless the caller is a kernel on the emulated device.
#define HEDDLE_IF_ON_HOST(code)                  \
  {                                              \
    if (!::heddle::detail::check::on_device()) { \
      HEDDLE_DETAIL_UNWRAP code                  \
    }                                            \
  }
/// Runs `code`, given in double parentheses, only in a kernel on the emulated device.
#define HEDDLE_IF_ON_DEVICE(code)               \
  {                                             \
    if (::heddle::detail::check::on_device()) { \
      HEDDLE_DETAIL_UNWRAP code                 \
    }                                           \
  }

#ifdef HEDDLE_CHECK_INSTRUMENT
#define HEDDLE_DETAIL_WATCHED
#define HEDDLE_DETAIL_ATOMIC_PURPOSE(purpose, address)                                                          \
  const ::heddle::detail::check::PurposeScope purpose_scope(::heddle::detail::check::Purpose::purpose, address, \
                                                            sizeof(*(address)))
#endif

#define HEDDLE_DETAIL_ATOMICS check_atomics
#define HEDDLE_DETAIL_ANY_IN_STEP(vote, site) ::heddle::detail::check::any_in_step(vote, site)
#define HEDDLE_DETAIL_SIMT_HEADER <heddle/backends/check/simt.hpp>

namespace heddle::detail {
namespace check {

/// Whether this host thread is running the emulated device's threads. It is `const` because the answer
/// never changes during one call of a function that asks.
[[gnu::const]] bool is_emulating() noexcept;

[[gnu::always_inline]] constexpr bool on_device() { return !std::is_constant_evaluated() && is_emulating(); }

/// Counts an atomic operation of a kernel, and sometimes lets other threads run first, as they might on a GPU.
void before_atomic(bool writes);

/// In lock step: whether any of the warp's threads that reach this call site together votes true. Otherwise, and on the
/// host, the caller's own vote.
bool any_in_step(bool vote, int site);

/// Heddle builds some updates from compare-and-exchange instructions, and some compare-and-exchanges from a lock.
enum class Purpose : unsigned char { unknown, update, compare };

/// Says what the running thread's atomic instructions are for. The outermost scope decides.
class PurposeScope {
 public:
  PurposeScope(Purpose purpose, const void* address, std::size_t bytes);
  PurposeScope(const PurposeScope&) = delete;
  PurposeScope& operator=(const PurposeScope&) = delete;
  ~PurposeScope();

 private:
  bool is_outermost_;
};

/// Makes the plain accesses of an operation under a lock count as one atomic one.
class WideAtomic {
 public:
  WideAtomic(const void* address, std::size_t bytes, bool writes);
  WideAtomic(const WideAtomic&) = delete;
  WideAtomic& operator=(const WideAtomic&) = delete;
  ~WideAtomic();

 private:
  bool was_busy_;
};

}  // namespace check

namespace check_atomics {

using host_atomics::fence;
using host_atomics::native;

[[gnu::always_inline]] inline void note(bool writes = true) {
  if (check::on_device()) check::before_atomic(writes);
}

template <class Word>
[[gnu::always_inline]] inline Word load(const void* address) {
  note(false);
  return host_atomics::load<Word>(address);
}
template <class Word>
[[gnu::always_inline]] inline void store(void* address, Word word) {
  note();
  host_atomics::store(address, word);
}
template <class Word>
[[gnu::always_inline]] inline Word exchange(void* address, Word word) {
  note();
  return host_atomics::exchange(address, word);
}
template <class Word>
[[gnu::always_inline]] inline bool compare_exchange(void* address, Word& expected, Word desired) {
  note();
  return host_atomics::compare_exchange(address, expected, desired);
}
template <AtomicOp op, class T>
[[gnu::always_inline]] inline T fetch(T* address, T operand) {
  note();
  return host_atomics::fetch<op>(address, operand);
}
template <class T, class Action>
[[gnu::always_inline]] inline auto exclusively(T* address, Action action) {
  if (!check::on_device()) return host_atomics::exclusively(address, action);
  const check::WideAtomic whole(address, sizeof(T), !std::is_const_v<T>);
  return host_atomics::exclusively(address, action);
}

}  // namespace check_atomics
}  // namespace heddle::detail
