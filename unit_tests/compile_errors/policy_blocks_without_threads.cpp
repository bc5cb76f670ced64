// error: needs a thread limit too
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for(heddle::RangePolicy<heddle::LaunchBounds<0, 2>>(0, 10), [](auto...) {});
}
