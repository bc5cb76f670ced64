// error: at most one Schedule
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for(heddle::RangePolicy<heddle::Schedule<heddle::Static>, heddle::Schedule<heddle::Dynamic>>(0, 10),
                       [](auto...) {});
}
