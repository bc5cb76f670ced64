// error: parallel_for cannot call this functor
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for(10, [](int, int) {});
}
