// Draws by the type of the value.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>

#include <heddle/base/complex.hpp>
#include <heddle/base/macros.hpp>

namespace heddle {

/// Draws a `T`: `draw(generator)` from 0 to `max()`, `draw(generator, range)` in `[0, range)`, and
/// `draw(generator, start, end)` in `[start, end)`. Specialise it for a type of your own to use that in `fill_random`.
template <class Generator, class T>
struct rand;

/// Draws integers, with no bias.
template <class Generator, std::integral T>
struct rand<Generator, T> {
 private:
  using Result = std::conditional_t<std::is_same_v<T, char>, short, T>;
  static constexpr bool narrow = (sizeof(T) < 4), wide = (sizeof(T) > 4), is_signed = std::is_signed_v<T>;
  static constexpr T greatest = std::numeric_limits<T>::max();

  template <class... Bounds>
  HEDDLE_FORCEINLINE_FUNCTION static Result call(Generator& generator, Bounds... bounds) {
    if constexpr (wide)
      return static_cast<Result>(is_signed ? static_cast<T>(generator.rand64(bounds...))
                                           : static_cast<T>(generator.urand64(bounds...)));
    else if constexpr (narrow || is_signed)
      return static_cast<Result>(generator.rand(bounds...));
    else
      return generator.urand(bounds...);
  }

 public:
  HEDDLE_FUNCTION static constexpr Result max() { return greatest; }
  HEDDLE_FUNCTION static Result draw(Generator& generator) {
    if constexpr (std::is_same_v<T, char>)
      return static_cast<Result>(generator.rand(256));  // Kokkos documents every byte, beyond max().
    else if constexpr (narrow)
      return call(generator, greatest + 1);
    else
      return call(generator);
  }
  HEDDLE_FUNCTION static Result draw(Generator& generator, T range) { return call(generator, range); }
  HEDDLE_FUNCTION static Result draw(Generator& generator, T start, T end) { return call(generator, start, end); }
};

/// Draws floating-point numbers.
template <class Generator, std::floating_point T>
struct rand<Generator, T> {
 private:
  template <class... Bounds>
  HEDDLE_FORCEINLINE_FUNCTION static T call(Generator& generator, Bounds... bounds) {
    if constexpr (std::is_same_v<T, float>)
      return generator.frand(bounds...);
    else
      return generator.drand(static_cast<double>(bounds)...);
  }

 public:
  /// The end of the default interval, which is never drawn.
  HEDDLE_FUNCTION static constexpr T max() { return 1; }
  HEDDLE_FUNCTION static T draw(Generator& generator) { return call(generator); }
  HEDDLE_FUNCTION static T draw(Generator& generator, T range) { return call(generator, range); }
  HEDDLE_FUNCTION static T draw(Generator& generator, T start, T end) { return call(generator, start, end); }
};

/// Each part is drawn between the same parts of the bounds, the real one first.
template <class Generator, class T>
struct rand<Generator, complex<T>> {
 private:
  template <class... Bounds>
  HEDDLE_FORCEINLINE_FUNCTION static complex<T> call(Generator& generator, const Bounds&... bounds) {
    const T real = rand<Generator, T>::draw(generator, bounds.real()...);
    return {real, rand<Generator, T>::draw(generator, bounds.imag()...)};
  }

 public:
  HEDDLE_FUNCTION static constexpr complex<T> max() { return {1, 1}; }
  HEDDLE_FUNCTION static complex<T> draw(Generator& generator) { return call(generator); }
  HEDDLE_FUNCTION static complex<T> draw(Generator& generator, const complex<T>& range) {
    return call(generator, range);
  }
  HEDDLE_FUNCTION static complex<T> draw(Generator& generator, const complex<T>& start, const complex<T>& end) {
    return call(generator, start, end);
  }
};

}  // namespace heddle
