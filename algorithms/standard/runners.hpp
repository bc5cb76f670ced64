// Who runs an algorithm: an execution space or a team. Each algorithm is written once, on what both of these offer.
// Every member is complete when it returns.
#pragma once

#include <heddle/algorithms/launch.hpp>
#include <heddle/algorithms/standard/kernels.hpp>

// The algorithms are compiled for both sides, because teams call them. With an execution space they only run on the
// host, so nvcc need not warn of their calls to host functions.
#ifdef __NVCC__
#define HEDDLE_DETAIL_CALLS_HOST _Pragma("nv_exec_check_disable")
#else
#define HEDDLE_DETAIL_CALLS_HOST
#endif

namespace heddle::detail::standard {

template <class Space>
struct SpaceRunner {
  using execution_space = Space;
  const Space& space;
  const char* name;
  Label label;

  HEDDLE_DETAIL_CALLS_HOST
  template <class Kernel>
  HEDDLE_FUNCTION void for_each(Index count, const Kernel& kernel) const {
    heddle::parallel_for(label, LongRange<Space>(space, 0, count), kernel);
    space.fence(label);
  }

  HEDDLE_DETAIL_CALLS_HOST
  template <class Kernel, class Result>
  HEDDLE_FUNCTION void reduce(Index first, Index last, const Kernel& kernel, Result& result) const {
    heddle::parallel_reduce(label, LongRange<Space>(space, first, last), kernel, result);
  }

  HEDDLE_DETAIL_CALLS_HOST
  template <class Kernel, class Total>
  HEDDLE_FUNCTION void scan(Index count, const Kernel& kernel, Total& total) const {
    heddle::parallel_scan(label, LongRange<Space>(space, 0, count), kernel, total);
  }

  /// How many elements a search tests in its first launch.
  static constexpr Index first_stretch = runs_on_host<Space> ? 1 << 12 : 1 << 20;
  /// The fewest that it tests in a later launch: enough for each thread to be worth waking.
  HEDDLE_DETAIL_CALLS_HOST
  HEDDLE_FUNCTION Index later_stretch() const {
    if constexpr (runs_on_host<Space>) {
      if (const Index threads = space.impl_thread_pool_size(); threads > 1) return threads << 15;
    }
    return first_stretch;
  }

  /// Packs the elements that pass into `to`, which may overlap them if it starts no later. Gives their number.
  HEDDLE_DETAIL_CALLS_HOST
  template <class Tests, class From, class To>
  HEDDLE_FUNCTION Index pack_overlapping(Index count, const Tests& tests, const From& from, const To& to) const {
    using T = ValueOf<From>;
    const auto staged = detail::temporary<T>(space, name, static_cast<std::size_t>(count));
    Index passed = 0;
    scan(count, Pack<Tests, From, T*>{tests, from, staged.data()}, passed);
    for_each(passed, Assign<To, Moved<T*>>{to, {staged.data()}});
    return passed;
  }
};

/// Every thread of the team makes the same calls, and gets the same results.
template <class Team>
struct TeamRunner {
  using execution_space = typename Team::execution_space;
  const Team& team;
  const char* name;

  template <class Kernel>
  HEDDLE_FUNCTION void for_each(Index count, const Kernel& kernel) const {
    heddle::parallel_for(heddle::TeamVectorRange(team, count), kernel);
    team.team_barrier();
  }

  template <class Kernel, class Result>
  HEDDLE_FUNCTION void reduce(Index first, Index last, const Kernel& kernel, Result& result) const {
    heddle::parallel_reduce(heddle::TeamVectorRange(team, first, last), kernel, result);
    team.team_barrier();
  }

  template <class Kernel, class Total>
  HEDDLE_FUNCTION void scan(Index count, const Kernel& kernel, Total& total) const {
    heddle::parallel_scan(heddle::TeamVectorRange(team, count), kernel, total);
    team.team_barrier();
  }

  static constexpr Index first_stretch = 1 << 10;
  HEDDLE_FUNCTION Index later_stretch() const { return first_stretch; }

  /// A team has nowhere to stage the elements, so one thread moves them in order.
  template <class Tests, class From, class To>
  HEDDLE_FUNCTION Index pack_overlapping(Index count, const Tests& tests, const From& from, const To& to) const {
    const Pack<Tests, From, To> pack{tests, from, to};
    const auto in_order = [&](Index& passed) {
      for (Index i = 0; i < count; ++i) pack(i, passed, true);
    };
    Index passed = 0;
    heddle::single(heddle::PerTeam(team), in_order, passed);
    team.team_barrier();
    return passed;
  }
};

template <class On, class To, class From>
HEDDLE_FUNCTION void assign(const On& on, Index count, const To& to, const From& from) {
  on.for_each(count, Assign<To, From>{to, from});
}

/// Calls function(sequences[i]...) for each i.
template <class On, class Function, class... Sequences>
HEDDLE_FUNCTION void visit(const On& on, Index count, const Function& function, const Sequences&... sequences) {
  on.for_each(count, Visit<Mapped<Function, Sequences...>>{{function, sequences...}});
}

/// The first i for which tests[i] holds, or else `count`. Each launch tests more than the last, so an early match is
/// cheap.
template <class On, class Tests>
HEDDLE_FUNCTION Index first_true(const On& on, Index count, const Tests& tests) {
  for (Index first = 0, last = 0; first < count; first = last) {
    last = heddle::min(count, first == 0 ? On::first_stretch : 4 * first + on.later_stretch());
    if (first != 0 && count <= 4 * last) last = count;  // It is not worth another launch.
    Index found = count;
    const Min<Index> least(found);
    on.reduce(first, last, FirstTrue<Tests>{tests, count}, least);
    if (found < count) return found;
  }
  return count;
}

template <class On, class Tests>
HEDDLE_FUNCTION Index count_true(const On& on, Index count, const Tests& tests) {
  Index passed = 0;
  on.reduce(0, count, CountTrue<Tests>{tests}, passed);
  return passed;
}

template <class T, class On, class From, class Op>
HEDDLE_FUNCTION T fold(const On& on, Index count, const From& from, const Op& op, const T& start) {
  const Fold<T, Op, From> kernel{{op}, from};
  typename Folding<T, Op>::value_type total{};
  on.reduce(0, count, kernel, total);
  return kernel.after(start, total);
}

}  // namespace heddle::detail::standard
