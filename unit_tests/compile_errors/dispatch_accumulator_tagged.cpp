// error: by value or as const
#include <heddle/core.hpp>

struct Tag {};
struct Functor {
  void operator()(int) const {}
  void operator()(Tag, int, double) const {}
};

void misuse() {
  double sum = 0;
  heddle::parallel_reduce(heddle::RangePolicy<Tag>(0, 10), Functor(), sum);
}
