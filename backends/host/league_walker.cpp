#include <heddle/backends/host/league_walker.hpp>

#include <heddle/backends/host/scratch.hpp>

namespace heddle::detail::host {

TeamShape team_shape(League league, Number more_scratch, Launch& launch) {
  const int members = league.team_size.size.as<int>();
  const auto bytes = [&](int level) { return league.scratch_bytes(launch.call, team_limits, level, members); };

  // The policy's own request is checked first, so that the sum cannot wrap around.
  bytes(0);
  Number& for_team = league.team_scratch[0];
  for_team =
      more_scratch.fits<int>() && !more_scratch.negative() ? Number(for_team.as() + more_scratch.as()) : more_scratch;

  launch.size = league.teams.as();
  launch.coarse = true;

  // Programs count their elements' bytes and forget alignment, so each thread's part, and the whole, get some room.
  const auto roomy = [&](int level) -> std::size_t {
    const std::size_t asked = bytes(level), for_thread = league.thread_scratch[level].as();
    return asked == 0 ? 0 : round_up(asked + static_cast<unsigned>(members) * (-for_thread % 16), 16) + 16;
  };
  return {members, {roomy(0), roomy(1)}};
}

}  // namespace heddle::detail::host
