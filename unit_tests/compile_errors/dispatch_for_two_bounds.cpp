// error: give RangePolicy(begin, end)
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for("inside", 1, 9, [](int) {});
}
