// error: needs a value_count
#include <heddle/core.hpp>

struct Functor {
  using value_type = double[];
  void operator()(int, double*) const {}
};

void misuse() {
  double sums[2];
  heddle::parallel_reduce(10, Functor(), sums);
}
