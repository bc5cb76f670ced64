// error: a nested parallel_scan takes at most one total
#include <heddle/core.hpp>

using namespace heddle;

void misuse(const TeamPolicy<>::member_type& team, int& a, int& b) {
  parallel_scan(
      TeamThreadRange(team, 4), [](int, int&, int&, bool) {}, a, b);
}
