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

  void reset();
  double seconds() const;

 private:
  std::int64_t start_ns_ = 0;
};

}  // namespace heddle
