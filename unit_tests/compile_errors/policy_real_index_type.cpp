// error: an IndexType is an integer type
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for(heddle::RangePolicy<heddle::IndexType<double>>(0, 10), [](auto...) {});
}
