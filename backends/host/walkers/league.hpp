// Walks a TeamPolicy, as one member of each team in turn.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/teams/member.hpp>
#include <heddle/policy/signature.hpp>
#include <heddle/policy/team_policy.hpp>

namespace heddle::detail::host {

inline constexpr TeamLimits team_limits = {.team_size = 1024,
                                           .vector_length = 1024,
                                           .scratch_bytes = {std::size_t{1} << 40, std::size_t{1} << 40},
                                           .portable_scratch_bytes = {32 << 10, 80 << 20}};

template <class Tag, class Space>
struct LeagueWalker {
  static constexpr bool vectorises = false;

  template <class Functor, class Row>
  HEDDLE_DETAIL_INLINE void walk(const Functor& functor, std::uint64_t first, std::uint64_t last,
                                 const MemberState* given, const Row& row) const {
    const MemberState member = *given;
    const LeagueWalker league = *this;
    const auto start = static_cast<int>(first);
    row(static_cast<int>(last - first), [&](int k, auto&... more) HEDDLE_DETAIL_INLINE {
      detail::invoke_tagged<Tag>(functor, HostMember<Space>(member, league.shape, start + k, league.teams), more...);
      if (__builtin_expect(league.shape.size != 1, 0)) team_done(member.group);
    });
  }

  TeamShape shape;
  int teams;
};

/// Describes the league in `launch`. `more_scratch` is what the functor asks for at level 0, besides the policy.
TeamShape team_shape(const League& league, Number more_scratch, Launch& launch);

template <class After, class Functor, class... Traits>
HEDDLE_DETAIL_INLINE inline auto make_walker(const TeamPolicy<Traits...>& policy, const Functor& functor,
                                             Launch& launch) {
  using Policy = TeamPolicy<Traits...>;
  const Number more_scratch = detail::functor_scratch(functor, policy.team_size());
  return LeagueWalker<typename Policy::work_tag, typename Policy::execution_space>{
      host::team_shape(PolicyAccess::domain(policy), more_scratch, launch), policy.league_size()};
}

}  // namespace heddle::detail::host
