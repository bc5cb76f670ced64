// hello.cpp without Heddle.
#include <vector>

double fill_and_sum(int n) {
  std::vector<double> x(n);
  double sum = 0;
#pragma omp parallel for
  for (int i = 0; i < n; ++i) x[i] = i;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i) sum += x[i];
  return sum;
}
