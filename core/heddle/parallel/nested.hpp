// The patterns inside a team. The member's back end runs them, through its Member::Nested.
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
template <class Range>
using NestedEngine = typename std::remove_cvref_t<decltype(Range::member)>::Nested;

}  // namespace detail

/// Does not end in a barrier.
template <detail::NestedWork Range, class Functor>
HEDDLE_FORCEINLINE_FUNCTION void parallel_for(const Range& range, const Functor& functor) {
  if constexpr (detail::check_for<Functor, detail::NestedArguments<Range>>()) {
    detail::NestedEngine<Range>::for_each(range, functor);
  }
}

/// Overwrites the results on every thread that shares the range.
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

/// Gives the total to every thread that shares the range. An MD range is scanned in the order of its loops.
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

/// Runs functor() once for the team (PerTeam) or once for each thread (PerThread). Does not end in a barrier.
template <detail::Sharers Level, class Member, class Functor>
HEDDLE_FORCEINLINE_FUNCTION void single(const detail::Single<Level, Member>& scope, const Functor& functor) {
  Member::Nested::single(scope, functor);
}

/// Runs functor(value) once, and gives the value to all who skipped it.
template <detail::Sharers Level, class Member, class Functor, class Value>
HEDDLE_FORCEINLINE_FUNCTION void single(const detail::Single<Level, Member>& scope, const Functor& functor,
                                        Value& value) {
  Member::Nested::single(scope, functor, value);
}

}  // namespace heddle
