// Sorts of each kind of input, and random numbers.
#include <algorithm>
#include <functional>

#include <heddle/algorithms/bin_sort.hpp>
#include <heddle/algorithms/random.hpp>
#include <heddle/algorithms/sort.hpp>
#include <heddle/algorithms/standard.hpp>

#include "support.hpp"

namespace heddle::perf {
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
  for (auto _ : state) {
    deep_copy(keys, given);
    sort_keys(keys);
  }
  finish(state, std::is_sorted(keys.data(), keys.data() + n), static_cast<Index>(sizeof(T)) * n);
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

void sort_plain(benchmark::State& state) {
  time_sort<double>(state, Input::random, [](const auto& keys) { std::sort(keys.data(), keys.data() + keys.size()); });
}
HEDDLE_BENCHMARK(sort_plain, lengths);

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
    parallel_for(RangePolicy<Host>(0, draws.size()), [=](Index i) {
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

}  // namespace
}  // namespace heddle::perf
