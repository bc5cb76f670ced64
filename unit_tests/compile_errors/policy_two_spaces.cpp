// error: at most one execution space
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for(heddle::RangePolicy<heddle::DefaultExecutionSpace, heddle::DefaultHostExecutionSpace>(0, 10),
                       [](auto...) {});
}
