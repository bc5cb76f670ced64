// error: by value or as const
#include <heddle/core.hpp>

void misuse() {
  double sum = 0, most = 0;
  heddle::parallel_reduce(
      10, [](int, double&, double) {}, sum, heddle::Max<double>(most));
}
