// Ranges that the members of one team share out.
#pragma once

#include <type_traits>

#include <heddle/base/error.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/policy/md_range_policy.hpp>

namespace heddle {
namespace detail {

template <class T>
concept TeamMember = requires {
  typename T::Nested;
};

/// Who shares a nested range: a team's threads, one thread's vector lanes, or all lanes of all threads.
enum class Sharers { threads, lanes, threads_and_lanes };

namespace exposed {
template <Sharers Level, class Member, class Index>
struct NestedRange {
  using index_type = Index;
  const Member& member;
  Index start, end;
};

template <Sharers Level, class Pattern, class Member>
struct NestedBox {
  static constexpr int rank = Pattern::rank;
  static constexpr Iterate direction = detail::resolve<typename Member::execution_space>(Pattern::outer_direction);

  template <class... Extents>
  HEDDLE_FUNCTION NestedBox(const Member& team, Extents... extents) : member(team) {
    static_assert(sizeof...(Extents) == rank, "heddle: a nested MDRange needs one extent for each dimension");
    int r = 0;
    ((extent[r++] = detail::narrow<int>(extents, "an extent of a nested MDRange", [] { return ""; })), ...);
  }

  const Member& member;
  int extent[rank];
};

/// The argument of `single`: once for the team (threads) or once for each thread (lanes).
template <Sharers Level, class Member>
struct Single {
  const Member& member;
};
}  // namespace exposed
using exposed::NestedRange, exposed::NestedBox, exposed::Single;

/// Bounds may be enumerators or objects that convert, such as the elements of an Atomic View.
template <class... T>
using CommonIndex =
    std::common_type_t<std::conditional_t<std::is_integral_v<T>, T, decltype(std::declval<T>() + 0)>...>;

}  // namespace detail

template <class T>
inline constexpr bool is_team_handle_v = detail::TeamMember<T>;
template <class T>
struct is_team_handle : std::bool_constant<is_team_handle_v<T>> {};

#define HEDDLE_DETAIL_NESTED_RANGES(Name, level)                                                                \
  template <detail::TeamMember Member, class Begin, class End>                                                  \
  HEDDLE_FORCEINLINE_FUNCTION auto Name##Range(const Member& team, Begin begin, End end) {                      \
    using Index = detail::CommonIndex<Begin, End>;                                                              \
    return detail::NestedRange<level, Member, Index>{team, static_cast<Index>(begin), static_cast<Index>(end)}; \
  }                                                                                                             \
  template <detail::TeamMember Member, class Count>                                                             \
  HEDDLE_FORCEINLINE_FUNCTION auto Name##Range(const Member& team, Count count) {                               \
    return heddle::Name##Range(team, detail::CommonIndex<Count>{0}, count);                                     \
  }                                                                                                             \
  template <class Pattern, class Member>                                                                        \
  struct Name##MDRange : detail::NestedBox<level, Pattern, Member> {                                            \
    using detail::NestedBox<level, Pattern, Member>::NestedBox;                                                 \
  };                                                                                                            \
  template <class Member, class... Extents>                                                                     \
  Name##MDRange(const Member&, Extents...)->Name##MDRange<Rank<sizeof...(Extents)>, Member>;

HEDDLE_DETAIL_NESTED_RANGES(TeamThread, detail::Sharers::threads)
HEDDLE_DETAIL_NESTED_RANGES(ThreadVector, detail::Sharers::lanes)
HEDDLE_DETAIL_NESTED_RANGES(TeamVector, detail::Sharers::threads_and_lanes)
#undef HEDDLE_DETAIL_NESTED_RANGES

template <detail::TeamMember Member>
HEDDLE_FORCEINLINE_FUNCTION detail::Single<detail::Sharers::threads, Member> PerTeam(const Member& team) {
  return {team};
}
template <detail::TeamMember Member>
HEDDLE_FORCEINLINE_FUNCTION detail::Single<detail::Sharers::lanes, Member> PerThread(const Member& team) {
  return {team};
}

}  // namespace heddle
