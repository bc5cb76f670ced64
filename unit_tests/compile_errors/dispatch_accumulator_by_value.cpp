// error: by value or as const
#include <heddle/core.hpp>

void misuse() {
  double sum = 0;
  heddle::parallel_reduce(
      10, [](int i, double part) { part += i; }, sum);
}
