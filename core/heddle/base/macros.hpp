// Function qualifiers and compiler hints.
#pragma once

#include <heddle/generated/config.hpp>
#include <heddle/generated/primitives.hpp>

// A device back end defines these three in its primitives.hpp.
#ifndef HEDDLE_FUNCTION
#define HEDDLE_FUNCTION
#define HEDDLE_IF_ON_HOST(code) \
  { HEDDLE_DETAIL_UNWRAP code }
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

#define HEDDLE_INLINE_FUNCTION HEDDLE_FUNCTION inline
#define HEDDLE_FORCEINLINE_FUNCTION HEDDLE_FUNCTION __attribute__((__always_inline__)) inline
#define HEDDLE_LAMBDA [=] HEDDLE_FUNCTION
#define HEDDLE_CLASS_LAMBDA [ =, *this ] HEDDLE_FUNCTION

/// For host-only functions, and for lambdas (after the parameter list), that must dissolve into their caller.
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
