// Conjugate gradients for -laplace(u) = f on the unit cube, with u = 0 on its faces and the 7-point stencil.
//
// The kernels are structs that depend on the memory space alone, so back ends that share one run the same code.
#pragma once

#include <heddle/core.hpp>

namespace poisson {

/// Values on n^3 inner points, and on a layer of boundary points that stays 0.
template <class Memory>
using Field = heddle::View<double***, Memory>;

/// The exact solution is profile(x) profile(y) profile(z). It is no eigenvector of the Laplacian, which conjugate
/// gradients would find in one step.
HEDDLE_INLINE_FUNCTION double profile(double t) { return t * (1 - t) * heddle::exp(t); }
/// Minus the second derivative of the profile.
HEDDLE_INLINE_FUNCTION double bend(double t) { return t * (t + 3) * heddle::exp(t); }

/// r = p = h^2 f, and r.r
template <class Memory>
struct Start {
  Field<Memory> r, p;
  double h;

  HEDDLE_FUNCTION void operator()(int i, int j, int k, double& rr) const {
    const double x = profile(i * h), y = profile(j * h), z = profile(k * h);
    const double source = h * h * (bend(i * h) * y * z + x * bend(j * h) * z + x * y * bend(k * h));
    r(i, j, k) = p(i, j, k) = source;
    rr += source * source;
  }
};

/// q = A p, and p.q
template <class Memory>
struct Apply {
  Field<Memory> p, q;

  HEDDLE_FUNCTION void operator()(int i, int j, int k, double& pq) const {
    const double centre = p(i, j, k);
    const double around =
        p(i - 1, j, k) + p(i + 1, j, k) + p(i, j - 1, k) + p(i, j + 1, k) + p(i, j, k - 1) + p(i, j, k + 1);
    const double product = 6 * centre - around;
    q(i, j, k) = product;
    pq += centre * product;
  }
};

/// u += alpha p, r -= alpha q, and r.r
template <class Memory>
struct Step {
  Field<Memory> u, r, p, q;
  double alpha;

  HEDDLE_FUNCTION void operator()(int i, int j, int k, double& rr) const {
    u(i, j, k) += alpha * p(i, j, k);
    const double residual = r(i, j, k) -= alpha * q(i, j, k);
    rr += residual * residual;
  }
};

/// p = r + beta p
template <class Memory>
struct Turn {
  Field<Memory> r, p;
  double beta;

  HEDDLE_FUNCTION void operator()(int i, int j, int k) const { p(i, j, k) = r(i, j, k) + beta * p(i, j, k); }
};

/// The largest distance from the exact solution.
template <class Memory>
struct Compare {
  Field<Memory> u;
  double h;

  HEDDLE_FUNCTION void operator()(int i, int j, int k, double& largest) const {
    const double exact = profile(i * h) * profile(j * h) * profile(k * h);
    largest = heddle::max(largest, heddle::abs(u(i, j, k) - exact));
  }
};

/// The doubles that an iteration moves for each point, if each kernel reads or writes each of its fields once.
inline constexpr int doubles_per_point = 2 /* Apply */ + 6 /* Step */ + 3 /* Turn */;

/// A bound on the error of the stencil's own solution, from its truncation error and the maximum principle.
inline double error_bound(int n) { return 0.27 / ((n + 1.0) * (n + 1.0)); }

template <class Memory>
struct Solution {
  Field<Memory> u;
  int iterations = 0;
  bool converged = false;
  double seconds = 0;  ///< Of the iterations alone.
  double error = 0;
};

/// Calls progress(iteration, relative residual) after each iteration.
template <class Space, class Progress, class Memory = typename Space::memory_space>
Solution<Memory> solve(int n, Progress progress) {
  constexpr double tolerance = 1e-9;
  const int most_iterations = 20 * n;
  const double h = 1.0 / (n + 1);
  const heddle::MDRangePolicy<Space, heddle::Rank<3>> inner({1, 1, 1}, {n + 1, n + 1, n + 1});
  const auto field = [n](const char* label) {
    return Field<Memory>(heddle::view_alloc(Space(), label), n + 2, n + 2, n + 2);
  };
  const Field<Memory> u = field("solution"), r = field("residual"), p = field("direction"), q = field("product");

  double rr = 0;
  heddle::parallel_reduce("start", inner, Start<Memory>{r, p, h}, rr);
  const double first_rr = rr;

  Solution<Memory> solution{u};
  const heddle::Timer timer;
  while (!solution.converged && solution.iterations < most_iterations) {
    const double old_rr = rr;
    double pq = 0;
    heddle::parallel_reduce("apply", inner, Apply<Memory>{p, q}, pq);
    heddle::parallel_reduce("step", inner, Step<Memory>{u, r, p, q, old_rr / pq}, rr);
    heddle::parallel_for("turn", inner, Turn<Memory>{r, p, rr / old_rr});

    const double residual = heddle::sqrt(rr / first_rr);
    solution.converged = residual < tolerance;
    progress(++solution.iterations, residual);
  }
  Space().fence();
  solution.seconds = timer.seconds();

  heddle::parallel_reduce("compare", inner, Compare<Memory>{u, h}, heddle::Max<double>(solution.error));
  return solution;
}

}  // namespace poisson
