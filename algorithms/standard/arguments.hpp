// Turns the ways to call an algorithm into one. A caller gives a label or none, a space or a team, and Views or
// iterators; the algorithm sees a runner and Spans.
#pragma once

#include <heddle/algorithms/standard/iterator.hpp>
#include <heddle/algorithms/standard/runners.hpp>
#include <heddle/algorithms/standard/span.hpp>

namespace heddle::detail::standard {

template <class T>
concept Iterator = requires(T it) {
  it[it - it];
};

template <class On, class Argument>
HEDDLE_FUNCTION auto span_of(const On& /*on*/, const Argument& argument) {
  if constexpr (requires { typename Argument::memory_space; })
    detail::check_reach<typename On::execution_space, Argument>();
  if constexpr (is_view_v<Argument>) {
    return Span<iterators::IteratorOf<Argument>>{Experimental::begin(argument), static_cast<Index>(argument.extent(0)),
                                                 argument.impl_label()};
  } else {
    return Span<Argument>{argument};
  }
}

/// Of an algorithm's arguments, the first `Sequences` may be sequences, and the first `Pairs` of those may be given as
/// two iterators. Each step moves one argument from the front to the back, until none is `Left`.
template <class Algorithm, int Pairs, int Sequences, int Left>
struct Arguments {
  template <class On, class A, class... Rest>
  HEDDLE_FUNCTION static auto call(const On& on, const A& a, const Rest&... rest) {
    using Next = Arguments<Algorithm, Pairs - 1, Sequences - 1, Left - 1>;
    if constexpr (Left == 0)
      return Algorithm::run(on, a, rest...);
    else if constexpr (Pairs > 0 && Left > 1 && Iterator<A> && Iterator<first_of<void, When<true, Rest>...>>)
      return call_with_pair(on, a, rest...);
    else if constexpr (Sequences > 0 && (Iterator<A> || is_view_v<A>))
      return Next::call(on, rest..., standard::span_of(on, a));
    else
      return Next::call(on, rest..., a);
  }

  template <class On, class First, class Last, class... Rest>
  HEDDLE_FUNCTION static auto call_with_pair(const On& on, const First& first, const Last& last, const Rest&... rest) {
    auto span = standard::span_of(on, first);
    span.size = last - first;
    if (span.size < 0) fail({on.name, ": the last iterator is ", -span.size, " before the first"});
    return Arguments<Algorithm, Pairs - 1, Sequences - 1, Left - 2>::call(on, rest..., span);
  }
};

}  // namespace heddle::detail::standard

/// Gives detail::standard::name its public overloads, in namespace Experimental. Use it in namespace heddle.
#define HEDDLE_DETAIL_ALGORITHM(name, pairs, sequences)                                                               \
  namespace detail::standard {                                                                                        \
  struct name##_entry {                                                                                               \
    template <class On, class... A>                                                                                   \
    HEDDLE_FUNCTION static auto call(const On& on, const A&... arguments) {                                           \
      return Arguments<name##_entry, pairs, sequences, sizeof...(A)>::call(on, arguments...);                         \
    }                                                                                                                 \
    template <class... A>                                                                                             \
    HEDDLE_FUNCTION static auto run(const A&... arguments) {                                                          \
      return standard::name(arguments...);                                                                            \
    }                                                                                                                 \
  };                                                                                                                  \
  }                                                                                                                   \
  namespace Experimental {                                                                                            \
  template <detail::LabelLike Name, detail::ExecutionSpace Space, class... A>                                         \
  auto name(const Name& label, const Space& space, A... arguments) {                                                  \
    return detail::standard::name##_entry::call(detail::standard::OnSpace<Space>{space, #name, label}, arguments...); \
  }                                                                                                                   \
  template <detail::ExecutionSpace Space, class... A>                                                                 \
  auto name(const Space& space, A... arguments) {                                                                     \
    return Experimental::name("heddle::" #name, space, arguments...);                                                 \
  }                                                                                                                   \
  template <detail::TeamMember Team, class... A>                                                                      \
  HEDDLE_FUNCTION auto name(const Team& team, A... arguments) {                                                       \
    return detail::standard::name##_entry::call(detail::standard::OnTeam<Team>{team, #name}, arguments...);           \
  }                                                                                                                   \
  }
