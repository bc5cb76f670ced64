// Solves one 3-D Poisson problem on each enabled back end, and checks that those on the host give the same bits.
//
//   poisson_cg [points along an edge | --quick]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <vector>

#include <heddle/core.hpp>

#include "../arguments.hpp"
#include "solver.hpp"

namespace {

constexpr examples::Sizes sizes{.usual = 80, .quick = 16, .least = 1, .most = 2000};

struct Run {
  const char* name;
  int threads, iterations;
  bool on_host, converged;
  double error, seconds;
  std::vector<double> solution;
};

template <class Space>
Run run_on(int n) {
  std::printf("\n%s\n", Space::name());
  double next_report = 1e-1;
  const auto solution = poisson::solve<Space>(n, [&](int iteration, double residual) {
    if (residual >= next_report) return;
    std::printf("  iteration %4d   residual %.2e\n", iteration, residual);
    std::fflush(stdout);
    next_report /= 100;
  });
  const poisson::Field<heddle::HostSpace> u("on the host", n + 2, n + 2, n + 2);
  heddle::deep_copy(u, solution.u);
  return {.name = Space::name(),
          .threads = Space().concurrency(),
          .iterations = solution.iterations,
          .on_host = heddle::SpaceAccessibility<Space, heddle::HostSpace>::accessible,
          .converged = solution.converged,
          .error = solution.error,
          .seconds = solution.seconds,
          .solution = std::vector<double>(u.data(), u.data() + u.size())};
}

/// Prints a row for each run, and returns whether all are as close to the exact solution as the stencil allows.
bool report_accuracy(const std::vector<Run>& runs, int n) {
  constexpr int bytes_per_point = poisson::doubles_per_point * sizeof(double);
  bool accurate = true;
  std::printf("\n%-8s %8s %11s %11s %9s %7s\n", "back end", "threads", "iterations", "max error", "seconds", "GB/s");
  for (const Run& run : runs) {
    const double gigabytes = 1e-9 * bytes_per_point * n * n * n * run.iterations;
    const bool right = run.converged && run.error <= poisson::error_bound(n);
    std::printf("%-8s %8d %11d %11.3e %9.3f %7.1f%s\n", run.name, run.threads, run.iterations, run.error, run.seconds,
                gigabytes / run.seconds, right ? "" : "   WRONG");
    accurate = accurate && right;
  }
  std::printf("\nThe error is against the exact solution; theory allows %.3e on this grid.\n", poisson::error_bound(n));
  std::printf("GB/s counts %d bytes for each point and iteration: every field that a kernel reads or writes, once.\n",
              bytes_per_point);
  return accurate;
}

/// A device adds in another order than the host, so its solution is only as close as the solver's tolerance makes it.
bool report_distance(const Run& first, const Run& device) {
  double distance = 0;
  for (std::size_t k = 0; k < first.solution.size(); ++k)
    distance = std::max(distance, std::abs(first.solution[k] - device.solution[k]));
  const bool close = distance < 1e-8;
  std::printf("The solutions of %s and %s differ by at most %.1e%s.\n", first.name, device.name, distance,
              close ? "" : ", which is TOO MUCH");
  return close;
}

/// Compares every value of every run with the first run's, and returns whether all agree: on the host, in every bit.
bool report_agreement(const std::vector<Run>& runs) {
  if (runs.size() == 1) std::printf("Only one back end is enabled, so there are no bits to compare.\n");
  const Run& first = runs.front();
  bool agree = true;
  for (std::size_t i = 1; i < runs.size(); ++i) {
    if (!runs[i].on_host) {
      agree = report_distance(first, runs[i]) && agree;
      continue;
    }
    const std::size_t bytes = first.solution.size() * sizeof(double);
    const bool same = std::memcmp(first.solution.data(), runs[i].solution.data(), bytes) == 0;
    std::printf("The solutions of %s and %s %s.\n", first.name, runs[i].name,
                same ? "agree in every bit" : "DIFFER in their bits");
    agree = agree && same;
  }
  return agree;
}

}  // namespace

int main(int argc, char** argv) try {
  const heddle::ScopeGuard guard(argc, argv);
  const int n = examples::read_size(argc, argv, sizes, "poisson_cg [points along an edge | --quick]");
  std::printf("Poisson's equation on %d x %d x %d points, by conjugate gradients\n", n, n, n);

  std::vector<Run> runs;
#ifdef HEDDLE_ENABLE_SERIAL
  runs.push_back(run_on<heddle::Serial>(n));
#endif
#ifdef HEDDLE_ENABLE_OPENMP
  runs.push_back(run_on<heddle::OpenMP>(n));
#endif
#if defined(HEDDLE_ENABLE_CUDA) || defined(HEDDLE_ENABLE_CHECK)
  if (heddle::num_devices() > 0)
    runs.push_back(run_on<heddle::DefaultExecutionSpace>(n));
  else
    std::printf("\n%s is left out, because this machine has no GPU.\n", heddle::DefaultExecutionSpace::name());
#endif

  const bool accurate = report_accuracy(runs, n);
  const bool agree = report_agreement(runs);
  return accurate && agree ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "poisson_cg: %s\n", error.what());
  return EXIT_FAILURE;
}
