// The processor time that this build's compiler takes for each file of compile/, and the sizes of the object and of
// the library. bench-compare compares every counter whose name ends in "_code_bytes".
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>

#include "support.hpp"

extern "C" char** environ;  // Not every system declares it.

namespace heddle::perf::compile_time_cases {
namespace {

double seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

/// Negative if the compiler fails.
double compile(std::string source, std::string object) {
  std::string compiler = HEDDLE_PERF_COMPILER, flags = "@" HEDDLE_PERF_FLAGS_FILE, only = "-c", to = "-o";
  char* const arguments[] = {compiler.data(), flags.data(),  only.data(), source.data(),
                             to.data(),       object.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  rusage usage{};
  if (posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments, environ) != 0) return -1;
  if (wait4(child, &status, 0, &usage) != child || status != 0) return -1;
  return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

void time_compile(benchmark::State& state, const std::string& name) {
  const std::string source = HEDDLE_PERF_SOURCES "/" + name + ".cpp";
  const std::string object = HEDDLE_PERF_FLAGS_FILE "." + std::to_string(getpid()) + ".o";
  for (auto _ : state) {
    const double time = compile(source, object);
    if (time < 0) return fail_case(state, HEDDLE_PERF_COMPILER " did not compile " + source);
    state.SetIterationTime(time);
  }
  state.counters["object_code_bytes"] = static_cast<double>(std::filesystem::file_size(object));
  std::filesystem::remove(object);
  if (name == "hello") {
    state.counters["library_code_bytes"] = static_cast<double>(std::filesystem::file_size(HEDDLE_PERF_LIBRARY));
  }
}

const bool compiles_registered = [] {
  for (const std::string name : {"hello", "hello_plain", "kernels"}) {
    benchmark::RegisterBenchmark(("compile_" + name).c_str(), time_compile, name)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}();

}  // namespace
}  // namespace heddle::perf::compile_time_cases
