// The least program: its compile time is that of the header and of two kernels.
#include <heddle/core.hpp>

double fill_and_sum(int n) {
  const heddle::View<double*> x("x", n);
  heddle::parallel_for(
      n, HEDDLE_LAMBDA(int i) { x(i) = i; });
  double sum = 0;
  heddle::parallel_reduce(
      n, HEDDLE_LAMBDA(int i, double& partial) { partial += x(i); }, sum);
  return sum;
}
