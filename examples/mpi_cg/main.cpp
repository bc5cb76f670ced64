// Solves a 3-D Poisson problem across MPI ranks. The last line that it prints is the same for any number of them.
//
//   mpirun -n RANKS mpi_cg [points along an edge | --quick]
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

#include "solver.hpp"

namespace {

/// Each rank needs a plane.
int read_size(int argc, char** argv, int ranks) {
  constexpr int largest = 2000;
  const std::string_view given = argc > 1 ? argv[1] : "64", text = given == "--quick" ? "11" : given;
  int size = 0;
  const char* const end = text.data() + text.size();
  if (argc <= 2 && std::from_chars(text.data(), end, size).ptr == end && size >= ranks && size <= largest) return size;
  throw std::invalid_argument("give --quick, or the points along an edge: from the number of ranks, " +
                              std::to_string(ranks) + ", to " + std::to_string(largest));
}

}  // namespace

int main(int argc, char** argv) try {
  const heddle::mpi::ScopeGuard guard(argc, argv);
  const int ranks = heddle::mpi::size();
  const cg::Slab slab(read_size(argc, argv, ranks));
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
