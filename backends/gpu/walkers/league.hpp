// Walks a TeamPolicy: each iteration is a team, and all threads of a block run it.
#pragma once

#include <cstdint>

#include <heddle/backends/gpu/launch.hpp>
#include <heddle/backends/gpu/teams/member.hpp>
#include <heddle/policy/signature.hpp>
#include <heddle/policy/team_policy.hpp>

namespace heddle::detail::gpu {

template <class Tag, class Space>
struct GpuLeagueWalker {
  template <class Functor, class... More>
  HEDDLE_FORCEINLINE_FUNCTION void at(const Functor& functor, std::uint64_t k, More&... more) const {
    detail::invoke_tagged<Tag>(functor, GpuMember<Space>(shape, static_cast<int>(k), teams), more...);
    if (shape.reused) simt::barrier(0);
  }

  int teams;
  GpuTeamShape shape = {};  ///< The driver fills it in.
};

template <class After, class Functor, class... Traits>
auto make_walker(const TeamPolicy<Traits...>& policy, const Functor& functor, GpuLaunch& launch) {
  using Policy = TeamPolicy<Traits...>;
  const League& league = PolicyAccess::domain(policy);
  launch.size = league.teams.as();
  launch.teams = {&league, &functor, [](const void* erased, int members) {
                    return detail::functor_scratch(*static_cast<const Functor*>(erased), members);
                  }};
  return GpuLeagueWalker<typename Policy::work_tag, typename Policy::execution_space>{policy.league_size()};
}

}  // namespace heddle::detail::gpu
