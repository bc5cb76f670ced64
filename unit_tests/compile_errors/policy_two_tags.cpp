// error: at most one work tag
#include <heddle/core.hpp>

struct First {};
struct Second {};

void misuse() {
  heddle::parallel_for(heddle::RangePolicy<First, Second>(0, 10), [](auto...) {});
}
