// error: at most one total
#include <heddle/core.hpp>

void misuse() {
  int a = 0, b = 0;
  heddle::parallel_scan(
      10, [](int, int&, int&, bool) {}, a, b);
}
