// A matrix-vector product with one team for each row: the cost of a team, of nested ranges and of fibers.
#include "support.hpp"

namespace heddle::perf {
namespace {

using Teams = TeamPolicy<Host>;
constexpr Sizes orders{16, 256, 4096};

template <class TeamSize>
void time_row_sums(benchmark::State& state, TeamSize team_size) {
  const Index n = state.range(0);
  const auto a = samples<double>(n * n);
  const View<double*, Host> x("x", n), y("y", n);
  deep_copy(x, 1.0);
  const auto row_times_x = [=](const Teams::member_type& team) {
    const Index row = team.league_rank();
    double sum = 0;
    parallel_reduce(
        TeamThreadRange(team, n), [&](Index j, double& s) { s += a(row * n + j) * x(j); }, sum);
    single(PerTeam(team), [&] { y(row) = sum; });
  };
  for (auto _ : state) parallel_for(Teams(n, team_size), row_times_x);
  bool right = true;
  for (Index i = 0; i < n; ++i) {
    right = right && y(i) == static_cast<double>(sum_of_samples((i + 1) * n) - sum_of_samples(i * n));
  }
  finish(state, right, 8 * n * n);
}

void gemv_auto(benchmark::State& state) { time_row_sums(state, AUTO); }
HEDDLE_BENCHMARK(gemv_auto, orders);

void gemv_teams_of_2(benchmark::State& state) { time_row_sums(state, 2); }
HEDDLE_BENCHMARK(gemv_teams_of_2, orders);

void gemv_teams_of_128(benchmark::State& state) { time_row_sums(state, 128); }
HEDDLE_BENCHMARK(gemv_teams_of_128, orders);

}  // namespace
}  // namespace heddle::perf
