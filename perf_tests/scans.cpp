// Prefix sums of integers and of doubles, and the compaction that is built on one.
#include <vector>

#include "support.hpp"

namespace heddle::perf::scans_cases {
namespace {

constexpr Sizes lengths{256, 1 << 15, 1 << 25};

/// The usual OpenMP scan: each thread sums its share, and then passes over it again. The last has no need to sum.
template <class T, class Value, class Emit>
void plain_scan(Index n, Value value, Emit emit) {
  const int shares = plain_threads();
  std::vector<T> totals(shares);
  HEDDLE_PERF_PRAGMA(omp parallel firstprivate(value, emit)) {
    HEDDLE_PERF_PRAGMA(omp for schedule(static))
    for (int share = 0; share < shares - 1; ++share) {
      T total = 0;
      for (Index i = n * share / shares, last = n * (share + 1) / shares; i < last; ++i) total += value(i);
      totals[share] = total;
    }
    HEDDLE_PERF_PRAGMA(omp for schedule(static) nowait)
    for (int share = 0; share < shares; ++share) {
      T running = 0;
      for (int before = 0; before < share; ++before) running += totals[before];
      for (Index i = n * share / shares, last = n * (share + 1) / shares; i < last; ++i) {
        const T own = value(i);
        emit(i, running);
        running += own;
      }
    }
  }
}

template <class T, class Scan>
void time_scan(benchmark::State& state, const Scan& scan) {
  const Index n = state.range(0);
  const Line<T> counts = samples<T>(n), offsets("offsets", n);
  repeat(state, [&] { scan(counts, offsets, n); });
  finish(state, holds_for_all(n, [&](Index i) { return offsets(i) == static_cast<T>(sum_of_samples(i)); }), 16 * n);
}

template <class T>
void scan(benchmark::State& state) {
  time_scan<T>(state, [](const auto& counts, const auto& offsets, Index n) {
    parallel_scan(Range(0, n), [=](Index i, T& running, bool final) {
      if (final) offsets(i) = running;
      running += counts(i);
    });
  });
}

template <class T>
void scan_plain(benchmark::State& state) {
  time_scan<T>(state, [](const auto& counts, const auto& offsets, Index n) {
    plain_scan<T>(
        n, [in = counts.data()](Index i) { return in[i]; }, [out = offsets.data()](Index i, T sum) { out[i] = sum; });
  });
}

const bool scans_registered = add_pair("scan", scan<Index>, scan_plain<Index>, lengths) &&
                              add_pair("scan_double", scan<double>, scan_plain<double>, lengths);

/// Lists the places of the zeros among the samples.
template <class Compact>
void time_compact(benchmark::State& state, const Compact& compact) {
  const Index n = state.range(0), zeros = (n + 6) / 7;
  const auto x = samples<double>(n);
  const Line<Index> places("places", zeros);
  repeat(state, [&] { compact(x, places, n); });
  finish(state, holds_for_all(zeros, [&](Index k) { return places(k) == 7 * k; }), 8 * (n + zeros));
}

void compact(benchmark::State& state) {
  time_compact(state, [](const auto& x, const auto& places, Index n) {
    parallel_scan(Range(0, n), [=](Index i, Index& kept, bool final) {
      if (x(i) != 0) return;
      if (final) places(kept) = i;
      ++kept;
    });
  });
}

void compact_plain(benchmark::State& state) {
  time_compact(state, [](const auto& x, const auto& places, Index n) {
    const double* const in = x.data();
    plain_scan<Index>(
        n, [in](Index i) { return in[i] == 0 ? 1 : 0; },
        [in, out = places.data()](Index i, Index kept) {
          if (in[i] == 0) out[kept] = i;
        });
  });
}
HEDDLE_BENCHMARK_PAIR(compact, lengths);

}  // namespace
}  // namespace heddle::perf::scans_cases
