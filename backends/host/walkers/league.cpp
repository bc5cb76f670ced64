#include <heddle/backends/host/walkers/league.hpp>

namespace heddle::detail::host {

TeamShape team_shape(const League& league, Number more_scratch, Launch& launch) {
  const int members = league.team_size.size.as<int>();
  const auto bytes = [&](int level) {
    return league.scratch_bytes(launch.call, team_limits, level, members, more_scratch);
  };
  launch.size = league.teams.as();
  launch.coarse = true;
  return {members, {bytes(0), bytes(1)}};
}

}  // namespace heddle::detail::host
