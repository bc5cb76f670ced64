// error: a nested MDRange needs one extent for each dimension
#include <heddle/core.hpp>

using namespace heddle;

using Team = TeamPolicy<>::member_type;

void misuse(const Team& team) {
  parallel_for(TeamThreadMDRange<Rank<2>, Team>(team, 2, 3, 4), [](int, int) {});
}
