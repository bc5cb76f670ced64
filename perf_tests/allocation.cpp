// Making a View, touching each page of it and dropping it, as a time step does with its work arrays.
#include <cstdlib>

#include "support.hpp"

namespace heddle::perf::allocation_cases {
namespace {

constexpr Sizes lengths{1 << 10, 1 << 19, 1 << 25};

/// with_array(n, use) makes n doubles, calls use(pointer) and frees them.
template <bool Zeroed, class WithArray>
void time_temporary(benchmark::State& state, const WithArray& with_array) {
  const Index n = state.range(0);
  bool right = true;
  repeat(state, [&] {
    with_array(n, [&](double* work) {
      benchmark::DoNotOptimize(work);
      for (Index i = 0; i < n; i += 512) work[i] = Zeroed ? work[i] + 1 : 1;
      benchmark::ClobberMemory();
      for (Index i = 0; i < n; i += 512) right = right && work[i] == 1;
    });
  });
  finish(state, right, 8 * n);
}

void temporary_view(benchmark::State& state) {
  time_temporary<true>(state, [](Index n, const auto& use) { use(Line<double>("work", n).data()); });
}

void temporary_view_plain(benchmark::State& state) {
  time_temporary<true>(state, [](Index n, const auto& use) {
    auto* const work = static_cast<double*>(std::calloc(n, sizeof(double)));
    use(work);
    std::free(work);
  });
}
HEDDLE_BENCHMARK_PAIR(temporary_view, lengths);

void uninitialised_view(benchmark::State& state) {
  time_temporary<false>(
      state, [](Index n, const auto& use) { use(Line<double>(view_alloc(WithoutInitializing, "work"), n).data()); });
}

void uninitialised_view_plain(benchmark::State& state) {
  time_temporary<false>(state, [](Index n, const auto& use) {
    auto* const work = new double[n];
    use(work);
    delete[] work;
  });
}
HEDDLE_BENCHMARK_PAIR(uninitialised_view, lengths);

}  // namespace
}  // namespace heddle::perf::allocation_cases
