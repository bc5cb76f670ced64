// error: goes inside Schedule<>
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for(heddle::RangePolicy<heddle::Dynamic>(0, 10), [](auto...) {});
}
