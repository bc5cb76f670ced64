// The interpreter's own functions, which CUDA does not have.
#include "machine/counts.hpp"

#include "machine/grid.hpp"
#include "runtime/runtime.hpp"

namespace heddle::interpreter {

void start_counting() {
  serve([](Runtime& /*runtime*/) {
    executed = {};
    one_block_at_a_time = true;
  });
}

Counts stop_counting() {
  Counts counts;
  serve([&](Runtime& /*runtime*/) {
    counts = executed;
    one_block_at_a_time = false;
  });
  return counts;
}

}  // namespace heddle::interpreter
