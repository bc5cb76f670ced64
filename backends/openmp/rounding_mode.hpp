// How a thread rounds floating-point results, and whether it flushes tiny ones to zero.
#pragma once

#include <cfenv>
#include <cstdint>

#if defined(__SSE__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
#include <xmmintrin.h>
#endif

namespace heddle::detail::openmp {

// The processor's control register, and those of its bits that change results and that fegetround may not read.
#if defined(__SSE__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
inline constexpr std::uint64_t denormals_are_zero = 0x40,
                               mode_bits = _MM_ROUND_MASK | _MM_FLUSH_ZERO_MASK | denormals_are_zero;
inline std::uint64_t float_control() { return _mm_getcsr(); }
inline void set_float_control(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
/// FPCR's FIZ, AH, FZ16, FZ, DN and AHP.
inline constexpr std::uint64_t mode_bits = 1 | 1 << 1 | 1 << 19 | 1 << 24 | 1 << 25 | 1 << 26;
inline std::uint64_t float_control() {
  std::uint64_t bits = 0;
  asm volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
inline void set_float_control(std::uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#else
inline constexpr std::uint64_t mode_bits = 0;
inline std::uint64_t float_control() { return 0; }
inline void set_float_control(std::uint64_t /*bits*/) {}
#endif

/// Programs set this on one thread. Workers take it on, or a result would depend on which thread ran an iteration.
class RoundingMode {
 public:
  static RoundingMode of_this_thread() { return {}; }
  bool operator==(const RoundingMode&) const = default;

  void apply() const {
    std::fesetround(direction_);
    set_float_control((float_control() & ~mode_bits) | mode_);
  }

 private:
  RoundingMode() = default;

  int direction_ = std::fegetround();
  unsigned mode_ = static_cast<unsigned>(float_control() & mode_bits);
};

}  // namespace heddle::detail::openmp
