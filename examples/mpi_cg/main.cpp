// Solves a 3-D Poisson problem across MPI ranks. The last line that it prints is the same for any number of them.
//
//   mpirun -n RANKS mpi_cg [points along an edge | --quick]
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "../arguments.hpp"
#include "solver.hpp"

int main(int argc, char** argv) try {
  const heddle::mpi::ScopeGuard guard(argc, argv);
  const int ranks = heddle::mpi::size();
  const examples::Sizes sizes{.usual = 64, .quick = 11, .least = ranks, .most = 2000};
  const cg::Slab slab(
      examples::read_size(argc, argv, sizes, "mpi_cg [points along an edge, at least one for each rank | --quick]"));
  constexpr double tolerance = 1e-12;

  const heddle::Timer timer;
  const cg::Outcome outcome = cg::solve(slab, tolerance);
  const bool right = outcome.residual <= tolerance && outcome.error < 1e-8;
  if (heddle::mpi::rank() == 0) {
    std::printf("%d^3 points on %s, ranks: %d, seconds: %.3f\n", slab.n, heddle::DefaultExecutionSpace::name(), ranks,
                timer.seconds());
    std::printf("iterations %d, residual %.17g, error %.2e%s, fingerprint %016" PRIx64 "\n", outcome.iterations,
                outcome.residual, outcome.error, right ? "" : " (WRONG)", outcome.fingerprint);
  }
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "mpi_cg: %s\n", error.what());
  return EXIT_FAILURE;
}
