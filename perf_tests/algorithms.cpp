// Sorts of each kind of input, and random numbers.
#include <algorithm>
#include <functional>
#include <numeric>

#include <heddle/algorithms/bin_sort.hpp>
#include <heddle/algorithms/random.hpp>
#include <heddle/algorithms/sort.hpp>
#include <heddle/algorithms/standard.hpp>

#include "support.hpp"

namespace heddle::perf::algorithms_cases {
namespace {

constexpr Sizes lengths{1 << 8, 1 << 15, 1 << 21};

enum class Input { random, sorted, reversed, equal };

template <class T>
View<T*, Host> keys_of(Index n, Input input = Input::random) {
  View<T*, Host> keys("keys", n);
  if (input != Input::equal) fill_random(keys, Random_Philox(1), -1000000000, 1000000000);
  if (input != Input::random) sort(keys);
  if (input == Input::reversed) Experimental::reverse(Host(), keys);
  return keys;
}

/// Each iteration also restores the keys.
template <class T, class Sort>
void time_sort(benchmark::State& state, Input input, const Sort& sort_keys) {
  const Index n = state.range(0);
  const View<T*, Host> given = keys_of<T>(n, input), keys("keys", n);
  repeat(state, [&] {
    deep_copy(keys, given);
    sort_keys(keys);
  });
  const auto checksum = [n](const T* data) {
    return std::accumulate(data, data + n, std::uint64_t{0},
                           [](std::uint64_t sum, T key) { return sum + scrambled(static_cast<Index>(key)); });
  };
  finish(state, std::is_sorted(keys.data(), keys.data() + n) && checksum(keys.data()) == checksum(given.data()),
         static_cast<Index>(sizeof(T)) * n);
}

template <class T, Input Keys>
void by_radix(benchmark::State& state) {
  time_sort<T>(state, Keys, [](const auto& keys) { sort(keys); });
}
template <Input Keys>
void by_comparator(benchmark::State& state) {
  time_sort<double>(state, Keys, [](const auto& keys) { sort(keys, std::less()); });
}

const bool sorts_registered = add_sizes("sort_int", by_radix<int, Input::random>, lengths) &&
                              add_sizes("sort_double", by_radix<double, Input::random>, lengths) &&
                              add_sizes("sort_double_sorted", by_radix<double, Input::sorted>, lengths) &&
                              add_sizes("sort_double_reversed", by_radix<double, Input::reversed>, lengths) &&
                              add_sizes("sort_double_equal", by_radix<double, Input::equal>, lengths) &&
                              add_sizes("sort_comparator", by_comparator<Input::random>, lengths) &&
                              add_sizes("sort_comparator_sorted", by_comparator<Input::sorted>, lengths) &&
                              add_sizes("sort_comparator_reversed", by_comparator<Input::reversed>, lengths) &&
                              add_sizes("sort_comparator_equal", by_comparator<Input::equal>, lengths);

/// On one thread.
template <class T>
void by_standard_library(benchmark::State& state) {
  time_sort<T>(state, Input::random, [](const auto& keys) { std::sort(keys.data(), keys.data() + keys.size()); });
}
const bool plain_sorts_registered = add_sizes("sort_plain", by_standard_library<double>, lengths) &&
                                    add_sizes("sort_int_plain", by_standard_library<int>, lengths);

void sort_by_bins(benchmark::State& state) {
  using Keys = View<double*, Host>;
  time_sort<double>(state, Input::random, [](const Keys& keys) {
    BinSort<Keys, BinOp1D<Keys>> sorter(keys, {keys.extent_int(0) / 4, -1e9, 1e9}, true);
    sorter.create_permute_vector();
    sorter.sort(keys);
  });
}
HEDDLE_BENCHMARK(sort_by_bins, lengths);

template <class Draw>
void time_draws(benchmark::State& state, const Draw& draw) {
  const Index n = state.range(0);
  const View<double*, Host> draws("draws", n);
  for (auto _ : state) draw(draws);
  finish(state, abs(Experimental::reduce(Host(), draws) / static_cast<double>(n) - 0.5) < 0.15, 8 * n);
}

void random_pool(benchmark::State& state) {
  const Random_XorShift64_Pool<Host> pool(1);
  time_draws(state, [&](const View<double*, Host>& draws) {
    parallel_for(Range(0, draws.size()), [=](Index i) {
      auto generator = pool.get_state();
      draws(i) = generator.drand();
      pool.free_state(generator);
    });
  });
}
HEDDLE_BENCHMARK(random_pool, lengths);

void random_fill(benchmark::State& state) {
  const Random_XorShift64_Pool<Host> pool(1);
  time_draws(state, [&](const auto& draws) { fill_random(draws, pool, 1.0); });
}
HEDDLE_BENCHMARK(random_fill, lengths);

void random_philox(benchmark::State& state) {
  time_draws(state, [](const auto& draws) { fill_random(draws, Random_Philox(1), 1.0); });
}
HEDDLE_BENCHMARK(random_philox, lengths);

/// Each thread keeps an xorshift* generator in a register.
void random_plain(benchmark::State& state) {
  time_draws(state, [](const auto& draws) {
    double* const out = draws.data();
    const auto n = static_cast<Index>(draws.size());
    HEDDLE_PERF_PRAGMA(omp parallel) {
      std::uint64_t bits = scrambled(plain_thread());
      HEDDLE_PERF_PRAGMA(omp for nowait)
      for (Index i = 0; i < n; ++i) {
        bits ^= bits >> 12, bits ^= bits << 25, bits ^= bits >> 27;
        out[i] = static_cast<double>(bits * 0x2545f4914f6cdd1d >> 11) * 0x1p-53;
      }
    }
  });
}
HEDDLE_BENCHMARK(random_plain, lengths);

}  // namespace
}  // namespace heddle::perf::algorithms_cases
