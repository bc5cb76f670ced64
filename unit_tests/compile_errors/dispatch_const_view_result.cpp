// error: a result must be a variable that can be changed
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_reduce(
      10, [](int i, double& part) { part += i; }, heddle::View<const double>());
}
