// Running teams of more than one member.
#pragma once

#include <cstdint>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/memory/scratch.hpp>
#include <heddle/backends/host/threads/schedule.hpp>
#include <heddle/backends/host/threads/session.hpp>
#include <heddle/base/function_ref.hpp>

namespace heddle::detail::host {

/// Both levels of one team's scratch.
class TeamScratch {
 public:
  explicit TeamScratch(const TeamShape& team)
      : level1_(round_up(team.scratch_bytes[0], memory_alignment)), memory_(level1_ + team.scratch_bytes[1]) {}

  MemberState member(int rank, MemberGroup* group) const {
    return {rank, group, {memory_.data(), memory_.data() + level1_}};
  }

 private:
  std::size_t level1_;
  Scratch memory_;
};

/// body(first, last, member)
using MemberBody = FunctionRef<std::uint64_t, std::uint64_t, const MemberState*>;

/// Has every member of a team call the body for each run of `units` that the team is given.
void run_teams(const Session& session, const Launch& launch, Units units, const MemberBody& body);

}  // namespace heddle::detail::host
