// Setting every cell of a square: a dense one, and the active half of a sparse one. The size is its side.
#include <heddle/containers/sparse_grid.hpp>

#include "support.hpp"

namespace heddle::perf::fill_cases {
namespace {

constexpr Sizes sides{64, 512, 8192};
using Square = View<float**, Host>;

/// Each iteration writes another value, none of them one that memset could.
float value_for(Index iteration) { return static_cast<float>(sample(iteration)) + 0.1F; }

template <class Fill>
void time_dense(benchmark::State& state, const Fill& fill) {
  const Index n = state.range(0);
  const Square square("square", n, n);
  Index done = 0;
  repeat(state, [&] { fill(square, n, value_for(++done)); });
  finish(state, holds_for_all(n * n, [&](Index i) { return square.data()[i] == value_for(done); }), 4 * n * n);
}

void fill_dense(benchmark::State& state) {
  time_dense(state, [](const Square& square, Index n, float value) {
    parallel_for(Box<2>({0, 0}, {n, n}), [=](int i, int j) { square(i, j) = value; });
  });
}

void fill_dense_plain(benchmark::State& state) {
  time_dense(state, [](const Square& square, Index n, float value) {
    float* const data = square.data();
    HEDDLE_PERF_OMP(schedule(static))
    for (Index i = 0; i < n * n; ++i) data[i] = value;
  });
}
HEDDLE_BENCHMARK_PAIR(fill_dense, sides);

void fill_dense_by_deep_copy(benchmark::State& state) {
  time_dense(state, [](const Square& square, Index /*n*/, float value) { deep_copy(square, value); });
}
HEDDLE_BENCHMARK(fill_dense_by_deep_copy, sides);

using Grid = SparseGrid<float, 2, Host>;
constexpr Index edge = Grid::block_edge, block_cells = Grid::block_cells;

/// The active blocks are the black squares of a chessboard.
bool is_black(Index i, Index j) { return (i / edge + j / edge) % 2 == 0; }

void fill_sparse(benchmark::State& state) {
  const Index n = state.range(0);
  const Grid grid("board", {n, n}, n * n / block_cells / 2);
  for (Index i = 0; i < n; i += edge) {
    for (Index j = 0; j < n; j += edge) {
      if (is_black(i, j)) grid.activate(i, j);
    }
  }
  const auto cells = active_cells(grid);
  Index done = 0;
  repeat(state,
         [&] { parallel_for(cells, [grid, value = value_for(++done)](Grid::cell_type cell) { grid[cell] = value; }); });
  // A lookup for each cell would take longer than the timing, so this steps by a prime.
  const auto right = [&](Index k) {
    const Index i = 61 * k / n, j = 61 * k % n;
    return grid(i, j) == (is_black(i, j) ? value_for(done) : 0);
  };
  finish(state, holds_for_all(n * n / 61, right), 2 * n * n);
}

/// A pool of blocks, and a list of those in use.
void fill_sparse_plain(benchmark::State& state) {
  const Index n = state.range(0), blocks = n * n / block_cells / 2;
  const Line<float> pool("pool", blocks * block_cells);
  const auto list = line_of<int>(blocks, [](Index b) { return b; });
  Index done = 0;
  repeat(state, [&] {
    const float value = value_for(++done);
    float* const data = pool.data();
    const int* const slots = list.data();
    HEDDLE_PERF_OMP(schedule(static))
    for (Index b = 0; b < blocks; ++b) {
      for (Index k = 0; k < block_cells; ++k) data[slots[b] * block_cells + k] = value;
    }
  });
  finish(state, holds_for_all(n * n / 2, [&](Index i) { return pool(i) == value_for(done); }), 2 * n * n);
}
HEDDLE_BENCHMARK_PAIR(fill_sparse, sides);

}  // namespace
}  // namespace heddle::perf::fill_cases
