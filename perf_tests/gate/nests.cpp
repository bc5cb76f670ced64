// Boxes, teams and sparse grids.
#include "cases.hpp"

namespace heddle::gate {
namespace {

/// The plain loop of every case that scales the square.
struct ScalesSquare {
  static double plain(const Data& d) {
    double* const out = d.square_out.data();
    const double* const in = d.square.data();
    for (Index i = 0, side = d.side; i < side; ++i) {
      for (Index j = 0; j < side; ++j) out[i * side + j] = 2 * in[i * side + j];
    }
    return 0;
  }
};

struct Box : ScalesSquare {
  template <class Space>
  static double on(const Data& d) {
    parallel_for(MDRangePolicy<Space, Rank<2>>({0, 0}, {d.side, d.side}),
                 [out = d.square_out, in = d.square](int i, int j) { out(i, j) = 2 * in(i, j); });
    return 0;
  }
};

struct NestedFor : ScalesSquare {
  template <class Space>
  static double on(const Data& d) {
    parallel_for(TeamPolicy<Space>(d.side / 8, AUTO),
                 [out = d.square_out, in = d.square, side = d.side](const auto& team) {
                   parallel_for(TeamThreadRange(team, 8 * team.league_rank(), 8 * team.league_rank() + 8), [&](int i) {
                     parallel_for(ThreadVectorRange(team, side), [&](int j) { out(i, j) = 2 * in(i, j); });
                   });
                 });
    return 0;
  }
};

struct RowSubviews {
  static double plain(const Data& d) {
    double* const out = d.square_out.data();
    const double* const in = d.square.data();
    for (int i = 0, side = d.side; i < side; ++i) {
      double* const to = out + Index{i} * side;
      const double* const from = in + Index{i} * side;
      for (int j = 0; j < side; ++j) to[j] = 2 * from[j];
    }
    return 0;
  }
  template <class Space>
  static double on(const Data& d) {
    parallel_for(RangePolicy<Space>(0, d.side), [out = d.square_out, in = d.square, side = d.side](int i) {
      const auto to = subview(out, i, ALL), from = subview(in, i, ALL);
      for (int j = 0; j < side; ++j) to(j) = 2 * from(j);
    });
    return 0;
  }
};

struct Stencil {
  static double plain(const Data& d) {
    const Index planes = d.slab.extent_int(0), rows = d.slab.extent_int(1), n = d.slab.extent_int(2), plane = rows * n;
    for (Index i = 1; i < planes - 1; ++i) {
      for (Index j = 1; j < rows - 1; ++j) {
        const double* const u = d.slab.data() + i * plane + j * n;
        double* const out = d.slab_out.data() + i * plane + j * n;
        for (Index k = 1; k < n - 1; ++k) {
          out[k] = u[k - plane] + u[k + plane] + u[k - n] + u[k + n] + u[k - 1] + u[k + 1] - 6 * u[k];
        }
      }
    }
    return 0;
  }
  template <class Space>
  static double on(const Data& d) {
    const auto u = d.slab, out = d.slab_out;
    parallel_for(
        MDRangePolicy<Space, Rank<3>>({1, 1, 1}, {u.extent_int(0) - 1, u.extent_int(1) - 1, u.extent_int(2) - 1}),
        [=](int i, int j, int k) {
          out(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) +
                         u(i, j, k + 1) - 6 * u(i, j, k);
        });
    return 0;
  }
};

struct BoxNorm {
  static double plain(const Data& d) {
    const double* const in = d.square.data();
    double sum = 0;
    for (Index i = 0, side = d.side; i < side; ++i) {
      for (Index j = 0; j < side; ++j) sum += in[i * side + j] * in[i * side + j];
    }
    return sum;
  }
  template <class Space>
  static double on(const Data& d) {
    double sum = 0;
    parallel_reduce(
        MDRangePolicy<Space, Rank<2>>({0, 0}, {d.side, d.side}),
        [in = d.square](int i, int j, double& s) { s += in(i, j) * in(i, j); }, sum);
    return sum;
  }
};

struct NestedReduce {
  static double plain(const Data& d) {
    const double *const a = d.square.data(), *const x = d.x.data();
    double* const out = d.out.data();
    for (Index i = 0, side = d.side; i < side; ++i) {
      double sum = 0;
      for (Index j = 0; j < side; ++j) sum += a[i * side + j] * x[j];
      out[i] = sum;
    }
    return 0;
  }
  template <class Space>
  static double on(const Data& d) {
    parallel_for(TeamPolicy<Space>(d.side, AUTO),
                 [out = d.out, a = d.square, x = d.x, side = d.side](const auto& team) {
                   const int i = team.league_rank();
                   double sum = 0;
                   parallel_reduce(
                       TeamThreadRange(team, side), [&](int j, double& s) { s += a(i, j) * x(j); }, sum);
                   single(PerTeam(team), [&] { out(i) = sum; });
                 });
    return 0;
  }
};

struct SparseSum {
  static double plain(const Data& d) {
    const float* const values = d.floats.data();
    double sum = 0;
    for (int i = 0, n = d.n; i < n; ++i) sum += values[i];
    return sum;
  }
  template <class Space>
  static double on(const Data& d) {
    double sum = 0;
    parallel_reduce(
        active_cells<Space>(d.grid), [grid = d.grid](Grid::cell_type cell, double& s) { s += grid[cell]; }, sum);
    return sum;
  }
};

}  // namespace

std::vector<Case> nest_cases() {
  return {case_of<Box>("box"),
          allowing(case_of<Stencil>("stencil"), 0, 1),
          case_of<BoxNorm>("box_norm"),
          case_of<NestedFor>("nested_for"),
          case_of<NestedReduce>("nested_reduce"),
          allowing(case_of<RowSubviews>("row_subviews"), 0, 1),
          case_of<SparseSum>("sparse_sum")};
}

}  // namespace heddle::gate
