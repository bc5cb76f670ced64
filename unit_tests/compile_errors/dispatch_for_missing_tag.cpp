// error: parallel_for cannot call this functor
#include <heddle/core.hpp>

struct Tag {};

void misuse() {
  heddle::parallel_for(heddle::RangePolicy<Tag>(0, 10), [](int) {});
}
