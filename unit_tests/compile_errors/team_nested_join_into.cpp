// error: cannot take join_into
#include <heddle/core.hpp>

using namespace heddle;

void misuse(const TeamPolicy<>::member_type& team, int& total) {
  parallel_reduce(
      TeamThreadRange(team, 4), [](int, int&) {}, join_into(total));
}
