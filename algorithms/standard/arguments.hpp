// Turns the ways to call an algorithm into one. A caller gives a label or none, a space or a team, and Views or
// iterators; the algorithm sees a runner and Subranges.
#pragma once

#include <heddle/algorithms/standard/iterator.hpp>
#include <heddle/algorithms/standard/runners.hpp>
#include <heddle/algorithms/standard/subrange.hpp>

namespace heddle::detail::standard {

template <class T>
concept Iterator = requires(T it) {
  it[it - it];
};

template <class On, class Argument>
HEDDLE_FUNCTION auto subrange_of(const On& /*on*/, const Argument& argument) {
  if constexpr (requires { typename Argument::memory_space; })
    detail::check_reach<typename On::execution_space, Argument>();
  if constexpr (is_view_v<Argument>) {
    return Subrange<iterators::IteratorOf<Argument>>{Experimental::begin(argument),
                                                     static_cast<Index>(argument.extent(0)), argument.impl_label()};
  } else {
    return Subrange<Argument>{argument};
  }
}

/// Of an algorithm's arguments, the first `Sequences` may be sequences, and the first `Pairs` of those may be given as
/// two iterators. Each step moves one argument from the front to the back, until none is `Left`.
template <class Algorithm, int Pairs, int Sequences, int Left>
struct ArgumentReader {
  template <class On, class A, class... Rest>
  HEDDLE_FUNCTION static auto call(const Algorithm& algorithm, const On& on, const A& a, const Rest&... rest) {
    using Next = ArgumentReader<Algorithm, Pairs - 1, Sequences - 1, Left - 1>;
    if constexpr (Left == 0)
      return algorithm(on, a, rest...);
    else if constexpr (Pairs > 0 && Left > 1 && Iterator<A> && Iterator<first_of<void, When<true, Rest>...>>)
      return call_with_pair(algorithm, on, a, rest...);
    else if constexpr (Sequences > 0 && (Iterator<A> || is_view_v<A>))
      return Next::call(algorithm, on, rest..., standard::subrange_of(on, a));
    else
      return Next::call(algorithm, on, rest..., a);
  }

  template <class On, class First, class Last, class... Rest>
  HEDDLE_FUNCTION static auto call_with_pair(const Algorithm& algorithm, const On& on, const First& first,
                                             const Last& last, const Rest&... rest) {
    auto range = standard::subrange_of(on, first);
    range.size = last - first;
    if (range.size < 0) fail({on.name, ": the last iterator is ", -range.size, " before the first"});
    return ArgumentReader<Algorithm, Pairs - 1, Sequences - 1, Left - 2>::call(algorithm, on, rest..., range);
  }
};

template <class Reader, class Algorithm, class Name, class Space, class... A>
auto run_on_space(const char* name, const Algorithm& algorithm, const Name& label, const Space& space, A... arguments) {
  return Reader::call(algorithm, SpaceRunner<Space>{space, name, label}, arguments...);
}

/// `label` is "heddle::" and the algorithm's name.
HEDDLE_DETAIL_CALLS_HOST
template <int Pairs, int Sequences, class Algorithm, class On, class In, class... Rest>
HEDDLE_FUNCTION auto run(const char* label, const Algorithm& algorithm, const On& on, const In& in,
                         const Rest&... rest) {
  using Reader = ArgumentReader<Algorithm, Pairs, Sequences, sizeof...(Rest) + (LabelLike<On> ? 0 : 1)>;
  const char* const name = label + sizeof("heddle::") - 1;
  if constexpr (!TeamMember<On>)
    HEDDLE_IF_ON_DEVICE((fail({name, ": inside a kernel an algorithm takes a team, not an execution space"});))
  if constexpr (LabelLike<On>)
    return standard::run_on_space<Reader>(name, algorithm, on, in, rest...);
  else if constexpr (ExecutionSpace<On>)
    return standard::run_on_space<Reader>(name, algorithm, label, on, in, rest...);
  else
    return Reader::call(algorithm, TeamRunner<On>{on, name}, std::decay_t<const In&>(in), rest...);
}

}  // namespace heddle::detail::standard

namespace heddle::detail {

/// An algorithm's first two arguments: a space or a team and then its input, or else a label and then a space.
template <class In, class On>
concept Follows = ExecutionSpace<On> || TeamMember<On> ||(ExecutionSpace<In>&& LabelLike<On>);

}  // namespace heddle::detail

/// The body of a public algorithm. It calls its namesake in detail::standard, whose parameters are those that it takes.
#define HEDDLE_DETAIL_RUN(name, pairs, sequences) \
  return detail::standard::run<pairs, sequences>( \
      "heddle::" #name, [](const auto&... read) { return detail::standard::name(read...); }, on, in, rest...)
