// error: give RangePolicy(begin, end)
#include <heddle/core.hpp>

void misuse() {
  double sum = 0;
  heddle::parallel_reduce(
      "sum", 1, 9, [](int i, double& part) { part += i; }, sum);
}
