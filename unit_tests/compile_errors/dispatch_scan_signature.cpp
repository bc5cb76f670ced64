// error: parallel_scan cannot call this functor
#include <heddle/core.hpp>

void misuse() {
  double sum = 0;
  heddle::parallel_scan(
      10, [](int i, double& part) { part += i; }, sum);
}
