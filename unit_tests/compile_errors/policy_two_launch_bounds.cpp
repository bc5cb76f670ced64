// error: at most one LaunchBounds
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for(heddle::RangePolicy<heddle::LaunchBounds<64>, heddle::LaunchBounds<128, 2>>(0, 10),
                       [](auto...) {});
}
