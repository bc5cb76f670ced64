// error: parallel_reduce cannot call this functor
#include <heddle/core.hpp>

void misuse() {
  double sum = 0;
  heddle::parallel_reduce(
      10, [](int) {}, sum);
}
