// The part of a team's member that is the same on every back end.
#pragma once

#include <heddle/base/macros.hpp>
#include <heddle/memory/scratch_space.hpp>
#include <heddle/policy/team_policy.hpp>

namespace heddle::detail {

namespace exposed {
/// The base of `TeamPolicy::member_type`. Member supplies `team_rank()`, `team_size()`, `team_broadcast(value, source)`
/// and `team_reduce(reducer, value)`.
template <class Member, class Space>
class MemberBase {
 public:
  using execution_space = Space;
  using scratch_memory_space = ScratchMemorySpace<Space>;
  using team_handle = Member;

  /// The index of this team, below `league_size()`.
  HEDDLE_FORCEINLINE_FUNCTION int league_rank() const noexcept { return league_rank_; }
  HEDDLE_FORCEINLINE_FUNCTION int league_size() const noexcept { return league_size_; }

  /// The same as `team_scratch(0)`.
  HEDDLE_FORCEINLINE_FUNCTION const scratch_memory_space& team_shmem() const { return team_scratch(0); }
  /// The scratch memory of level 0 or 1 that the team shares.
  HEDDLE_FORCEINLINE_FUNCTION const scratch_memory_space& team_scratch(int level) const {
    return scratch_.set_team_thread_mode(checked_scratch_level(level), 1, 0);
  }
  /// The calling thread's own scratch memory of level 0 or 1.
  HEDDLE_FORCEINLINE_FUNCTION const scratch_memory_space& thread_scratch(int level) const {
    return scratch_.set_team_thread_mode(checked_scratch_level(level), self().team_size(), self().team_rank());
  }

  /// Calls `closure(value)` on the member of rank `source`, and gives its `value` to all members.
  template <class Closure, class T>
  HEDDLE_FORCEINLINE_FUNCTION void team_broadcast(const Closure& closure, T& value, int source) const {
    if (self().team_rank() == source) closure(value);
    self().team_broadcast(value, source);
  }
  /// Joins the values that the members' reducers refer to, and gives each member the result.
  template <class Reducer>
  HEDDLE_FORCEINLINE_FUNCTION void team_reduce(const Reducer& reducer) const {
    self().team_reduce(reducer, reducer.reference());
  }

 protected:
  HEDDLE_FORCEINLINE_FUNCTION MemberBase(const scratch_memory_space& scratch, int league_rank, int league_size)
      : scratch_(scratch), league_rank_(league_rank), league_size_(league_size) {}

 private:
  HEDDLE_FORCEINLINE_FUNCTION const Member& self() const { return static_cast<const Member&>(*this); }

  scratch_memory_space scratch_;
  int league_rank_, league_size_;
};
}  // namespace exposed
using exposed::MemberBase;

}  // namespace heddle::detail
