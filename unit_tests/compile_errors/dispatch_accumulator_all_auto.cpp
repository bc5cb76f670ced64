// error: by value or as const
#include <heddle/core.hpp>

void misuse() {
  double sum = 0;
  heddle::parallel_scan(
      10, [](auto i, auto part, bool) { part += i; }, sum);
}
