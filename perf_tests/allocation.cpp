// Making a zeroed View, touching it and dropping it, as a time step does with its work arrays.
#include <heddle/space/block_cache.hpp>

#include "support.hpp"

namespace heddle::perf {
namespace {

void temporary_view(benchmark::State& state) {
  const Index n = state.range(0);
  bool right = true;
  for (auto _ : state) {
    const View<double*, Host> work("work", n);
    for (Index i = 0; i < n; i += 512) right = right && ++work(i) == 1;
  }
  state.counters["cached_MiB"] = static_cast<double>(detail::block_cache_bytes() >> 20);
  finish(state, right, 8 * n);
}
HEDDLE_BENCHMARK(temporary_view, Sizes{1 << 10, 1 << 19, 1 << 25});

}  // namespace
}  // namespace heddle::perf
