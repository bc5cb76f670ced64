// What the benchmarks share. Each case checks its result, and most stand beside the loop that a person would write.
#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <string>
#include <utility>

#include <heddle/core.hpp>

namespace heddle::perf {

using Index = std::int64_t;
using Host = DefaultHostExecutionSpace;

/// The "plain" cases use every thread if there is OpenMP, and one otherwise.
#ifdef HEDDLE_ENABLE_OPENMP
#define HEDDLE_PERF_PRAGMA(text) _Pragma(#text)
#define HEDDLE_PERF_OMP(clauses) HEDDLE_PERF_PRAGMA(omp parallel for clauses)
#else
#define HEDDLE_PERF_OMP(clauses)
#endif

/// A small whole number, so that sums of such values are exact and can be checked for equality.
HEDDLE_INLINE_FUNCTION int sample(Index i) { return static_cast<int>(i % 7); }

/// The sum of sample(i) for i below n.
inline Index sum_of_samples(Index n) { return n / 7 * 21 + n % 7 * (n % 7 - 1) / 2; }

template <class T>
View<T*, Host> samples(Index n) {
  View<T*, Host> view("samples", n);
  parallel_for(
      RangePolicy<Host>(0, n), HEDDLE_LAMBDA(Index i) { view(i) = static_cast<T>(sample(i)); });
  return view;
}

/// Ends a case: reports a wrong result as an error, and else the bytes that one iteration moves.
inline void finish(benchmark::State& state, bool right, Index bytes) {
  if (!right)
    state.SkipWithError("wrong result");
  else if (bytes > 0)
    state.SetBytesProcessed(state.iterations() * bytes);
}

struct Sizes {
  Index small, cache, memory;
};

/// Registers name/small, name/cache and name/memory. The case finds its size in state.range(0).
inline bool add_sizes(const std::string& name, void (*run)(benchmark::State&), Sizes sizes) {
  for (const auto& [suffix, size] :
       {std::pair{"/small", sizes.small}, {"/cache", sizes.cache}, {"/memory", sizes.memory}}) {
    benchmark::RegisterBenchmark((name + suffix).c_str(), run)->Arg(size)->UseRealTime();
  }
  return true;
}

}  // namespace heddle::perf

#define HEDDLE_BENCHMARK(name, ...) const bool name##_registered = heddle::perf::add_sizes(#name, name, __VA_ARGS__)
