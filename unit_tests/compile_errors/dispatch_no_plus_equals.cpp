// error: needs operator+=
#include <heddle/core.hpp>

struct Point {
  int x;
};

void misuse() {
  Point sum{};
  heddle::parallel_reduce(
      10, [](int i, Point& part) { part.x += i; }, sum);
}
