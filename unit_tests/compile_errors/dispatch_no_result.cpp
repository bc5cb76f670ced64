// error: needs a result, or a functor with a final
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_reduce(10, [](int i, double& part) { part += i; });
}
