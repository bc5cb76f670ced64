#include <heddle/policy/team_policy.hpp>

#include <climits>

#include <heddle/base/error.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail {

void League::check(const Call& call, const TeamLimits& limits) const {
  const auto require = [&](const char* what, Number value, int least, int most) {
    if (value < least || most < value) {
      fail({call.name, " ", label_of(call), ": the ", what, " is ", value, ", but it must be from ", least, " to ",
            most});
    }
  };
  require("league size", teams, 0, INT_MAX);
  require("team size", team_size.size, 1, limits.team_size);
  // Any vector length is accepted: a back end takes the nearest that it has.
}

std::size_t League::scratch_asked(const Call& call, const TeamLimits& limits, int level, int members,
                                  Number more) const {
  const Number thread = thread_scratch[level];
  const std::size_t most = limits.scratch_bytes[level], threads = static_cast<unsigned>(members);
  const auto checked = [&](Number team) {
    const std::size_t bytes = team.as() + threads * thread.as();
    if (team.as() > most || thread.as() > most || bytes > most) {
      fail({call.name, " ", label_of(call), ": scratch of level ", level, " of ", team, " bytes for each team and ",
            thread, " for each of its ", members, " threads is outside the limit of 0 to ", most, " bytes for a team"});
    }
    return bytes;
  };

  // The policy's own request is checked first, so that the sum cannot wrap around.
  const std::size_t asked = checked(team_scratch[level]);
  if (level != 0) return asked;
  return checked(more.fits<int>() && !more.negative() ? Number(team_scratch[0].as() + more.as()) : more);
}

/// Programs often forget alignment when they count bytes, so each thread's part is rounded up and the whole gets 16
/// spare bytes. Level 1 with no per-thread part gets none: Kokkos gives none there, and programs may find the end of
/// that scratch by asking for more.
std::size_t League::scratch_bytes(const Call& call, const TeamLimits& limits, int level, int members,
                                  Number more) const {
  if ((team_scratch[level].as() | thread_scratch[level].as() | more.as()) == 0) return 0;
  const std::size_t asked = scratch_asked(call, limits, level, members, more), threads = static_cast<unsigned>(members);
  const std::size_t spare = level == 0 || thread_scratch[1].as() != 0 ? 16 : 0;
  return asked == 0 ? 0 : round_up(asked + threads * (-thread_scratch[level].as() % 16), 16) + spare;
}

}  // namespace heddle::detail
