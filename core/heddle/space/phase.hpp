// Whether a library has been started or ended. Only the compiled library includes this.
#pragma once

#include <atomic>

namespace heddle::detail {

enum class Phase { before, running, after };

/// Heddle's own, which initialize and finalize set.
extern constinit std::atomic<Phase> current_phase;

}  // namespace heddle::detail
