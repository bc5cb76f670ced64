// Boxes with default tiles, and copies between layouts.
#include "support.hpp"

namespace heddle::perf {
namespace {

using Grid = View<double***, Host>;
constexpr Sizes sides{8, 48, 256};

/// The second differences of i * i + j + k add up to 2.
template <class Laplacian>
void time_stencil(benchmark::State& state, const Laplacian& laplacian) {
  const int n = static_cast<int>(state.range(0));
  const Grid u("u", n, n, n), out("out", n, n, n);
  parallel_for(MDRangePolicy<Host, Rank<3>>({0, 0, 0}, {n, n, n}),
               [=](int i, int j, int k) { u(i, j, k) = i * i + j + k; });
  for (auto _ : state) {
    laplacian(u, out, n);
    benchmark::ClobberMemory();
  }
  Index twos = 0;
  for (std::size_t i = 0; i < out.size(); ++i) twos += out.data()[i] == 2 ? 1 : 0;
  finish(state, twos == Index{n - 2} * (n - 2) * (n - 2), 16 * twos);
}

void stencil(benchmark::State& state) {
  time_stencil(state, [](const Grid& u, const Grid& out, int n) {
    parallel_for(MDRangePolicy<Host, Rank<3>>({1, 1, 1}, {n - 1, n - 1, n - 1}), [=](int i, int j, int k) {
      out(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) +
                     u(i, j, k + 1) - 6 * u(i, j, k);
    });
  });
}
HEDDLE_BENCHMARK(stencil, sides);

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
HEDDLE_BENCHMARK(stencil_plain, sides);

/// The size is the number of rows of a matrix of 390,000 elements.
constexpr Sizes thin_shapes{1, 600, 130000};

template <class Scale>
void time_thin_box(benchmark::State& state, const Scale& scale) {
  const int rows = static_cast<int>(state.range(0)), columns = 390000 / rows;
  const auto flat = samples<double>(Index{rows} * columns);
  const View<const double**, Host> in(flat.data(), rows, columns);
  const View<double**, Host> out("out", rows, columns);
  for (auto _ : state) {
    scale(in, out, rows, columns);
    benchmark::ClobberMemory();
  }
  bool right = true;
  for (std::size_t i = 0; i < out.size(); ++i) right = right && out.data()[i] == 2 * flat(i);
  finish(state, right, Index{16} * rows * columns);
}

void thin_box(benchmark::State& state) {
  time_thin_box(state, [](const auto& in, const auto& out, int rows, int columns) {
    parallel_for(MDRangePolicy<Host, Rank<2>>({0, 0}, {rows, columns}),
                 [=](int i, int j) { out(i, j) = 2 * in(i, j); });
  });
}
HEDDLE_BENCHMARK(thin_box, thin_shapes);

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
HEDDLE_BENCHMARK(thin_box_plain, thin_shapes);

void transpose(benchmark::State& state) {
  const Index n = state.range(0);
  const auto flat = samples<double>(n * n);
  const View<const double**, LayoutRight, Host> rows(flat.data(), n, n);
  const View<double**, LayoutLeft, Host> columns("columns", n, n);
  for (auto _ : state) deep_copy(columns, rows);
  bool right = true;
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < n; ++i) right = right && columns(i, j) == sample(i * n + j);
  }
  finish(state, right, 16 * n * n);
}
HEDDLE_BENCHMARK(transpose, Sizes{16, 256, 4096});

}  // namespace
}  // namespace heddle::perf
