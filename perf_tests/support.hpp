// What the benchmarks share. Each case checks its result. Most have a hand-written loop as their baseline, whose name
// is the case's name, or a prefix of it, followed by "_plain".
#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <string>
#include <utility>

#include <heddle/core.hpp>

/// The plain cases use every thread if there is OpenMP, and one otherwise.
#ifdef HEDDLE_ENABLE_OPENMP
#include <omp.h>
#define HEDDLE_PERF_PRAGMA(text) _Pragma(#text)
#else
#define HEDDLE_PERF_PRAGMA(text)
#endif
#define HEDDLE_PERF_OMP(clauses) HEDDLE_PERF_PRAGMA(omp parallel for clauses)
#ifdef __clang__  // Clang 14 cannot vectorise the combined form, and warns of it.
#define HEDDLE_PERF_OMP_SIMD(clauses) HEDDLE_PERF_PRAGMA(omp parallel for clauses)
#else
#define HEDDLE_PERF_OMP_SIMD(clauses) HEDDLE_PERF_PRAGMA(omp parallel for simd clauses)
#endif

namespace heddle::perf {

using Index = std::int64_t;
using Host = DefaultHostExecutionSpace;
using Range = RangePolicy<Host>;
using Teams = TeamPolicy<Host>;
using Team = Teams::member_type;
template <int Dimensions>
using Box = MDRangePolicy<Host, Rank<Dimensions>>;
template <class T>
using Line = View<T*, Host>;

#ifdef HEDDLE_ENABLE_OPENMP
inline int plain_threads() { return omp_get_max_threads(); }
inline int plain_thread() { return omp_get_thread_num(); }
#else
inline int plain_threads() { return 1; }
inline int plain_thread() { return 0; }
#endif

/// A small whole number, so that sums of such values are exact and can be checked for equality.
HEDDLE_INLINE_FUNCTION int sample(Index i) { return static_cast<int>(i % 7); }

/// The sum of sample(i) for i below n.
inline Index sum_of_samples(Index n) { return n / 7 * 21 + n % 7 * (n % 7 - 1) / 2; }

/// Bits that look random and depend on i alone: the finaliser of SplitMix64.
inline std::uint64_t scrambled(Index i) {
  std::uint64_t bits = static_cast<std::uint64_t>(i + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// In [0, 1).
inline double uniform(Index i) { return static_cast<double>(scrambled(i) >> 11) * 0x1p-53; }

template <class T, class ValueAt>
Line<T> line_of(Index n, const ValueAt& value_at) {
  Line<T> line("line", n);
  T* const data = line.data();
  HEDDLE_PERF_OMP(schedule(static))
  for (Index i = 0; i < n; ++i) data[i] = static_cast<T>(value_at(i));
  return line;
}

template <class T>
Line<T> samples(Index n) {
  return line_of<T>(n, [](Index i) { return sample(i); });
}

template <class Predicate>
bool holds_for_all(Index n, const Predicate& predicate) {
  for (Index i = 0; i < n; ++i) {
    if (!predicate(i)) return false;
  }
  return true;
}

/// The sum that a person would write.
template <class T>
T plain_sum(const Line<T>& x, Index n) {
  const T* const data = x.data();
  T sum = 0;
  HEDDLE_PERF_OMP_SIMD(reduction(+ : sum))
  for (Index i = 0; i < n; ++i) sum += data[i];
  return sum;
}

/// Times `step`, whose stores the compiler may not drop or merge.
template <class Step>
void repeat(benchmark::State& state, const Step& step) {
  for (auto _ : state) {
    step();
    benchmark::ClobberMemory();
  }
}

/// Google Benchmark reports an error and goes on, so this sets the program's exit status.
inline bool any_case_failed = false;

inline void fail_case(benchmark::State& state, const std::string& reason) {
  any_case_failed = true;
  state.SkipWithError(reason.c_str());
}

/// Ends a case: reports a wrong result as an error, and else the bytes that one iteration moves.
inline void finish(benchmark::State& state, bool right, Index bytes = 0) {
  if (!right)
    fail_case(state, "wrong result");
  else if (bytes > 0)
    state.SetBytesProcessed(state.iterations() * bytes);
}

using Case = void (*)(benchmark::State&);

/// The case finds its size in state.range(0).
inline benchmark::internal::Benchmark* add_case(const std::string& name, Case run, Index size) {
  return benchmark::RegisterBenchmark(name.c_str(), run)->Arg(size);
}

struct Sizes {
  Index small, cache, memory;
};

/// Registers name/small, name/cache and name/memory, except those of size 0.
inline bool add_sizes(const std::string& name, Case run, Sizes sizes) {
  for (const auto& [suffix, size] :
       {std::pair{"/small", sizes.small}, {"/cache", sizes.cache}, {"/memory", sizes.memory}}) {
    if (size != 0) add_case(name + suffix, run, size)->UseRealTime();
  }
  return true;
}

inline bool add_pair(const std::string& name, Case run, Case plain, Sizes sizes) {
  return add_sizes(name, run, sizes) && add_sizes(name + "_plain", plain, sizes);
}

}  // namespace heddle::perf

#define HEDDLE_BENCHMARK(name, ...) const bool name##_registered = heddle::perf::add_sizes(#name, name, __VA_ARGS__)
/// Registers `name` and `name_plain`.
#define HEDDLE_BENCHMARK_PAIR(name, ...) \
  const bool name##_registered = heddle::perf::add_pair(#name, name, name##_plain, __VA_ARGS__)
