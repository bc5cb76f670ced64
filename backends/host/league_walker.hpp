// Walks a TeamPolicy, as one member of each team in turn.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/member.hpp>
#include <heddle/policy/signature.hpp>
#include <heddle/policy/team_policy.hpp>

namespace heddle::detail::host {

inline constexpr TeamLimits team_limits = {.team_size = 1024,
                                           .vector_length = 1024,
                                           .scratch_bytes = {std::size_t{1} << 30, std::size_t{1} << 30},
                                           .portable_scratch_bytes = {32 << 10, 20 << 20}};

template <class Tag, class Space>
struct LeagueWalker {
  static constexpr bool vectorises = false;

  template <class Functor, class Row>
  HEDDLE_DETAIL_INLINE void walk(const Functor& functor, std::uint64_t first, std::uint64_t last, const Seat* given,
                                 const Row& row) const {
    const Seat seat = *given;
    const LeagueWalker league = *this;
    const auto start = static_cast<int>(first);
    row(static_cast<int>(last - first), [&](int k, auto&... more) HEDDLE_DETAIL_INLINE {
      invoke_tagged<Tag>(functor, Member<Space>(seat, league.shape, start + k, league.teams), more...);
      if (__builtin_expect(league.shape.size != 1, 0)) team_done(seat.crew);
    });
  }

  TeamShape shape;
  int teams;
};

template <class After, class Functor, class... Traits>
HEDDLE_DETAIL_INLINE inline auto make_walker(const TeamPolicy<Traits...>& policy, const Functor& functor,
                                             Launch& launch) {
  using Policy = TeamPolicy<Traits...>;
  League league = PolicyAccess::domain(policy);
  const int members = policy.team_size();
  Number wanted = 0;  // A functor may ask for level 0 scratch of its own.
  if constexpr (requires { functor.team_shmem_size(members); })
    wanted = functor.team_shmem_size(members);
  else if constexpr (requires { functor.shmem_size(members); })
    wanted = functor.shmem_size(members);
  if (!league.team_scratch[0].negative()) {
    league.team_scratch[0] = wanted.negative() ? wanted : Number(league.team_scratch[0].as() + wanted.as());
  }

  launch.size = league.teams.as();
  launch.coarse = true;
  const TeamShape shape{members,
                        {league.scratch_bytes(launch.call, team_limits, 0, members),
                         league.scratch_bytes(launch.call, team_limits, 1, members)}};
  return LeagueWalker<typename Policy::work_tag, typename Policy::execution_space>{shape, policy.league_size()};
}

}  // namespace heddle::detail::host
