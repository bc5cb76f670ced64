// How a thread rounds floating-point results, and whether it flushes tiny ones to zero.
#pragma once

#include <cfenv>

#if defined(__SSE__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
#define HEDDLE_DETAIL_FLUSH_BITS
#include <xmmintrin.h>
#endif

namespace heddle::detail::openmp {

/// Programs set this on one thread. Workers take it on, or a result would depend on which thread ran an iteration.
class RoundingMode {
 public:
  static RoundingMode of_this_thread() { return {}; }
  bool operator==(const RoundingMode&) const = default;

  void apply() const {
    std::fesetround(direction_);
#ifdef HEDDLE_DETAIL_FLUSH_BITS
    _mm_setcsr((_mm_getcsr() & ~vector_bits) | vector_mode_);
#endif
  }

 private:
  RoundingMode() = default;

  int direction_ = std::fegetround();
#ifdef HEDDLE_DETAIL_FLUSH_BITS
  /// The vector unit has a direction of its own, which fegetround may not read.
  static constexpr unsigned denormals_are_zero = 0x40,
                            vector_bits = _MM_ROUND_MASK | _MM_FLUSH_ZERO_MASK | denormals_are_zero;
  unsigned vector_mode_ = _mm_getcsr() & vector_bits;
#endif
};

}  // namespace heddle::detail::openmp
