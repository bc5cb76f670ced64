// Conjugate gradients for Poisson's equation on a cube, of which each rank holds a slab of planes.
//
// Only the dot products could depend on how the cube is cut. They are exact sums, rounded once for all ranks.
#pragma once

#include <cstdint>
#include <utility>

#include <heddle/mpi.hpp>

namespace cg {

namespace mpi = heddle::mpi;
using Dot = heddle::ExactSum<double>::value_type;

/// A slab, inside one more layer of points: a neighbour's plane, or the boundary, which stays 0.
using Field = heddle::View<double***>;

/// This rank's part of n^3 points. Its plane i, from 1, is the cube's plane `offset + i`.
struct Slab {
  explicit Slab(int points) : n(points) {
    const int rank = mpi::rank(), ranks = mpi::size();
    offset = n * rank / ranks;
    planes = n * (rank + 1) / ranks - offset;
    below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  }

  auto points() const { return heddle::MDRangePolicy<heddle::Rank<3>>({1, 1, 1}, {planes + 1, n + 1, n + 1}); }
  Field field(const char* label) const { return Field(label, planes + 2, n + 2, n + 2); }

  /// The solution is the product of a parabola along each axis, for which the stencil makes no error.
  HEDDLE_FUNCTION double parabola(int i) const { return i * (n + 1 - i); }

  int n, offset, planes, below, above;
};

/// Copies the neighbours' nearest planes. The points of a plane are strided in either layout.
inline void exchange_halos(const Slab& slab, const Field& field) {
  const std::pair inner(1, slab.n + 1);
  const auto plane = [&](int i) { return heddle::subview(field, i, inner, inner); };
  mpi::Request requests[] = {mpi::irecv(plane(0), slab.below), mpi::irecv(plane(slab.planes + 1), slab.above),
                             mpi::isend(plane(1), slab.below), mpi::isend(plane(slab.planes), slab.above)};
  mpi::wait_all(requests);
}

/// Runs a kernel that adds to a dot product, and gives that of all ranks.
template <class Kernel>
double dot_product(const char* label, const Slab& slab, const Kernel& kernel) {
  Dot mine;
  heddle::parallel_reduce(label, slab.points(), kernel, heddle::ExactSum(mine));
  double all = 0;
  mpi::all_reduce(mine, heddle::ExactSum(all));
  return all;
}

struct Outcome {
  int iterations = 0;
  double residual = 1;            ///< Relative to the first.
  double error = 0;               ///< The largest, relative to the solution at its point.
  std::uint64_t fingerprint = 0;  ///< Of every bit of the solution.
};

HEDDLE_INLINE_FUNCTION std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 32) * 0x9E3779B97F4A7C15;
  return x ^ x >> 29;
}

inline Outcome solve(const Slab& slab, double tolerance) {
  const Field u = slab.field("solution"), r = slab.field("residual"), p = slab.field("direction"),
              q = slab.field("product");
  const double first_rr = dot_product(
      "start", slab, HEDDLE_LAMBDA(int i, int j, int k, Dot& sum) {
        const double x = slab.parabola(slab.offset + i), y = slab.parabola(j), z = slab.parabola(k);
        r(i, j, k) = p(i, j, k) = 2 * (x * y + y * z + z * x);
        sum += r(i, j, k) * r(i, j, k);
      });

  Outcome outcome;
  for (double rr = first_rr; outcome.residual > tolerance && outcome.iterations < 20 * slab.n; ++outcome.iterations) {
    exchange_halos(slab, p);
    const double pq = dot_product(
        "apply", slab, HEDDLE_LAMBDA(int i, int j, int k, Dot& sum) {
          const double around =
              p(i - 1, j, k) + p(i + 1, j, k) + p(i, j - 1, k) + p(i, j + 1, k) + p(i, j, k - 1) + p(i, j, k + 1);
          const double centre = p(i, j, k), product = 6 * centre - around;
          q(i, j, k) = product;
          sum += centre * product;
        });
    const double alpha = rr / pq;
    const double next_rr = dot_product(
        "step", slab, HEDDLE_LAMBDA(int i, int j, int k, Dot& sum) {
          u(i, j, k) += alpha * p(i, j, k);
          const double residual = r(i, j, k) -= alpha * q(i, j, k);
          sum += residual * residual;
        });
    const double beta = next_rr / std::exchange(rr, next_rr);
    heddle::parallel_for(
        "turn", slab.points(), HEDDLE_LAMBDA(int i, int j, int k) { p(i, j, k) = r(i, j, k) + beta * p(i, j, k); });
    outcome.residual = heddle::sqrt(rr / first_rr);
  }

  heddle::parallel_reduce(
      "compare", slab.points(),
      HEDDLE_LAMBDA(int i, int j, int k, double& error, std::uint64_t& print) {
        const double exact = slab.parabola(slab.offset + i) * slab.parabola(j) * slab.parabola(k);
        error = heddle::max(error, heddle::abs(u(i, j, k) / exact - 1));
        const std::uint64_t point = scramble(scramble(scramble(slab.offset + i) + j) + k);
        print += scramble(point + heddle::bit_cast<std::uint64_t>(u(i, j, k)));
      },
      heddle::Max(outcome.error), outcome.fingerprint);
  mpi::all_reduce(heddle::Max(outcome.error));
  mpi::all_reduce(heddle::Sum(outcome.fingerprint));
  return outcome;
}

}  // namespace cg
