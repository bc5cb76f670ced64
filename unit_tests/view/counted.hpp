// An element whose lifetime a test can see.
#pragma once

#include <atomic>

namespace heddle::test {

struct Counted {
  static inline std::atomic<int> alive{0};
  Counted() { ++alive; }
  Counted(const Counted&) = delete;
  ~Counted() { --alive; }
  int value = 7;
};

}  // namespace heddle::test
