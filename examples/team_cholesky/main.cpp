// Factorises a batch of symmetric positive definite matrices as L L^T, with one team for each matrix.
//
// The team sizes are those of a kernel written for a GPU: on either side of 64 threads, and one thread for each row.
// They run unchanged on a host with any number of threads.
//
//   team_cholesky [matrices | --quick]
#include <cstdio>
#include <cstdlib>
#include <exception>

#include <heddle/core.hpp>

#include "../arguments.hpp"

namespace {

constexpr int order = 200;
constexpr examples::Sizes batches{.usual = 32, .quick = 1, .least = 1, .most = 10000};

using Policy = heddle::TeamPolicy<>;
using Team = Policy::member_type;
using Matrices = heddle::View<double***, heddle::LayoutRight>;  // matrix, row, column
using ScratchRow = heddle::View<double*, Team::scratch_memory_space, heddle::MemoryUnmanaged>;

/// Overwrites the lower triangle of the team's matrix with its factor, a column at a time.
struct Factorise {
  Matrices a;

  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const int m = team.league_rank();
    const ScratchRow row(team.team_scratch(0), order);

    for (int j = 0; j < order; ++j) {
      // Every entry of column j needs row j, so the team stages that in scratch.
      parallel_for(heddle::TeamVectorRange(team, j + 1), [&](int k) { row(k) = a(m, j, k); });
      team.team_barrier();

      double squares = 0;
      parallel_reduce(
          heddle::TeamVectorRange(team, j), [&](int k, double& sum) { sum += row(k) * row(k); }, squares);
      const double diagonal = heddle::sqrt(row(j) - squares);
      single(heddle::PerTeam(team), [&] { a(m, j, j) = diagonal; });

      parallel_for(heddle::TeamThreadRange(team, j + 1, order), [&](int i) {
        double known = 0;
        parallel_reduce(
            heddle::ThreadVectorRange(team, j), [&](int k, double& sum) { sum += a(m, i, k) * row(k); }, known);
        single(heddle::PerThread(team), [&] { a(m, i, j) = (a(m, i, j) - known) / diagonal; });
      });

      // The next step overwrites the scratch row, and reads what other members have just written to the matrix.
      // One barrier orders both kinds of memory.
      team.team_barrier();
    }
  }
};

/// The factor that matrix m is made from, for j <= i.
HEDDLE_INLINE_FUNCTION double exact_factor(int m, int i, int j) {
  return i == j ? 2.0 + (i + m) % 3 : ((3 * i + 7 * j + m) % 11 - 5) / (5.0 * (1 + i - j));
}

auto all_entries(int batch) { return heddle::MDRangePolicy<heddle::Rank<3>>({0, 0, 0}, {batch, order, order}); }

Matrices make_matrices(int batch) {
  Matrices a("matrices", batch, order, order);
  heddle::parallel_for(
      "multiply", all_entries(batch), HEDDLE_LAMBDA(int m, int i, int j) {
        for (int k = 0; k <= heddle::min(i, j); ++k) a(m, i, j) += exact_factor(m, i, k) * exact_factor(m, j, k);
      });
  return a;
}

/// The root of the summed squares of the errors. Unlike a maximum, a sum cannot overlook a NaN.
double distance_from_exact(const Matrices& factors) {
  double squares = 0;
  heddle::parallel_reduce(
      "compare", all_entries(factors.extent_int(0)),
      HEDDLE_LAMBDA(int m, int i, int j, double& sum) {
        const double error = j <= i ? factors(m, i, j) - exact_factor(m, i, j) : 0;
        sum += error * error;
      },
      squares);
  return heddle::sqrt(squares);
}

}  // namespace

int main(int argc, char** argv) try {
  const heddle::ScopeGuard guard(argc, argv);
  const int batch = examples::read_size(argc, argv, batches, "team_cholesky [matrices | --quick]");
  std::printf("Cholesky factors of %d x %d matrices, in a batch of %d, on %s\n\n", order, order, batch,
              Policy::execution_space::name());
  std::printf("%9s %11s %9s\n", "team size", "error", "seconds");

  const Matrices matrices = make_matrices(batch);
  const Matrices factors("factors", batch, order, order);
  bool all_right = true;
  for (const int team_size : {1, 64, 65, 200}) {
    heddle::deep_copy(factors, matrices);
    const Policy policy = Policy(batch, team_size).set_scratch_size(0, heddle::PerTeam(ScratchRow::shmem_size(order)));

    const heddle::Timer timer;
    heddle::parallel_for("factorise", policy, Factorise{factors});
    heddle::fence();
    const double seconds = timer.seconds();

    const double error = distance_from_exact(factors);
    const bool right = error < 1e-10;
    std::printf("%9d %11.3e %9.4f%s\n", team_size, error, seconds, right ? "" : "   WRONG");
    all_right = all_right && right;
  }
  return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "team_cholesky: %s\n", error.what());
  return EXIT_FAILURE;
}
