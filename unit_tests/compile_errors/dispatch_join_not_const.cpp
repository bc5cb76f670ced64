// error: join must be a const or static member
#include <heddle/core.hpp>

struct Point {
  int x;
};
struct Functor {
  void operator()(int, Point&) const {}
  void join(Point&, const Point&) {}
};

void misuse() {
  Point most{};
  heddle::parallel_reduce(10, Functor(), most);
}
