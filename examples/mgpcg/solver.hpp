// Conjugate gradients with a multigrid preconditioner. Its sums stay in Views, so no step waits for the host.
#pragma once

#include <cmath>
#include <vector>

#include "multigrid.hpp"

namespace mgpcg {

using Scalar = heddle::View<double>;

/// The two ways to add a term for each cell to a total.
enum class Sums { scratch, atomic };

template <class Where, class Term>
struct AddAtomically {
  HEDDLE_FUNCTION void operator()(const Where& c) const {
    double value = 0;
    term(c, value);
    heddle::atomic_add(&total(), value);
  }
  Term term;
  Scalar total;
};

template <class Where, class Term>
void add_to(const Scalar& total, Sums sums, const char* label, const Cells& cells, const Term& term) {
  if (sums == Sums::scratch)
    heddle::parallel_reduce(label, cells, term, heddle::join_into(total));
  else
    heddle::parallel_for(label, cells, AddAtomically<Where, Term>{term, total});
}

struct Divide {
  HEDDLE_FUNCTION void operator()(int /*unused*/) const { quotient() = divisor() != 0 ? dividend() / divisor() : 0; }
  Scalar dividend, divisor, quotient;
};

struct Outcome {
  int steps;
  double residual;  ///< Relative to the first.
  double seconds;   ///< Of the steps, without setting the problem up.
};

class Solver {
 public:
  static constexpr int most_steps = 100;
  static constexpr double tolerance = 1e-8;

  explicit Solver(int n)
      : n_(n),
        u_(make_domain("u", n)),
        r_("r", u_),
        p_("p", u_),
        ap_("A p", u_),
        levels_(make_levels(Rough("rough r", u_))),
        cells_(levels_[0].cells) {}

  const Field& solution() const { return u_; }

  Outcome solve(Sums sums) {
    history_ = heddle::View<double* [3]>("sums", most_steps + 1);
    start(sums);
    const double first = residual_after(0);
    const heddle::Timer timer;
    Outcome outcome{0, 1, 0};
    while (outcome.residual > tolerance && outcome.steps < most_steps) {
      step(++outcome.steps, sums);
      outcome.residual = residual_after(outcome.steps) / first;
    }
    outcome.seconds = timer.seconds();
    return outcome;
  }

  /// The largest difference from the known solution.
  double error() const {
    const auto u = u_;
    const int n = n_;
    double most = 0;
    heddle::parallel_reduce(
        "error", cells_,
        HEDDLE_LAMBDA(Cell c, double& worst) {
          worst = heddle::fmax(worst, heddle::fabs(u[c] - Torus(n, c.index[0], c.index[1], c.index[2]).solution()));
        },
        heddle::Max<double>(most));
    return most;
  }

  // These two are public because nvcc allows no kernel in a private member.

  void start(Sums sums) const {
    const auto u = u_, r = r_, p = p_;
    const auto rough_r = levels_[0].r;
    const int n = n_;
    add_to<Cell>(
        sum(0, r_dot_r), sums, "start", cells_, HEDDLE_LAMBDA(Cell c, double& rr) {
          u[c] = p[c] = 0;
          r[c] = Torus(n, c.index[0], c.index[1], c.index[2]).source() / n / n;
          rough_r[c] = static_cast<float>(r[c]);
          rr += r[c] * r[c];
        });
  }

  /// Only launches kernels: there is no fence in it.
  void step(int number, Sums sums) const {
    const auto u = u_, r = r_, p = p_, ap = ap_;
    const auto rough_r = levels_[0].r, z = levels_[0].z;
    const Scalar rz = sum(number, r_dot_z), rz_before = sum(number - 1, r_dot_z), pap = sum(number, p_dot_ap);

    v_cycle(levels_);
    add_to<Cell>(
        rz, sums, "r . z", cells_, HEDDLE_LAMBDA(Cell c, double& total) { total += r[c] * z[c]; });
    const Scalar beta = ratio(rz, rz_before);
    heddle::parallel_for(
        "direction", cells_, HEDDLE_LAMBDA(Cell c) { p[c] = z[c] + beta() * p[c]; });
    add_to<Stencil>(
        pap, sums, "p . A p", cells_, HEDDLE_LAMBDA(Stencil c, double& total) {
          const double value = 6 * p[c] - around(p, c);
          total += p[c] * value;
          ap[c] = value;
        });
    const Scalar alpha = ratio(rz, pap);
    add_to<Cell>(
        sum(number, r_dot_r), sums, "advance", cells_, HEDDLE_LAMBDA(Cell c, double& total) {
          const double length = alpha(), left = r[c] - length * ap[c];
          u[c] += length * p[c];
          r[c] = left;
          rough_r[c] = static_cast<float>(left);
          total += left * left;
        });
  }

 private:
  enum Sum { r_dot_z, p_dot_ap, r_dot_r };

  /// Each step has sums of its own, which start as 0.
  Scalar sum(int number, Sum which) const { return heddle::subview(history_, number, static_cast<int>(which)); }

  /// Valid until the next call. It is 0 for a divisor of 0, as in the first step.
  Scalar ratio(const Scalar& dividend, const Scalar& divisor) const {
    heddle::parallel_for("ratio", 1, Divide{dividend, divisor, ratio_});
    return ratio_;
  }

  double residual_after(int number) const {
    double squared = 0;
    heddle::deep_copy(squared, sum(number, r_dot_r));
    return std::sqrt(squared);
  }

  int n_;
  Field u_, r_, p_, ap_;
  std::vector<Level> levels_;
  Cells cells_;
  heddle::View<double* [3]> history_;
  Scalar ratio_{"ratio"};
};

}  // namespace mgpcg
