// error: no known trait
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for(heddle::RangePolicy<double>(0, 10), [](auto...) {});
}
