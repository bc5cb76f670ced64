// Each kind of result: a sum, a built-in reducer, a search, several at once, and an array.
#include <array>
#include <limits>

#include "support.hpp"

namespace heddle::perf::reductions_cases {
namespace {

constexpr Sizes lengths{256, 1 << 15, 1 << 25};

/// Times reduce(x, n), where x holds the samples, except for a 9 and a -9 at known places.
template <class Reduce, class Answer>
void time_reduction(benchmark::State& state, const Reduce& reduce, const Answer& answer) {
  const Index n = state.range(0);
  const auto x = samples<double>(n);
  x(n / 21 * 7) = 9;
  x(n / 14 * 7) = -9;
  auto result = reduce(x, 0);
  repeat(state, [&] {
    result = reduce(x, n);
    benchmark::DoNotOptimize(&result);
  });
  finish(state, result == answer(n), 8 * n);
}

double total(Index n) { return static_cast<double>(sum_of_samples(n)); }

double squares(Index n) {
  double result = 2 * 81;
  for (Index i = 0; i < n; ++i) result += sample(i) * sample(i);
  return result;
}

double sum_of(const Line<double>& x, Index n) {
  double result = 0;
  parallel_reduce(
      Range(0, n), [=](Index i, double& s) { s += x(i); }, result);
  return result;
}

void sum(benchmark::State& state) { time_reduction(state, sum_of, total); }
void sum_plain(benchmark::State& state) { time_reduction(state, plain_sum<double>, total); }
HEDDLE_BENCHMARK_PAIR(sum, lengths);

template <class Dot>
void time_dot(benchmark::State& state, const Dot& dot) {
  const Index n = state.range(0);
  const auto x = samples<double>(n), y = line_of<double>(n, [](Index) { return 2; });
  double result = 0;
  repeat(state, [&] { benchmark::DoNotOptimize(&(result = dot(x, y, n))); });
  finish(state, result == 2 * total(n), 16 * n);
}

void dot(benchmark::State& state) {
  time_dot(state, [](const auto& x, const auto& y, Index n) {
    double result = 0;
    parallel_reduce(
        Range(0, n), [=](Index i, double& s) { s += x(i) * y(i); }, result);
    return result;
  });
}

void dot_plain(benchmark::State& state) {
  time_dot(state, [](const auto& x, const auto& y, Index n) {
    const double *const a = x.data(), *const b = y.data();
    double result = 0;
    HEDDLE_PERF_OMP_SIMD(reduction(+ : result))
    for (Index i = 0; i < n; ++i) result += a[i] * b[i];
    return result;
  });
}
HEDDLE_BENCHMARK_PAIR(dot, lengths);

double max_of(const Line<double>& x, Index n) {
  double result = 0;
  parallel_reduce(
      Range(0, n), [=](Index i, double& most) { most = x(i) > most ? x(i) : most; }, Max<double>(result));
  return result;
}

double plain_max_of(const Line<double>& x, Index n) {
  const double* const data = x.data();
  double most = std::numeric_limits<double>::lowest();
  HEDDLE_PERF_OMP_SIMD(reduction(max : most))
  for (Index i = 0; i < n; ++i) most = data[i] > most ? data[i] : most;
  return most;
}

double nine(Index /*n*/) { return 9; }
void maximum(benchmark::State& state) { time_reduction(state, max_of, nine); }
void maximum_plain(benchmark::State& state) { time_reduction(state, plain_max_of, nine); }
HEDDLE_BENCHMARK_PAIR(maximum, lengths);

using Least = MinLoc<double, Index>::value_type;

Index place_of_min(const Line<double>& x, Index n) {
  Least result{};
  parallel_reduce(
      Range(0, n),
      [=](Index i, Least& least) {
        if (x(i) < least.val) least = {x(i), i};
      },
      MinLoc<double, Index>(result));
  return result.loc;
}

Index plain_place_of_min(const Line<double>& x, Index n) {
  const double* const data = x.data();
  Least result{std::numeric_limits<double>::max(), 0};
  HEDDLE_PERF_PRAGMA(omp parallel) {
    Least least{std::numeric_limits<double>::max(), 0};
    HEDDLE_PERF_PRAGMA(omp for nowait)
    for (Index i = 0; i < n; ++i) {
      if (data[i] < least.val) least = {data[i], i};
    }
    HEDDLE_PERF_PRAGMA(omp critical)
    if (least.val < result.val) result = least;
  }
  return result.loc;
}

Index place_of_minus_nine(Index n) { return n / 14 * 7; }
void min_location(benchmark::State& state) { time_reduction(state, place_of_min, place_of_minus_nine); }
void min_location_plain(benchmark::State& state) { time_reduction(state, plain_place_of_min, place_of_minus_nine); }
HEDDLE_BENCHMARK_PAIR(min_location, lengths);

using Moments = std::pair<double, double>;

Moments moments_of(const Line<double>& x, Index n) {
  Moments result;
  parallel_reduce(
      Range(0, n),
      [=](Index i, double& first, double& second) {
        first += x(i);
        second += x(i) * x(i);
      },
      result.first, result.second);
  return result;
}

Moments plain_moments_of(const Line<double>& x, Index n) {
  const double* const data = x.data();
  double first = 0, second = 0;
  HEDDLE_PERF_OMP_SIMD(reduction(+ : first, second))
  for (Index i = 0; i < n; ++i) {
    first += data[i];
    second += data[i] * data[i];
  }
  return {first, second};
}

Moments both_sums(Index n) { return {total(n), squares(n)}; }
void two_sums(benchmark::State& state) { time_reduction(state, moments_of, both_sums); }
void two_sums_plain(benchmark::State& state) { time_reduction(state, plain_moments_of, both_sums); }
HEDDLE_BENCHMARK_PAIR(two_sums, lengths);

/// How often each of -9 to 9 occurs.
using Counts = std::array<double, 19>;

struct CountValues {
  using value_type = double[];
  void operator()(Index i, double* counts) const { counts[static_cast<int>(x(i)) + 9] += 1; }
  Line<double> x;
  int value_count = Counts().size();
};

Counts counts_of(const Line<double>& x, Index n) {
  Counts result{};
  parallel_reduce(Range(0, n), CountValues{x}, result.data());
  return result;
}

Counts plain_counts_of(const Line<double>& x, Index n) {
  const double* const data = x.data();
  Counts result{};
  double* counts = result.data();
  HEDDLE_PERF_OMP(reduction(+ : counts[:19]))
  for (Index i = 0; i < n; ++i) counts[static_cast<int>(data[i]) + 9] += 1;
  return result;
}

Counts known_counts(Index n) {
  Counts counts{};
  for (Index i = 0; i < n; ++i) counts[sample(i) + 9] += 1;
  counts[9] -= 2;
  counts.front() = counts.back() = 1;
  return counts;
}
void array_sum(benchmark::State& state) { time_reduction(state, counts_of, known_counts); }
void array_sum_plain(benchmark::State& state) { time_reduction(state, plain_counts_of, known_counts); }
HEDDLE_BENCHMARK_PAIR(array_sum, lengths);

}  // namespace
}  // namespace heddle::perf::reductions_cases
