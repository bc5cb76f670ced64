// Barriers that are missing from dense linear algebra, and barriers that only some threads reach.
#include <cmath>

#include "planted/planted.hpp"

namespace heddle::test::barriers_test {
namespace {

constexpr int n = 12;
using Matrix = View<double**>;

/// Symmetric and positive definite.
double entry(int i, int j) { return (i == j ? n : 0) + 1.0 / (1 + i + j); }

Matrix make_matrix() {
  Matrix a("a", n, n);
  parallel_for(MDRangePolicy({0, 0}, {n, n}), [=](int i, int j) { a(i, j) = entry(i, j); });
  return a;
}

PLANTED_BUG(Cholesky, "threads of a team, in parallel_for \"cholesky\".*View \"a\"") {
  const Matrix a = make_matrix();
  parallel_for("cholesky", TeamPolicy<>(1, 8), [=](const Team& team) {
    for (int k = 0; k < n; ++k) {
      single(PerTeam(team), [&] { a(k, k) = std::sqrt(a(k, k)); });
      team.team_barrier();
      parallel_for(TeamThreadRange(team, k + 1, n), [&](int i) { a(i, k) /= a(k, k); });
      if (fixed) team.team_barrier();
      parallel_for(TeamThreadRange(team, k + 1, n), [&](int i) {
        for (int j = k + 1; j <= i; ++j) a(i, j) -= a(i, k) * a(j, k);
      });
      team.team_barrier();
    }
  });
  const auto l = on_host(a);
  double product = 0;
  for (int k = 0; k <= 5; ++k) product += l(9, k) * l(5, k);
  EXPECT_NEAR(product, entry(9, 5), 1e-12);
}

PLANTED_BUG(Tridiagonalisation, "threads of a team, in parallel_for \"householder\".*team scratch") {
  const Matrix a = make_matrix();
  parallel_for("householder", teams_with_scratch(1, 8, 2 * n + 2), [=](const Team& team) {
    const Scratch v(team.team_scratch(0), n), p(team.team_scratch(0), n);
    for (int k = 0; k < n - 2; ++k) {
      const auto below = TeamThreadRange(team, k + 1, n);
      double square = 0, overlap = 0;
      parallel_reduce(
          below, [&](int i, double& own) { own += a(i, k) * a(i, k); }, square);
      const double first = a(k + 1, k), alpha = -std::copysign(std::sqrt(square), first), half = square - first * alpha;
      parallel_for(below, [&](int i) { v(i) = a(i, k) - (i == k + 1 ? alpha : 0); });
      if (fixed || k == 0) team.team_barrier();
      parallel_reduce(
          below,
          [&](int i, double& own) {
            p(i) = 0;
            for (int j = k + 1; j < n; ++j) p(i) += a(i, j) * v(j) / half;
            own += p(i) * v(i) / (2 * half);
          },
          overlap);
      parallel_for(below, [&](int i) {
        for (int j = k + 1; j < n; ++j) a(i, j) -= v(i) * p(j) + p(i) * v(j) - 2 * overlap * v(i) * v(j);
        a(i, k) = a(k, i) = i == k + 1 ? alpha : 0;
      });
      team.team_barrier();
    }
  });
  const auto t = on_host(a);
  double before = 0, after = 0;  // The sum of squares, which reflections keep.
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      before += entry(i, j) * entry(i, j);
      after += std::abs(i - j) <= 1 ? t(i, j) * t(i, j) : 0;
    }
  }
  EXPECT_NEAR(after, before, 1e-9);
}

PLANTED_BUG(TriangularInverse, "threads of a team, in parallel_for \"invert\".*View \"inverse\"") {
  const Matrix l = make_matrix(), inverse("inverse", n, n);
  parallel_for("invert", TeamPolicy<>(1, 8), [=](const Team& team) {
    parallel_for(TeamThreadRange(team, n), [&](int i) { inverse(i, i) = 1; });
    for (int k = 0; k < n; ++k) {
      team.team_barrier();
      parallel_for(TeamThreadRange(team, k + 1), [&](int j) { inverse(k, j) /= l(k, k); });
      if (fixed) team.team_barrier();
      parallel_for(TeamThreadRange(team, k + 1, n), [&](int i) {
        for (int j = 0; j <= k; ++j) inverse(i, j) -= l(i, k) * inverse(k, j);
      });
    }
  });
  const auto x = on_host(inverse);
  double product = 0;
  for (int k = 3; k <= 9; ++k) product += entry(9, k) * x(k, 3);
  EXPECT_NEAR(product, 0, 1e-12);
}

PLANTED_BUG(TreeSumInStepWithinAWarp, "threads of a team.*team scratch of level 0") {
  parallel_for(teams_with_scratch(1, 64, 64), [=](const Team& team) {
    const Scratch part(team.team_scratch(0), 64);
    const int rank = team.team_rank();
    part(rank) = rank;
    for (int half = 32; half > 0; half /= 2) {
      if (fixed || half >= 16) team.team_barrier();
      if (rank < half) part(rank) += part(rank + half);
    }
  });
}

PLANTED_BUG(ReturnBeforeABarrier, "not every thread reaches.*waits in team_barrier.*has returned") {
  parallel_for(TeamPolicy<>(3, 40), [=](const Team& team) {
    if (team.team_rank() >= 37 && !fixed) return;
    team.team_barrier();
  });
}

PLANTED_BUG(ABarrierInEachBranch, "not every thread reaches.*waits in team_barrier.*waits in team_barrier") {
  parallel_for(TeamPolicy<>(1, 16), [=](const Team& team) {
    if (fixed || team.team_rank() < 8) {
      team.team_barrier();
    } else {
      team.team_barrier();
    }
  });
}

PLANTED_BUG(BarrierInANestedRange, "not every thread reaches, in parallel_reduce") {
  int count = 0;
  parallel_reduce(
      TeamPolicy<>(500, 8),
      [=](const Team& team, int& own) {
        parallel_for(TeamThreadRange(team, fixed ? 16 : 13), [&](int) { team.team_barrier(); });
        ++own;
      },
      count);
  EXPECT_EQ(count, 4000);
}

PLANTED_BUG(ReductionThatSomeSkip, "not every thread reaches.*waits in a collective") {
  parallel_for(TeamPolicy<>(2, 8), [=](const Team& team) {
    int sum = 0;
    if (fixed || team.team_rank() < 5)
      parallel_reduce(
          TeamThreadRange(team, 20), [](int i, int& own) { own += i; }, sum);
    team.team_barrier();
  });
}

PLANTED_BUG(BroadcastFromItsSourceAlone, "not every thread reaches.*waits in a collective") {
  parallel_for(TeamPolicy<>(1, 64), [=](const Team& team) {
    int value = team.team_rank();
    if (fixed || value == 0) team.team_broadcast(value, 0);
  });
}

}  // namespace
}  // namespace heddle::test::barriers_test
