// Heddle's random numbers under Kokkos' names.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Core.hpp>

#include <heddle/algorithms/random.hpp>

#if !KOKKOS_HALF_T_IS_FLOAT
/// Random 16-bit numbers, drawn as floats and rounded. The result is never `end`, nor 0 if `start` is 0.
template <class Generator, int ExponentBits>
struct heddle::rand<Generator, heddle::detail::Half<ExponentBits>> {
  using Half = detail::Half<ExponentBits>;

  HEDDLE_FUNCTION static constexpr Half max() { return 1; }
  HEDDLE_FUNCTION static Half draw(Generator& generator, Half end = 1) { return draw(generator, 0, end); }
  HEDDLE_FUNCTION static Half draw(Generator& generator, Half start, Half end) {
    Half value = generator.frand(start, end);
    if (value == 0 && start == 0) value = heddle::nextafter(start, end);
    return value == end ? heddle::nextafter(end, start) : value;
  }
};
#endif

#include <heddle/base/restore_macros.hpp>
