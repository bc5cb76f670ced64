// What kernels have executed. A program that runs on the interpreter may include this.
#pragma once

#include <cstdint>

namespace heddle::interpreter {

/// Each is summed over all threads.
struct Counts {
  std::uint64_t instructions = 0;  ///< Of PTX, with those that a predicate turns off.
  std::uint64_t fences = 0;
  std::uint64_t loads = 0, read_only_loads = 0;  ///< Values from global memory. The first includes the second.
  std::uint64_t bytes = 0;                       ///< Loaded from global memory or stored there.
};

/// Until the next `stop_counting`, blocks run one at a time and in order. So none waits for an earlier one, and the
/// counts do not depend on luck; one that waits for a later block waits for ever. Neither call runs queued work.
[[gnu::visibility("default")]] void start_counting();
[[gnu::visibility("default")]] Counts stop_counting();

}  // namespace heddle::interpreter
