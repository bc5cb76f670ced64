// `parallel_for`, `parallel_reduce`, `parallel_scan` and `single` inside a team.
#pragma once

#include <utility>

#include <heddle/parallel/checks.hpp>
#include <heddle/parallel/dispatch.hpp>
#include <heddle/policy/nested_range.hpp>

namespace heddle {
namespace detail {

template <Sharers Level, class Member, class Index>
TypeList<Index> nested_arguments(const NestedRange<Level, Member, Index>&);
template <Sharers Level, class Pattern, class Member>
decltype(repeat<int>(std::make_index_sequence<Pattern::rank>())) nested_arguments(
    const NestedBox<Level, Pattern, Member>&);

template <class Range>
using NestedArguments = decltype(detail::nested_arguments(std::declval<const Range&>()));
template <class Range>
concept NestedWork = requires {
  typename NestedArguments<Range>;
};
/// The back end's implementation of the nested patterns.
template <class Range>
using NestedEngine = typename std::remove_cvref_t<decltype(Range::member)>::Nested;

}  // namespace detail

/// Inside a team: calls `functor(indices...)` once for each iteration of a nested range, such as a `TeamThreadRange`.
/// It does not end in a barrier.
template <detail::NestedWork Range, class Functor>
HEDDLE_FORCEINLINE_FUNCTION void parallel_for(const Range& range, const Functor& functor) {
  if constexpr (detail::check_for<Functor, detail::NestedArguments<Range>>()) {
    detail::NestedEngine<Range>::for_each(range, functor);
  }
}

/// Inside a team: reduces over a nested range. Every thread that shares the range must call it, and gets the results.
template <detail::NestedWork Range, class Functor, class... Results>
HEDDLE_FORCEINLINE_FUNCTION void parallel_reduce(const Range& range, const Functor& functor, Results&&... results) {
  static_assert(!(detail::IsJoinInto<Results> || ...),
                "heddle: a nested reduction gives its result to every thread, so it cannot take join_into");
  auto reduction =
      detail::reduction_for<false, void>({"parallel_reduce", "nested"}, functor, std::forward<Results>(results)...);
  if constexpr (detail::check_accumulation<false, Functor, detail::NestedArguments<Range>, decltype(reduction)>()) {
    detail::NestedEngine<Range>::reduce(range, functor, reduction);
  }
}

/// Inside a team: scans a nested range, an MD range in the order of its loops. Every thread that shares the range must
/// call it, and gets the total, which is optional and cannot be an array.
template <detail::NestedWork Range, class Functor, class... Total>
HEDDLE_FORCEINLINE_FUNCTION void parallel_scan(const Range& range, const Functor& functor, Total&&... total) {
  static_assert(!(detail::IsJoinInto<Total> || ...),
                "heddle: a nested scan gives its total to every thread, so it cannot take join_into");
  auto reduction =
      detail::reduction_for<true, void>({"parallel_scan", "nested"}, functor, std::forward<Total>(total)...);
  using Reduction = decltype(reduction);
  constexpr bool one_value = sizeof...(Total) <= 1 && !requires { requires Reduction::is_array; };
  if constexpr (!one_value) {
    static_assert(one_value, "heddle: a nested parallel_scan takes at most one total, which cannot be an array");
  } else if constexpr (detail::check_accumulation<true, Functor, detail::NestedArguments<Range>, Reduction>()) {
    detail::NestedEngine<Range>::scan(range, functor, reduction);
  }
}

/// Calls `functor()` once for the team, given `PerTeam(team)`, or once for each thread, given `PerThread(team)`. It
/// does not end in a barrier.
template <detail::Sharers Level, class Member, class Functor>
HEDDLE_FORCEINLINE_FUNCTION void single(const detail::Single<Level, Member>& scope, const Functor& functor) {
  Member::Nested::single(scope, functor);
}

/// Calls `functor(value)` once, and broadcasts `value` to the threads or vector lanes that skipped the call.
template <detail::Sharers Level, class Member, class Functor, class Value>
HEDDLE_FORCEINLINE_FUNCTION void single(const detail::Single<Level, Member>& scope, const Functor& functor,
                                        Value& value) {
  Member::Nested::single(scope, functor, value);
}

}  // namespace heddle
