// Wall-clock time.
#pragma once

#include <cstdint>

namespace heddle {

/// Measures seconds since its construction or last reset, on a clock that never jumps.
class Timer {
 public:
  Timer() { reset(); }
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  /// Starts again from zero.
  void reset();
  /// The time since construction or the last `reset`. It does not wait for kernels, so fence first.
  double seconds() const;

 private:
  std::int64_t start_ns_ = 0;
};

}  // namespace heddle
