// The latency of each kind of launch, on 4 iterations that do next to nothing.
#include "support.hpp"

namespace heddle::perf::launch_cases {
namespace {

constexpr Sizes few{4, 0, 0};

/// launch(counts, n) adds 1 to each count.
template <class Launch>
void time_counting(benchmark::State& state, const Launch& launch) {
  const Index n = state.range(0);
  const Line<Index> counts("counts", n);
  repeat(state, [&] { launch(counts, n); });
  finish(state, holds_for_all(n, [&](Index i) { return counts(i) == state.iterations(); }));
}

void launch_for(benchmark::State& state) {
  time_counting(state,
                [](const auto& counts, Index n) { parallel_for("count", Range(0, n), [=](Index i) { ++counts(i); }); });
}
HEDDLE_BENCHMARK(launch_for, few);

void launch_and_fence(benchmark::State& state) {
  time_counting(state, [](const auto& counts, Index n) {
    parallel_for("count", Range(0, n), [=](Index i) { ++counts(i); });
    fence();
  });
}
HEDDLE_BENCHMARK(launch_and_fence, few);

void launch_box(benchmark::State& state) {
  time_counting(state, [](const auto& counts, Index n) {
    parallel_for("count", Box<2>({0, 0}, {n / 2, Index{2}}), [=](Index i, Index j) { ++counts(2 * i + j); });
  });
}
HEDDLE_BENCHMARK(launch_box, few);

void launch_teams(benchmark::State& state) {
  time_counting(state, [](const auto& counts, Index n) {
    parallel_for("count", Teams(n, AUTO),
                 [=](const Team& team) { single(PerTeam(team), [&] { ++counts(team.league_rank()); }); });
  });
}
HEDDLE_BENCHMARK(launch_teams, few);

void launch_scan(benchmark::State& state) {
  time_counting(state, [](const auto& counts, Index n) {
    parallel_scan("count", Range(0, n), [=](Index i, Index& before, bool final) {
      if (final && before == i) ++counts(i);
      ++before;
    });
  });
}
HEDDLE_BENCHMARK(launch_scan, few);

void launch_plain(benchmark::State& state) {
  time_counting(state, [](const auto& counts, Index n) {
    Index* const data = counts.data();
    HEDDLE_PERF_OMP(schedule(static))
    for (Index i = 0; i < n; ++i) ++data[i];
  });
}
HEDDLE_BENCHMARK(launch_plain, few);

template <class Count>
void time_total(benchmark::State& state, const Count& count) {
  const Index n = state.range(0);
  Index total = 0;
  repeat(state, [&] { total += count(n); });
  finish(state, total == n * state.iterations());
}

void launch_reduce(benchmark::State& state) {
  time_total(state, [](Index n) {
    Index count = 0;
    parallel_reduce(
        "count", Range(0, n), [](Index, Index& partial) { ++partial; }, count);
    return count;
  });
}

void launch_reduce_plain(benchmark::State& state) {
  time_total(state, [](Index n) {
    Index count = 0;
    HEDDLE_PERF_OMP(reduction(+ : count))
    for (Index i = 0; i < n; ++i) ++count;
    return count;
  });
}
HEDDLE_BENCHMARK_PAIR(launch_reduce, few);

}  // namespace
}  // namespace heddle::perf::launch_cases
