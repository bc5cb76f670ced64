// Run-time errors. Messages are put together in the compiled library, so that a check adds little to its caller.
#pragma once

#include <cstddef>

#include <heddle/base/macros.hpp>
#include <heddle/base/message.hpp>

namespace heddle {
namespace detail {

/// If set, abort_on_host calls it first.
extern void (*before_abort)();
[[noreturn, gnu::cold]] void abort_on_host(const char* message);
[[noreturn, gnu::cold]] void fail_on_host(Message message);
/// Set by a back end that reports the errors of its kernels itself. It returns if the caller is not in one of them.
extern void (*on_kernel_failure)(Message message);

/// Throws std::runtime_error("heddle: " + message). Inside a kernel it aborts instead, as a GPU must.
#ifdef HEDDLE_DETAIL_DEVICE_PASS
HEDDLE_DETAIL_REFUSAL void fail(Message message) {
  device::abort_with([&](auto put) {
    spell({"heddle: "}, put);
    spell(message, put);
  });
}
#else
[[noreturn]] HEDDLE_FORCEINLINE_FUNCTION void fail(Message message) { fail_on_host(message); }
#endif
/// Throws even inside a kernel. This is for host engines, which carry an exception to the launch's caller.
[[noreturn, gnu::cold]] void fail_by_throwing(Message message);
/// Prints the message and aborts: for destructors.
[[noreturn, gnu::cold]] void fail_fatally(Message message) noexcept;
/// Prints the message, unless warnings are disabled.
[[gnu::cold]] void warn(Message message);
void disable_warnings(bool disabled);
bool warnings_are_shown();

/// A narrowing cast that is checked in builds with bounds checks, and free otherwise. `name()` gives the label.
template <class To, class From, class Name>
HEDDLE_FORCEINLINE_FUNCTION constexpr To narrow(From value, const char* what, const Name& name) {
  if constexpr (bounds_checked) {
    if (!Number(value).fits<To>())
      fail({what, name(), " is ", value, ", which does not fit in ", 8 * sizeof(To), " bits"});
  }
  return static_cast<To>(value);
}

}  // namespace detail

/// Prints the message and aborts the program. It may be called in a kernel.
[[noreturn]] HEDDLE_INLINE_FUNCTION void abort(const char* message) {
#ifdef HEDDLE_DETAIL_DEVICE_PASS
  detail::device::abort(message);
#else
  detail::abort_on_host(message);
#endif
}

/// Prints to standard output as `std::printf` does, also in a kernel. The output of a kernel is complete after a fence.
template <class... Args>
HEDDLE_FORCEINLINE_FUNCTION void printf(const char* format, Args... args) {
  if constexpr (sizeof...(Args) == 0) {
    HEDDLE_DETAIL_PRINTF(format, 0);  // The unused argument marks the text as a format, so "%%" still prints one sign.
  } else {
    HEDDLE_DETAIL_PRINTF(format, args...);
  }
}

}  // namespace heddle
