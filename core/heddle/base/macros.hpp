// Function qualifiers and compiler hints.
#pragma once

#include <heddle/generated/config.hpp>
#include <heddle/generated/primitives.hpp>

// A device back end defines these three in its primitives.hpp.
#ifndef HEDDLE_FUNCTION
/// Marks a function that both the host and kernels on a device can call.
#define HEDDLE_FUNCTION
/// Runs the statements only on the host. They go in double parentheses: `HEDDLE_IF_ON_HOST((f();))`.
#define HEDDLE_IF_ON_HOST(code) \
  { HEDDLE_DETAIL_UNWRAP code }
/// Runs the statements only on a device. They go in double parentheses: `HEDDLE_IF_ON_DEVICE((f();))`.
#define HEDDLE_IF_ON_DEVICE(code) \
  {}
#endif

// A device back end defines HEDDLE_DETAIL_DEVICE_PASS while its compiler makes the code for the device, which cannot
// call the library. That pass drops the code in ON_HOST_PASS, and with it any kernel that only this code would
// instantiate. So whatever can reach a user's code goes in ON_HOST_WITH_KERNELS, which it compiles but never calls.
#ifdef HEDDLE_DETAIL_DEVICE_PASS
#define HEDDLE_DETAIL_ON_HOST_PASS(code) \
  {}
#define HEDDLE_DETAIL_ON_HOST_WITH_KERNELS(code)                                  \
  {                                                                               \
    [[maybe_unused]] const auto never_called = [&] { HEDDLE_DETAIL_UNWRAP code }; \
  }
#else
#define HEDDLE_DETAIL_ON_HOST_PASS(code) \
  { HEDDLE_DETAIL_UNWRAP code }
#define HEDDLE_DETAIL_ON_HOST_WITH_KERNELS HEDDLE_DETAIL_ON_HOST_PASS
#define HEDDLE_DETAIL_PRINTF __builtin_printf
#endif

#define HEDDLE_DETAIL_UNWRAP(...) __VA_ARGS__
#define HEDDLE_DETAIL_PRAGMA(text) _Pragma(#text)

/// `HEDDLE_FUNCTION` with `inline`.
#define HEDDLE_INLINE_FUNCTION HEDDLE_FUNCTION inline
/// `HEDDLE_FUNCTION` for a function that is always inlined.
#define HEDDLE_FORCEINLINE_FUNCTION HEDDLE_FUNCTION __attribute__((__always_inline__)) inline
/// Starts a lambda that can be a kernel, in place of `[=]`. It captures by value.
#define HEDDLE_LAMBDA [=] HEDDLE_FUNCTION
/// `HEDDLE_LAMBDA` for use in a member function: it also captures a copy of `*this`.
#define HEDDLE_CLASS_LAMBDA [ =, *this ] HEDDLE_FUNCTION

/// For host-only functions, and for lambdas (after the parameter list), that must be inlined.
#define HEDDLE_DETAIL_INLINE __attribute__((__always_inline__))

/// For a function that only reports an error. Out of line, it costs its callers no registers.
#define HEDDLE_DETAIL_REFUSAL [[noreturn, gnu::cold, gnu::noinline]] HEDDLE_FUNCTION inline

namespace heddle::detail {

/// Whether indices and the library's own narrowing casts are checked.
#ifdef HEDDLE_ENABLE_DEBUG_BOUNDS_CHECK
inline constexpr bool bounds_checked = true;
#else
inline constexpr bool bounds_checked = false;
#endif

}  // namespace heddle::detail
