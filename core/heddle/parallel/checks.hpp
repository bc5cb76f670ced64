// Compile-time checks of a functor. A check that fails gives one error and returns false, so that its caller can skip
// the code that would give more.
#pragma once

#include <type_traits>

#include <heddle/memory/reach.hpp>
#include <heddle/policy/signature.hpp>
#include <heddle/reduce/make_reduction.hpp>

namespace heddle::detail {

/// Catches the two bounds of a range, given in place of a count.
template <class Functor>
constexpr bool check_is_functor() {
  static_assert(!std::is_arithmetic_v<Functor>,
                "heddle: a pattern takes a count or a policy before its functor. For a begin and an end, give "
                "RangePolicy(begin, end)");
  return !std::is_arithmetic_v<Functor>;
}

template <class Functor, class Space>
constexpr bool check_runs_on() {
  constexpr bool runs = !is_device_lambda<Functor> || !runs_on_host<Space>;
  static_assert(runs, "heddle: a __device__ lambda cannot run on a host space. Write it with HEDDLE_LAMBDA");
  return runs;
}

/// Leading is the work tag, if any, and the indices or the team member.
template <class Functor, class Leading>
constexpr bool check_for() {
  constexpr bool callable = callable_with<Functor, Leading>;
  static_assert(callable,
                "heddle: parallel_for cannot call this functor. Its operator() must be const, and take the work tag "
                "(if the policy has one), then one index for each dimension or the team member");
  return callable;
}

template <bool Scan, class Functor, class Leading, class Reduction>
constexpr bool check_accumulation() {
  if constexpr (std::is_same_v<Reduction, NoReduction>) {
    return false;
  } else {
    using Accumulators = typename Reduction::Arguments;
    using Trailing = std::conditional_t<Scan, TypeList<bool>, TypeList<>>;
    constexpr bool callable = callable_with<Functor, Concat<Leading, Accumulators, Trailing>>;
    static_assert(
        Scan || callable,
        "heddle: parallel_reduce cannot call this functor. Its operator() must be const, and take the work "
        "tag (if the policy has one), the indices or the team member, then a reference to each result's type");
    static_assert(!Scan || callable,
                  "heddle: parallel_scan cannot call this functor. Its operator() must be const, and take the work tag "
                  "(if the policy has one), the index, a reference to the total's type, and a bool");
    constexpr bool loses = callable && (drops_updates<Functor, Leading, Accumulators, Trailing> ||
                                        takes_auto_by_value<Functor, Leading, Accumulators, Trailing>);
    static_assert(!loses,
                  "heddle: the functor takes its accumulator by value or as const, so its updates would be lost. Take "
                  "it by reference");
    return callable && !loses;
  }
}

}  // namespace heddle::detail
