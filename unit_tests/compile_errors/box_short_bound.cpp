// error: a bound of an MDRangePolicy needs one entry for each dimension
#include <heddle/core.hpp>

using namespace heddle;

void misuse() {
  parallel_for(MDRangePolicy<Rank<3>>({0, 0}, {4, 4}), [](int, int, int) {});
}
