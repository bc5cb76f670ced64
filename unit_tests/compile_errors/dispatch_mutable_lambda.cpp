// error: must be const
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for(10, [count = 0](int) mutable { ++count; });
}
