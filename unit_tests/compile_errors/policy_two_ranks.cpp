// error: at most one Rank
#include <heddle/core.hpp>

void misuse() {
  heddle::parallel_for(heddle::RangePolicy<heddle::Rank<2>, heddle::Rank<3>>(0, 10), [](auto...) {});
}
