// Scattered sums beside plain atomics, and filling and searching a hash map.
#include <heddle/containers/scatter_view.hpp>
#include <heddle/containers/unordered_map.hpp>

#include "support.hpp"

namespace heddle::perf {
namespace {

constexpr Index bins = 1024;

View<int*, Host> scattered_bins(Index n) {
  View<int*, Host> bin("bin", n);
  for (Index i = 0; i < n; ++i) bin(i) = static_cast<int>(pod_hash<Index>()(i) % bins);
  return bin;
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
        RangePolicy<Host>(0, bin.size()), HEDDLE_LAMBDA(Index i) { scatter.access()(bin(i)) += 1; });
    Experimental::contribute(counts, scatter);
  }
  finish_histogram(state, counts);
}
HEDDLE_BENCHMARK(histogram_scatter, Sizes{1 << 10, 1 << 16, 1 << 24});

void histogram_atomic(benchmark::State& state) {
  const auto bin = scattered_bins(state.range(0));
  const View<double*, Host> counts("counts", bins);
  for (auto _ : state) {
    parallel_for(
        RangePolicy<Host>(0, bin.size()), HEDDLE_LAMBDA(Index i) { atomic_add(&counts(bin(i)), 1); });
  }
  finish_histogram(state, counts);
}
HEDDLE_BENCHMARK(histogram_atomic, Sizes{1 << 10, 1 << 16, 1 << 24});

using Map = UnorderedMap<Index, int, Host>;

void fill(const Map& map, Index n) {
  parallel_for(
      RangePolicy<Host>(0, n), HEDDLE_LAMBDA(Index i) { map.insert(i, sample(i)); });
}

void map_insert(benchmark::State& state) {
  const Index n = state.range(0);
  const Map map(n);
  for (auto _ : state) {
    map.clear();
    fill(map, n);
  }
  state.SetItemsProcessed(state.iterations() * n);
  finish(state, map.size() == n, 0);
}
HEDDLE_BENCHMARK(map_insert, Sizes{1 << 8, 1 << 15, 1 << 21});

/// Half of the keys are absent.
void map_find(benchmark::State& state) {
  const Index n = state.range(0);
  const Map map(n);
  fill(map, n);
  Index sum = 0;
  for (auto _ : state) {
    parallel_reduce(
        RangePolicy<Host>(0, 2 * n),
        HEDDLE_LAMBDA(Index i, Index & partial) {
          if (const auto index = map.find(i); map.valid_at(index)) partial += map.value_at(index);
        },
        sum);
  }
  state.SetItemsProcessed(state.iterations() * 2 * n);
  finish(state, sum == sum_of_samples(n), 0);
}
HEDDLE_BENCHMARK(map_find, Sizes{1 << 8, 1 << 15, 1 << 21});

}  // namespace
}  // namespace heddle::perf
