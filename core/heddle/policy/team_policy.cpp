#include <heddle/policy/team_policy.hpp>

#include <climits>

#include <heddle/base/error.hpp>

namespace heddle::detail {

void League::check(const Call& call, const TeamLimits& limits) const {
  const auto require = [&](const char* what, Number value, int least, int most) {
    if (value < least || most < value) {
      fail({call.name, " ", call.label, ": the ", what, " is ", value, ", but it must be from ", least, " to ", most});
    }
  };
  require("league size", teams, 0, INT_MAX);
  require("team size", team_size.size, 1, limits.team_size);
  // Any vector length is accepted: a back end takes the nearest that it has.
}

std::size_t League::scratch_bytes(const Call& call, const TeamLimits& limits, int level, int members) const {
  const Number team = team_scratch[level], thread = thread_scratch[level];
  const std::size_t most = limits.scratch_bytes[level];
  const std::size_t bytes = team.as() + static_cast<std::size_t>(members) * thread.as();
  if (team.as() > most || thread.as() > most || bytes > most) {
    fail({call.name, " ", call.label, ": scratch of level ", level, " of ", team, " bytes for each team and ", thread,
          " for each of its ", members, " threads is outside the limit of 0 to ", most, " bytes for a team"});
  }
  return bytes;
}

int checked_scratch_level(int level) {
  if (level != 0 && level != 1) fail({"the scratch level is ", level, ", but it must be 0 or 1"});
  return level;
}

}  // namespace heddle::detail
