// half_t and bhalf_t. As in Kokkos, they have 16 bits in a build with a device, and are float in any other.
#pragma once

#include <Kokkos_Macros.hpp>

#if !KOKKOS_HALF_T_IS_FLOAT
#include <heddle/compat/half_math.hpp>
#include <heddle/compat/half_type.hpp>
#endif

namespace heddle::Experimental {

#if KOKKOS_HALF_T_IS_FLOAT
/// IEEE 754's 16-bit floating-point type in a build with a device, and `float` in any other.
using half_t = float;
/// The bfloat16 type in a build with a device, and `float` in any other.
using bhalf_t = float;
#else
using half_t = detail::Half<5>;
using bhalf_t = detail::Half<8>;
#endif

/// Rounds a number to the nearest `half_t`.
template <class T>
HEDDLE_FUNCTION constexpr half_t cast_to_half(T value) {
  return static_cast<half_t>(value);
}
/// Converts a `half_t` to a `T`.
template <class T>
HEDDLE_FUNCTION constexpr T cast_from_half(half_t value) {
  return static_cast<T>(value);
}
/// Rounds a number to the nearest `bhalf_t`.
template <class T>
HEDDLE_FUNCTION constexpr bhalf_t cast_to_bhalf(T value) {
  return static_cast<bhalf_t>(value);
}
/// Converts a `bhalf_t` to a `T`.
template <class T>
HEDDLE_FUNCTION constexpr T cast_from_bhalf(bhalf_t value) {
  return static_cast<T>(value);
}

}  // namespace heddle::Experimental
