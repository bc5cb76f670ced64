// Solves Poisson's equation on a sparse grid by multigrid-preconditioned conjugate gradients: once with reductions
// through scratch, and once with an atomic addition for each cell.
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>

#include "../arguments.hpp"
#include "picture.hpp"
#include "solver.hpp"

namespace {

constexpr examples::Sizes sizes{.usual = 256, .quick = 24, .least = 16, .most = 1024, .step = mgpcg::Field::block_edge};

/// Solves, prints a row of the table, and clears `right` unless the result is as accurate as the stencil allows.
double solve_and_report(mgpcg::Solver& solver, mgpcg::Sums sums, int n, bool& right) {
  const mgpcg::Outcome outcome = solver.solve(sums);
  const double error = solver.error();
  const bool accurate = outcome.residual <= mgpcg::Solver::tolerance && error <= mgpcg::error_bound(n);
  std::printf("%-8s %6d %10.2e %11.3e %9.3f%s\n", sums == mgpcg::Sums::scratch ? "scratch" : "atomic", outcome.steps,
              outcome.residual, error, outcome.seconds, accurate ? "" : "   WRONG");
  std::fflush(stdout);
  right = right && accurate;
  return outcome.seconds;
}

}  // namespace

int main(int argc, char** argv) try {
  const heddle::ScopeGuard guard(argc, argv);
  const int n = examples::read_size(argc, argv, sizes, "mgpcg [cells along an edge | --quick] [picture.png]", 2);
  const std::string picture = argc > 2 ? argv[2] : "mgpcg.png";

  mgpcg::Solver solver(n);
  const mgpcg::Field& u = solver.solution();
  const std::size_t cells = u.active_blocks() * mgpcg::Field::block_cells;
  std::printf("Poisson's equation in a torus, by multigrid-preconditioned CG on %s\n",
              heddle::DefaultExecutionSpace::name());
  std::printf("%zu of %d x %d x %d cells are active (%.0f%%); the finest level takes %.1f MiB\n\n", cells, n, n, n,
              100.0 * cells / n / n / n, u.allocated_bytes() / 1048576.0);

  bool right = true;
  std::printf("%-8s %6s %10s %11s %9s\n", "sums", "steps", "residual", "max error", "seconds");
  const double atomic = solve_and_report(solver, mgpcg::Sums::atomic, n, right);
  const double scratch = solve_and_report(solver, mgpcg::Sums::scratch, n, right);
  std::printf("\nThe error is against the known solution, and may be %.3e on this grid.\n", mgpcg::error_bound(n));
  std::printf("With scratch reductions the whole solver is %.1f times as fast as with atomics.\n", atomic / scratch);

  mgpcg::write_slice(u, picture);
  std::printf("A slice of the solution is in %s\n", picture.c_str());
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "mgpcg: %s\n", error.what());
  return EXIT_FAILURE;
}
