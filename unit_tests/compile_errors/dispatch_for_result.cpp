// error: for a result, use parallel_reduce
#include <heddle/core.hpp>

void misuse() {
  double sum = 0;
  heddle::parallel_for(
      "sum", 9, [](int i, double& part) { part += i; }, sum);
}
