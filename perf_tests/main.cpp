// Takes Google Benchmark's flags and Heddle's.
#include <benchmark/benchmark.h>

#include <heddle/core.hpp>

int main(int argc, char** argv) {
  const heddle::ScopeGuard guard(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}
