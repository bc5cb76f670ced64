// error: has rank 0 or 1
#include <heddle/core.hpp>

struct Functor {
  using value_type = double[];
  int value_count = 4;
  void operator()(int, double*) const {}
};

void misuse() { heddle::parallel_reduce(10, Functor(), heddle::View<double**>("sums", 2, 2)); }
