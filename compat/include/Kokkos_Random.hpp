// Heddle's random numbers under Kokkos' names.
#pragma once

#include <Kokkos_Core.hpp>

#include <heddle/algorithms/random.hpp>

#if !KOKKOS_HALF_T_IS_FLOAT
/// Draws in float. One that would round up to the end of the range gives its start, so that the end stays excluded.
template <class Generator, int ExponentBits>
struct heddle::rand<Generator, heddle::detail::Half<ExponentBits>> {
  using Half = detail::Half<ExponentBits>;

  HEDDLE_FUNCTION static constexpr Half max() { return 1; }
  HEDDLE_FUNCTION static Half draw(Generator& generator, Half end = 1) { return draw(generator, 0, end); }
  HEDDLE_FUNCTION static Half draw(Generator& generator, Half start, Half end) {
    const Half value = generator.frand(start, end);
    return value == end ? start : value;
  }
};
#endif
