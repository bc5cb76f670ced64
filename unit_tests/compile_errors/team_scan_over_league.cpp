// error: parallel_scan takes a count or a RangePolicy
#include <heddle/core.hpp>

using namespace heddle;

void misuse(int& total) {
  parallel_scan(
      TeamPolicy<>(4, AUTO), [](const TeamPolicy<>::member_type&, int&, bool) {}, total);
}
