// KOKKOS_ASSERT: an assertion that kernels may use.
#pragma once

#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

#if defined(NDEBUG) && !defined(KOKKOS_ENABLE_DEBUG)
#define KOKKOS_ASSERT(...)
#else
#define HEDDLE_DETAIL_QUOTE(text) #text
#define HEDDLE_DETAIL_PLACE(line) __FILE__ ":" HEDDLE_DETAIL_QUOTE(line)
/// Aborts, naming the condition and the line, if the condition is false. `NDEBUG` turns it off, unless
/// `KOKKOS_ENABLE_DEBUG` is defined. It is a block, because some programs write no semicolon after it.
#define KOKKOS_ASSERT(...)                                                                                  \
  {                                                                                                         \
    if (!static_cast<bool>(__VA_ARGS__)) {                                                                  \
      ::heddle::abort("heddle: the assertion `" #__VA_ARGS__ "` failed at " HEDDLE_DETAIL_PLACE(__LINE__)); \
    }                                                                                                       \
  }
#endif

/// `KOKKOS_ASSERT` for a precondition.
#define KOKKOS_EXPECTS(...) KOKKOS_ASSERT(__VA_ARGS__)
/// `KOKKOS_ASSERT` for a postcondition.
#define KOKKOS_ENSURES(...) KOKKOS_ASSERT(__VA_ARGS__)
