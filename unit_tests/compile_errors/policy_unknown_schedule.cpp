// error: a Schedule is Static or Dynamic
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for(heddle::RangePolicy<heddle::Schedule<int>>(0, 10), [](auto...) {});
}
