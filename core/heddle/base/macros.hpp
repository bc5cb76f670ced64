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

#define HEDDLE_DETAIL_UNWRAP(...) __VA_ARGS__

#define HEDDLE_INLINE_FUNCTION HEDDLE_FUNCTION inline
#define HEDDLE_FORCEINLINE_FUNCTION HEDDLE_FUNCTION __attribute__((always_inline)) inline
#define HEDDLE_LAMBDA [=] HEDDLE_FUNCTION
#define HEDDLE_CLASS_LAMBDA [ =, *this ] HEDDLE_FUNCTION

/// For host-only functions, and for lambdas (after the parameter list), that must dissolve into their caller.
#define HEDDLE_DETAIL_INLINE __attribute__((always_inline))

namespace heddle::detail {

/// Whether indices and the library's own narrowing casts are checked.
#ifdef HEDDLE_ENABLE_DEBUG_BOUNDS_CHECK
inline constexpr bool bounds_checked = true;
#else
inline constexpr bool bounds_checked = false;
#endif

}  // namespace heddle::detail
