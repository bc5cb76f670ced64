// error: an MDRangePolicy needs a Rank<N>
#include <heddle/core.hpp>

using namespace heddle;

void misuse() {
  parallel_for(MDRangePolicy<>({0, 0}, {4, 4}), [](int, int) {});
}
