// error: at most one IndexType
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for(heddle::RangePolicy<int, heddle::IndexType<long>>(0, 10), [](auto...) {});
}
