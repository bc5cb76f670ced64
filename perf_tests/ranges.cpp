// Flat ranges. The small size shows the cost of a launch, and the largest the bandwidth of memory.
#include "support.hpp"

namespace heddle::perf {
namespace {

constexpr Sizes lengths{256, 1 << 15, 1 << 25};

template <class Triad>
void time_triad(benchmark::State& state, const Triad& triad) {
  const Index n = state.range(0);
  const auto a = samples<double>(n), b = samples<double>(n), c = samples<double>(n);
  for (auto _ : state) {
    triad(a, b, c, n);
    benchmark::ClobberMemory();
  }
  bool right = true;
  for (Index i = 0; i < n; ++i) right = right && a(i) == 4 * sample(i);
  finish(state, right, 24 * n);
}

void triad(benchmark::State& state) {
  time_triad(state, [](const auto& a, const auto& b, const auto& c, Index n) {
    parallel_for(RangePolicy<Host>(0, n), [=](Index i) { a(i) = b(i) + 3 * c(i); });
  });
}
HEDDLE_BENCHMARK(triad, lengths);

void triad_plain(benchmark::State& state) {
  time_triad(state, [](const auto& a, const auto& b, const auto& c, Index n) {
    double* const out = a.data();
    const double *const x = b.data(), *const y = c.data();
    HEDDLE_PERF_OMP(schedule(static))
    for (Index i = 0; i < n; ++i) out[i] = x[i] + 3 * y[i];
  });
}
HEDDLE_BENCHMARK(triad_plain, lengths);

template <class Sum>
void time_sum(benchmark::State& state, const Sum& sum) {
  const Index n = state.range(0);
  const auto x = samples<double>(n);
  double total = 0;
  for (auto _ : state) {
    total = sum(x, n);
    benchmark::DoNotOptimize(&total);
  }
  finish(state, total == static_cast<double>(sum_of_samples(n)), 8 * n);
}

void sum(benchmark::State& state) {
  time_sum(state, [](const auto& x, Index n) {
    double total = 0;
    parallel_reduce(
        RangePolicy<Host>(0, n), [=](Index i, double& s) { s += x(i); }, total);
    return total;
  });
}
HEDDLE_BENCHMARK(sum, lengths);

void sum_plain(benchmark::State& state) {
  time_sum(state, [](const auto& x, Index n) {
    const double* const data = x.data();
    double total = 0;
#ifdef __clang__
    HEDDLE_PERF_OMP(reduction(+ : total))  // Clang 14 cannot vectorise the combined form, and warns of it.
#else
    HEDDLE_PERF_OMP(simd reduction(+ : total))
#endif
    for (Index i = 0; i < n; ++i) total += data[i];
    return total;
  });
}
HEDDLE_BENCHMARK(sum_plain, lengths);

template <class Scan>
void time_scan(benchmark::State& state, const Scan& scan) {
  const Index n = state.range(0);
  const auto counts = samples<Index>(n), offsets = samples<Index>(n);
  for (auto _ : state) {
    scan(counts, offsets, n);
    benchmark::ClobberMemory();
  }
  bool right = true;
  for (Index i = 0; i < n; ++i) right = right && offsets(i) == sum_of_samples(i);
  finish(state, right, 16 * n);
}

void scan(benchmark::State& state) {
  time_scan(state, [](const auto& counts, const auto& offsets, Index n) {
    parallel_scan(RangePolicy<Host>(0, n), [=](Index i, Index& running, bool final) {
      if (final) offsets(i) = running;
      running += counts(i);
    });
  });
}
HEDDLE_BENCHMARK(scan, lengths);

/// On one thread.
void scan_plain(benchmark::State& state) {
  time_scan(state, [](const auto& counts, const auto& offsets, Index n) {
    const Index* const in = counts.data();
    Index* const out = offsets.data();
    for (Index i = 0, running = 0; i < n; running += in[i++]) out[i] = running;
  });
}
HEDDLE_BENCHMARK(scan_plain, lengths);

}  // namespace
}  // namespace heddle::perf
