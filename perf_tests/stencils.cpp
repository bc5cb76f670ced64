// Stencils and thin boxes with default tiles, and copies between layouts.
#include "support.hpp"

namespace heddle::perf::stencils_cases {
namespace {

using Grid = View<double***, Host>;
constexpr Sizes sides{8, 48, 256};

/// The second differences of i * i + j + k add up to 2.
template <class Laplacian>
void time_stencil(benchmark::State& state, const Laplacian& laplacian) {
  const int n = static_cast<int>(state.range(0));
  const Grid u("u", n, n, n), out("out", n, n, n);
  parallel_for(Box<3>({0, 0, 0}, {n, n, n}), [=](int i, int j, int k) { u(i, j, k) = i * i + j + k; });
  repeat(state, [&] { laplacian(u, out, n); });
  Index twos = 0;
  for (std::size_t i = 0; i < out.size(); ++i) twos += out.data()[i] == 2 ? 1 : 0;
  finish(state, twos == Index{n - 2} * (n - 2) * (n - 2), 16 * twos);
}

void stencil(benchmark::State& state) {
  time_stencil(state, [](const Grid& u, const Grid& out, int n) {
    parallel_for(Box<3>({1, 1, 1}, {n - 1, n - 1, n - 1}), [=](int i, int j, int k) {
      out(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) +
                     u(i, j, k + 1) - 6 * u(i, j, k);
    });
  });
}

void stencil_plain(benchmark::State& state) {
  time_stencil(state, [](const Grid& u, const Grid& out, Index n) {
    HEDDLE_PERF_OMP(collapse(2))
    for (Index i = 1; i < n - 1; ++i) {
      for (Index j = 1; j < n - 1; ++j) {
        const double* const in = u.data() + (i * n + j) * n;
        double* const row = out.data() + (i * n + j) * n;
        for (Index k = 1; k < n - 1; ++k) {
          row[k] = in[k - n * n] + in[k + n * n] + in[k - n] + in[k + n] + in[k - 1] + in[k + 1] - 6 * in[k];
        }
      }
    }
  });
}
HEDDLE_BENCHMARK_PAIR(stencil, sides);

using Square = View<double**, Host>;

/// A Jacobi sweep, which also sums the squares of its changes. It raises each inner point of i * i + j by 1/2.
template <class Sweep>
void time_jacobi(benchmark::State& state, const Sweep& sweep) {
  const Index n = state.range(0), inner = n - 2;
  const Square u("u", n, n), next("next", n, n);
  parallel_for(Box<2>({0, 0}, {n, n}), [=](int i, int j) { u(i, j) = i * i + j; });
  double change = 0;
  repeat(state, [&] { change = sweep(u, next, n); });
  const auto raised = [&](Index k) {
    return next(k / inner + 1, k % inner + 1) == u(k / inner + 1, k % inner + 1) + 0.5;
  };
  finish(state, 4 * change == static_cast<double>(inner * inner) && holds_for_all(inner * inner, raised), 16 * n * n);
}

void jacobi(benchmark::State& state) {
  time_jacobi(state, [](const Square& u, const Square& next, Index n) {
    double change = 0;
    parallel_reduce(
        Box<2>({1, 1}, {n - 1, n - 1}),
        [=](int i, int j, double& sum) {
          const double mean = 0.25 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)), step = mean - u(i, j);
          next(i, j) = mean;
          sum += step * step;
        },
        change);
    return change;
  });
}

void jacobi_plain(benchmark::State& state) {
  time_jacobi(state, [](const Square& u, const Square& next, Index n) {
    const double* const in = u.data();
    double* const out = next.data();
    double sum = 0;
    HEDDLE_PERF_OMP(reduction(+ : sum))
    for (Index i = 1; i < n - 1; ++i) {
      HEDDLE_PERF_PRAGMA(omp simd reduction(+ : sum))
      for (Index k = i * n + 1; k < i * n + n - 1; ++k) {
        const double mean = 0.25 * (in[k - n] + in[k + n] + in[k - 1] + in[k + 1]), step = mean - in[k];
        out[k] = mean;
        sum += step * step;
      }
    }
    return sum;
  });
}
HEDDLE_BENCHMARK_PAIR(jacobi, Sizes{16, 200, 4000});

/// The size is the number of rows of a matrix of 390,000 elements.
constexpr Sizes thin_shapes{1, 600, 130000};

template <class Scale>
void time_thin_box(benchmark::State& state, const Scale& scale) {
  const int rows = static_cast<int>(state.range(0)), columns = 390000 / rows;
  const auto flat = samples<double>(Index{rows} * columns);
  const View<const double**, Host> in(flat.data(), rows, columns);
  const View<double**, Host> out("out", rows, columns);
  repeat(state, [&] { scale(in, out, rows, columns); });
  const Index size = Index{rows} * columns;
  finish(state, holds_for_all(size, [&](Index i) { return out.data()[i] == 2 * flat(i); }), 16 * size);
}

void thin_box(benchmark::State& state) {
  time_thin_box(state, [](const auto& in, const auto& out, int rows, int columns) {
    parallel_for(Box<2>({0, 0}, {rows, columns}), [=](int i, int j) { out(i, j) = 2 * in(i, j); });
  });
}

void thin_box_plain(benchmark::State& state) {
  time_thin_box(state, [](const auto& in, const auto& out, Index rows, Index columns) {
    const double* const from = in.data();
    double* const to = out.data();
    HEDDLE_PERF_OMP(schedule(static))
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < columns; ++j) to[i * columns + j] = 2 * from[i * columns + j];
    }
  });
}
HEDDLE_BENCHMARK_PAIR(thin_box, thin_shapes);

template <class Transpose>
void time_transpose(benchmark::State& state, const Transpose& transpose) {
  const Index n = state.range(0);
  const auto flat = samples<double>(n * n);
  const View<const double**, LayoutRight, Host> rows(flat.data(), n, n);
  const View<double**, LayoutLeft, Host> columns("columns", n, n);
  repeat(state, [&] { transpose(columns, rows, n); });
  finish(state, holds_for_all(n * n, [&](Index k) { return columns(k % n, k / n) == sample(k % n * n + k / n); }),
         16 * n * n);
}

void transpose(benchmark::State& state) {
  time_transpose(state, [](const auto& columns, const auto& rows, Index /*n*/) { deep_copy(columns, rows); });
}

void transpose_plain(benchmark::State& state) {
  time_transpose(state, [](const auto& columns, const auto& rows, Index n) {
    constexpr Index tile = 8;
    const double* const from = rows.data();
    double* const to = columns.data();
    HEDDLE_PERF_OMP(collapse(2))
    for (Index left = 0; left < n; left += tile) {
      for (Index top = 0; top < n; top += tile) {
        for (Index j = left; j < left + tile; ++j) {
          for (Index i = top; i < top + tile; ++i) to[j * n + i] = from[i * n + j];
        }
      }
    }
  });
}
HEDDLE_BENCHMARK_PAIR(transpose, Sizes{16, 256, 4096});

}  // namespace
}  // namespace heddle::perf::stencils_cases
