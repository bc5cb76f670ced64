// A matrix-vector product with one team for each row: the cost of a team, of nested ranges and of fibers.
#include "support.hpp"

namespace heddle::perf::teams_cases {
namespace {

constexpr Sizes orders{16, 256, 4096};

template <class Multiply>
void time_gemv(benchmark::State& state, const Multiply& multiply) {
  const Index n = state.range(0);
  const Line<double> a = samples<double>(n * n), x("x", n), y("y", n);
  deep_copy(x, 1.0);
  repeat(state, [&] { multiply(a, x, y, n); });
  const auto right = [&](Index i) {
    return y(i) == static_cast<double>(sum_of_samples((i + 1) * n) - sum_of_samples(i * n));
  };
  finish(state, holds_for_all(n, right), 8 * n * n);
}

template <class TeamSize>
void time_row_sums(benchmark::State& state, TeamSize team_size) {
  time_gemv(state, [=](const auto& a, const auto& x, const auto& y, Index n) {
    parallel_for(Teams(n, team_size), [=](const Team& team) {
      const Index row = team.league_rank();
      double sum = 0;
      parallel_reduce(
          TeamThreadRange(team, n), [&](Index j, double& s) { s += a(row * n + j) * x(j); }, sum);
      single(PerTeam(team), [&] { y(row) = sum; });
    });
  });
}

void gemv_auto(benchmark::State& state) { time_row_sums(state, AUTO); }
HEDDLE_BENCHMARK(gemv_auto, orders);

void gemv_teams_of_2(benchmark::State& state) { time_row_sums(state, 2); }
HEDDLE_BENCHMARK(gemv_teams_of_2, orders);

void gemv_teams_of_128(benchmark::State& state) { time_row_sums(state, 128); }
HEDDLE_BENCHMARK(gemv_teams_of_128, orders);

void gemv_plain(benchmark::State& state) {
  time_gemv(state, [](const auto& a, const auto& x, const auto& y, Index n) {
    const double *const matrix = a.data(), *const in = x.data();
    double* const out = y.data();
    HEDDLE_PERF_OMP(schedule(static))
    for (Index row = 0; row < n; ++row) {
      double sum = 0;
      HEDDLE_PERF_PRAGMA(omp simd reduction(+ : sum))
      for (Index j = 0; j < n; ++j) sum += matrix[row * n + j] * in[j];
      out[row] = sum;
    }
  });
}
HEDDLE_BENCHMARK(gemv_plain, orders);

}  // namespace
}  // namespace heddle::perf::teams_cases
