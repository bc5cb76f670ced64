// error: parallel_for cannot call this functor
#include <heddle/core.hpp>

using namespace heddle;

void misuse() {
  parallel_for(TeamPolicy<>(4, AUTO), [](int) {});
}
