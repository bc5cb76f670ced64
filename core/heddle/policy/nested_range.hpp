// Nested ranges, whose iterations are divided among the threads or vector lanes of one team.
#pragma once

#include <type_traits>

#include <heddle/base/error.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/policy/md_range_policy.hpp>
#include <heddle/policy/range_policy.hpp>

namespace heddle {
namespace detail {

template <class T>
concept TeamMember = requires {
  typename T::Nested;
  typename T::team_handle;
};

/// Who shares a nested range: a team's threads, one thread's vector lanes, or all lanes of all threads.
enum class Sharers { threads, lanes, threads_and_lanes };

namespace exposed {
template <Sharers Level, class Member, class Index>
struct NestedRange {
  using index_type = Index;
  using team_handle = Member;
  static constexpr Index increment = 1;

  template <class Begin, class End>
  HEDDLE_FORCEINLINE_FUNCTION NestedRange(const Member& team, const Begin& first, const End& last)
      : member(team), start(static_cast<Index>(first)), end(static_cast<Index>(last)) {}

  const Member& member;
  Index start, end;
};

// Programs deduce a nested range's type as a template of two types, the index first.
template <class Index, class Member>
struct ThreadsRange : NestedRange<Sharers::threads, Member, Index> {};
template <class Index, class Member>
struct LanesRange : NestedRange<Sharers::lanes, Member, Index> {};
template <class Index, class Member>
struct TeamRange : NestedRange<Sharers::threads_and_lanes, Member, Index> {};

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
using exposed::NestedRange, exposed::ThreadsRange, exposed::LanesRange, exposed::TeamRange, exposed::NestedBox,
    exposed::Single;

/// Bounds may be enumerators or objects that convert, such as the elements of an Atomic View.
template <class... T>
using CommonIndex =
    std::common_type_t<std::conditional_t<std::is_integral_v<T>, T, decltype(std::declval<T>() + 0)>...>;

/// A team member among a policy's traits stands for its execution space.
template <TeamMember Member>
inline constexpr TraitKind kind_of<Member> = TraitKind::space;

/// The range for a policy's traits, one of which is a member. Its index is signed by default, as bounds may be
/// negative.
template <class... Traits>
using TeamRangeFor = TeamRange<std::conditional_t<((kind_of<Traits> == TraitKind::index_type) || ...),
                                                  typename AnalyzePolicy<Traits...>::index_type,
                                                  std::make_signed_t<typename AnalyzePolicy<Traits...>::index_type>>,
                               first_of<void, When<TeamMember<Traits>, Traits>...>>;

}  // namespace detail

/// Whether `T` is the `member_type` of a `TeamPolicy`.
template <class T>
inline constexpr bool is_team_handle_v = detail::TeamMember<T>;
/// `is_team_handle_v` as a type trait.
template <class T>
struct is_team_handle : std::bool_constant<is_team_handle_v<T>> {};

/// The indices `[begin, end)`, or `[0, count)`, divided among the team's threads. Every vector lane of a thread runs
/// all of that thread's iterations.
template <detail::TeamMember Member, class Begin, class End>
HEDDLE_FORCEINLINE_FUNCTION auto TeamThreadRange(const Member& team, Begin begin, End end) {
  return detail::ThreadsRange<detail::CommonIndex<Begin, End>, Member>{{team, begin, end}};
}
template <detail::TeamMember Member, class Count>
HEDDLE_FORCEINLINE_FUNCTION auto TeamThreadRange(const Member& team, Count count) {
  return heddle::TeamThreadRange(team, detail::CommonIndex<Count>{0}, count);
}
/// A multidimensional range, divided among the team's threads: `TeamThreadMDRange(team, extents...)`.
template <class Pattern, class Member>
struct TeamThreadMDRange : detail::NestedBox<detail::Sharers::threads, Pattern, Member> {
  using detail::NestedBox<detail::Sharers::threads, Pattern, Member>::NestedBox;
};
template <class Member, class... Extents>
TeamThreadMDRange(const Member&, Extents...) -> TeamThreadMDRange<Rank<sizeof...(Extents)>, Member>;

/// The indices `[begin, end)`, or `[0, count)`, divided among the vector lanes of the calling thread.
template <detail::TeamMember Member, class Begin, class End>
HEDDLE_FORCEINLINE_FUNCTION auto ThreadVectorRange(const Member& team, Begin begin, End end) {
  return detail::LanesRange<detail::CommonIndex<Begin, End>, Member>{{team, begin, end}};
}
template <detail::TeamMember Member, class Count>
HEDDLE_FORCEINLINE_FUNCTION auto ThreadVectorRange(const Member& team, Count count) {
  return heddle::ThreadVectorRange(team, detail::CommonIndex<Count>{0}, count);
}
/// A multidimensional range, divided among the calling thread's vector lanes: `ThreadVectorMDRange(team, extents...)`.
template <class Pattern, class Member>
struct ThreadVectorMDRange : detail::NestedBox<detail::Sharers::lanes, Pattern, Member> {
  using detail::NestedBox<detail::Sharers::lanes, Pattern, Member>::NestedBox;
};
template <class Member, class... Extents>
ThreadVectorMDRange(const Member&, Extents...) -> ThreadVectorMDRange<Rank<sizeof...(Extents)>, Member>;

/// The indices `[begin, end)`, or `[0, count)`, divided among all vector lanes of all the team's threads.
template <detail::TeamMember Member, class Begin, class End>
HEDDLE_FORCEINLINE_FUNCTION auto TeamVectorRange(const Member& team, Begin begin, End end) {
  return detail::TeamRange<detail::CommonIndex<Begin, End>, Member>{{team, begin, end}};
}
template <detail::TeamMember Member, class Count>
HEDDLE_FORCEINLINE_FUNCTION auto TeamVectorRange(const Member& team, Count count) {
  return heddle::TeamVectorRange(team, detail::CommonIndex<Count>{0}, count);
}
/// A multidimensional range, divided among all lanes of the team's threads: `TeamVectorMDRange(team, extents...)`.
template <class Pattern, class Member>
struct TeamVectorMDRange : detail::NestedBox<detail::Sharers::threads_and_lanes, Pattern, Member> {
  using detail::NestedBox<detail::Sharers::threads_and_lanes, Pattern, Member>::NestedBox;
};
template <class Member, class... Extents>
TeamVectorMDRange(const Member&, Extents...) -> TeamVectorMDRange<Rank<sizeof...(Extents)>, Member>;

/// `RangePolicy(team, begin, end)` is the same as `TeamVectorRange`, so one function template can serve both an
/// execution space and a team.
template <class... Traits>
requires(detail::TeamMember<Traits> || ...) class RangePolicy<Traits...> : public detail::TeamRangeFor<Traits...> {
  using Range = detail::TeamRangeFor<Traits...>;

 public:
  using team_handle = typename Range::team_handle;
  using execution_type = team_handle;
  using execution_space = typename team_handle::execution_space;
  using member_type = typename Range::index_type;
  using work_tag = typename AnalyzePolicy<Traits...>::work_tag;
  static_assert(std::is_void_v<work_tag>, "heddle: a RangePolicy on a team's member takes no work tag");

  template <class Begin, class End>
  HEDDLE_FORCEINLINE_FUNCTION RangePolicy(const team_handle& team, Begin first, End last)
      : Range{{team, first, last}} {}

  /// The team member that it was made from.
  HEDDLE_FORCEINLINE_FUNCTION const team_handle& space() const { return this->member; }
  HEDDLE_FORCEINLINE_FUNCTION member_type begin() const { return Range::start; }
  HEDDLE_FORCEINLINE_FUNCTION member_type end() const { return Range::end; }
  /// Always 1: a nested range has no chunks, and `set_chunk_size` does nothing.
  HEDDLE_FORCEINLINE_FUNCTION int chunk_size() const { return 1; }
  HEDDLE_FORCEINLINE_FUNCTION RangePolicy& set_chunk_size(int /*chunk*/) { return *this; }
};

template <detail::TeamMember Member, class Begin, class End>
RangePolicy(const Member&, Begin, End) -> RangePolicy<Member>;

/// Makes `single` call its functor once for the whole team.
template <detail::TeamMember Member>
HEDDLE_FORCEINLINE_FUNCTION detail::Single<detail::Sharers::threads, Member> PerTeam(const Member& team) {
  return {team};
}
/// Makes `single` call its functor once for each thread, on one of its vector lanes.
template <detail::TeamMember Member>
HEDDLE_FORCEINLINE_FUNCTION detail::Single<detail::Sharers::lanes, Member> PerThread(const Member& team) {
  return {team};
}

}  // namespace heddle
