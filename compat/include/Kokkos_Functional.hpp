// Function objects that kernels can call.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Macros.hpp>

#include <heddle/containers/hash.hpp>

namespace heddle {

#define HEDDLE_DETAIL_COMPARISON(name, symbol)                                                       \
  template <class T>                                                                                 \
  struct name {                                                                                      \
    using first_argument_type = T;                                                                   \
    using second_argument_type = T;                                                                  \
    using result_type = bool;                                                                        \
    HEDDLE_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const { return a symbol b; } \
  };
HEDDLE_DETAIL_COMPARISON(equal_to, ==)
HEDDLE_DETAIL_COMPARISON(not_equal_to, !=)
HEDDLE_DETAIL_COMPARISON(less, <)
HEDDLE_DETAIL_COMPARISON(less_equal, <=)
HEDDLE_DETAIL_COMPARISON(greater, >)
HEDDLE_DETAIL_COMPARISON(greater_equal, >=)
#undef HEDDLE_DETAIL_COMPARISON

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
