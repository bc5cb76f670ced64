// Refuses a standard before C++20.
//
// It has no `#error`, because configure scripts look for a header by preprocessing it, with no choice of standard. The
// brace is never closed, so the compiler skips the rest of the file, where it would find a thousand more errors.
#pragma once

// clang-format off
#if __cplusplus <= 201703L
static_assert(false, "heddle: compile as C++20. Link the CMake target, or take the flags from pkg-config");
heddle_needs_cxx20 error {
#endif
