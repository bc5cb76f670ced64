// Function objects that kernels can call.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Macros.hpp>

#include <heddle/containers/hash.hpp>

namespace heddle {

namespace detail::exposed {
template <class T>
struct ComparisonTypes {
  using first_argument_type = T;
  using second_argument_type = T;
  using result_type = bool;
};
}  // namespace detail::exposed

/// Returns `a == b`.
template <class T>
struct equal_to : detail::exposed::ComparisonTypes<T> {
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const { return a == b; }
};
/// Returns `a != b`.
template <class T>
struct not_equal_to : detail::exposed::ComparisonTypes<T> {
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const { return a != b; }
};
/// Returns `a < b`.
template <class T>
struct less : detail::exposed::ComparisonTypes<T> {
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const { return a < b; }
};
/// Returns `a <= b`.
template <class T>
struct less_equal : detail::exposed::ComparisonTypes<T> {
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const { return a <= b; }
};
/// Returns `a > b`.
template <class T>
struct greater : detail::exposed::ComparisonTypes<T> {
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const { return a > b; }
};
/// Returns `a >= b`.
template <class T>
struct greater_equal : detail::exposed::ComparisonTypes<T> {
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const { return a >= b; }
};

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
