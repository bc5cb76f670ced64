// Scattered sums, through copies and through atomics; and filling and searching a hash map.
#include <unordered_map>

#include <heddle/containers/scatter_view.hpp>
#include <heddle/containers/unordered_map.hpp>

#include "support.hpp"

namespace heddle::perf::containers_cases {
namespace {

constexpr Index bins = 1024;
constexpr Sizes lengths{1 << 10, 1 << 16, 1 << 24}, map_sizes{1 << 8, 1 << 15, 1 << 21};

Line<int> scattered_bins(Index n) {
  return line_of<int>(n, [](Index i) { return scrambled(i) % bins; });
}

void finish_histogram(benchmark::State& state, const View<double*, Host>& counts) {
  double total = 0;
  for (Index b = 0; b < bins; ++b) total += counts(b);
  finish(state, total == static_cast<double>(state.iterations() * state.range(0)), 4 * state.range(0));
}

void histogram_scatter(benchmark::State& state) {
  const auto bin = scattered_bins(state.range(0));
  const View<double*, Host> counts("counts", bins);
  const auto scatter = Experimental::create_scatter_view(counts);
  for (auto _ : state) {
    scatter.reset_except(counts);
    parallel_for(
        Range(0, bin.size()), HEDDLE_LAMBDA(Index i) { scatter.access()(bin(i)) += 1; });
    Experimental::contribute(counts, scatter);
  }
  finish_histogram(state, counts);
}

/// count(bin, counts, n) works on pointers.
template <class Count>
void time_plain_histogram(benchmark::State& state, const Count& count) {
  const auto bin = scattered_bins(state.range(0));
  const Line<double> counts("counts", bins);
  repeat(state, [&] { count(bin.data(), counts.data(), state.range(0)); });
  finish_histogram(state, counts);
}

void histogram_scatter_plain(benchmark::State& state) {
  time_plain_histogram(state, [](const int* bin, double* counts, Index n) {
    HEDDLE_PERF_OMP(reduction(+ : counts[:bins]))
    for (Index i = 0; i < n; ++i) counts[bin[i]] += 1;
  });
}
HEDDLE_BENCHMARK_PAIR(histogram_scatter, lengths);

void histogram_atomic(benchmark::State& state) {
  const auto bin = scattered_bins(state.range(0));
  const View<double*, Host> counts("counts", bins);
  for (auto _ : state) {
    parallel_for(
        Range(0, bin.size()), HEDDLE_LAMBDA(Index i) { atomic_add(&counts(bin(i)), 1); });
  }
  finish_histogram(state, counts);
}

void histogram_atomic_plain(benchmark::State& state) {
  time_plain_histogram(state, [](const int* bin, double* counts, Index n) {
    HEDDLE_PERF_OMP(schedule(static))
    for (Index i = 0; i < n; ++i) {
      HEDDLE_PERF_PRAGMA(omp atomic)
      counts[bin[i]] += 1;
    }
  });
}
HEDDLE_BENCHMARK_PAIR(histogram_atomic, lengths);

using Map = UnorderedMap<Index, int, Host>;

void fill(const Map& map, Index n) {
  parallel_for(
      Range(0, n), HEDDLE_LAMBDA(Index i) { map.insert(i, sample(i)); });
}

void map_insert(benchmark::State& state) {
  const Index n = state.range(0);
  const Map map(n);
  for (auto _ : state) {
    map.clear();
    fill(map, n);
  }
  state.SetItemsProcessed(state.iterations() * n);
  finish(state, map.size() == n);
}

using PlainMap = std::unordered_map<Index, int>;

/// On one thread. The keys are scrambled here, because std::hash would leave them in order in memory.
void fill(PlainMap& map, Index n) {
  for (Index i = 0; i < n; ++i) map.emplace(scrambled(i), sample(i));
}

void map_insert_plain(benchmark::State& state) {
  const Index n = state.range(0);
  PlainMap map(n);
  repeat(state, [&] {
    map.clear();
    fill(map, n);
  });
  state.SetItemsProcessed(state.iterations() * n);
  finish(state, static_cast<Index>(map.size()) == n);
}
HEDDLE_BENCHMARK_PAIR(map_insert, map_sizes);

/// Half of the keys are absent.
void map_find(benchmark::State& state) {
  const Index n = state.range(0);
  const Map map(n);
  fill(map, n);
  Index sum = 0;
  for (auto _ : state) {
    parallel_reduce(
        Range(0, 2 * n),
        HEDDLE_LAMBDA(Index i, Index & partial) {
          if (const auto index = map.find(i); map.valid_at(index)) partial += map.value_at(index);
        },
        sum);
  }
  state.SetItemsProcessed(state.iterations() * 2 * n);
  finish(state, sum == sum_of_samples(n));
}

void map_find_plain(benchmark::State& state) {
  const Index n = state.range(0);
  PlainMap map(n);
  fill(map, n);
  Index sum = 0;
  for (auto _ : state) {
    sum = 0;
    HEDDLE_PERF_OMP(reduction(+ : sum))
    for (Index i = 0; i < 2 * n; ++i) {
      if (const auto found = map.find(static_cast<Index>(scrambled(i))); found != map.end()) sum += found->second;
    }
  }
  state.SetItemsProcessed(state.iterations() * 2 * n);
  finish(state, sum == sum_of_samples(n));
}
HEDDLE_BENCHMARK_PAIR(map_find, map_sizes);

}  // namespace
}  // namespace heddle::perf::containers_cases
