// Takes Google Benchmark's flags and Heddle's. Exits 1 if a case fails its check, and 2 if none is run.
#include "support.hpp"

int main(int argc, char** argv) {
  const heddle::ScopeGuard guard(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

  const int threads = heddle::perf::Host().concurrency();
#ifdef HEDDLE_ENABLE_OPENMP
  omp_set_num_threads(threads);  // The plain cases get as many as Heddle.
#endif
  benchmark::AddCustomContext("threads", std::to_string(threads));
  benchmark::AddCustomContext("compiler", __VERSION__);

  const std::size_t cases = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  if (cases == 0) return 2;
  return heddle::perf::any_case_failed ? 1 : 0;
}
