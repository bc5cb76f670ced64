// error: a reference to each result's type
#include <heddle/core.hpp>

void misuse() {
  double sum = 0;
  heddle::parallel_reduce(
      10, [](int i, float& part) { part += i; }, sum);
}
