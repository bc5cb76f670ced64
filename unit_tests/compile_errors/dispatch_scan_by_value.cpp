// error: must take its accumulator as a reference
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_scan(10, [](int i, int part, bool) { part += i; });
}
