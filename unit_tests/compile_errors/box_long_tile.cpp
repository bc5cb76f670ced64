// error: a tile has more entries than its MDRangePolicy has dimensions
#include <heddle/core.hpp>

using namespace heddle;

void misuse() {
  parallel_for(MDRangePolicy<Rank<2>>({0, 0}, {4, 4}, {2, 2, 2}), [](int, int) {});
}
