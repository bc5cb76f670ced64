// error: parallel_for cannot call this functor
#include <heddle/core.hpp>

using namespace heddle;

void misuse() {
  parallel_for(MDRangePolicy<Rank<3>>({0, 0, 0}, {4, 4, 4}), [](int, int) {});
}
