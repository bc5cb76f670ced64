// Reductions through scratch against one atomic for each element, on a sparse grid and on a flat range; and what
// stencils, lookups and activation cost on a sparse grid. taichi_comparison.py repeats the first two in Taichi.
#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <vector>

#include <heddle/containers/sparse_grid.hpp>

#include "support.hpp"

namespace heddle::perf::sparse_cases {
namespace {

using Space = DefaultExecutionSpace;
using Grid = SparseGrid<float, 3>;
using Total = View<float>;
constexpr Sizes edges{16, 96, 256}, lengths{4096, 1 << 20, 128 << 20};

/// Every 16th value is 1 and the rest are 0, so a float holds each partial sum exactly, in any order.
HEDDLE_INLINE_FUNCTION float sparse_ones(Index i) { return i % 16 == 0 ? 1.0F : 0.0F; }

/// Activates the middle n^3 cells of a grid twice as wide, one block for each iteration.
void activate_middle(const Grid& grid, Index n) {
  constexpr int edge = Grid::block_edge;
  const Index first = n / (2 * edge), last = first + n / edge;
  parallel_for(
      MDRangePolicy<Rank<3>>({first, first, first}, {last, last, last}),
      HEDDLE_LAMBDA(int i, int j, int k) { grid.activate(i * edge, j * edge, k * edge); });
}

/// Unless `in_order`, the blocks stay in memory as the threads happened to activate them.
Grid sample_grid(Index n, bool in_order = true) {
  Grid grid("samples", {2 * n, 2 * n, 2 * n}, n * n * n / Grid::block_cells);
  activate_middle(grid, n);
  if (in_order) grid.reserve(grid.active_blocks());
  parallel_for(
      active_cells(grid), HEDDLE_LAMBDA(Grid::cell_type cell) { grid[cell] = sparse_ones(cell.index[2]); });
  return grid;
}

View<float*> sample_line(Index n) {
  View<float*> line("samples", n);
  parallel_for(
      n, HEDDLE_LAMBDA(int i) { line(i) = sparse_ones(i); });
  return line;
}

/// Times add_to(total), which adds `count` samples to a total that stays in the space's memory.
template <class AddTo>
void time_sum(benchmark::State& state, Index count, const AddTo& add_to) {
  const Total total("total");
  float sum = 0;
  for (auto _ : state) {
    deep_copy(Space(), total, 0.0F);
    add_to(total);
    deep_copy(sum, total);
  }
  finish(state, 16 * static_cast<Index>(sum) == count, 4 * count);
}

void time_sparse_sum(benchmark::State& state, bool in_order) {
  const Index n = state.range(0);
  const Grid grid = sample_grid(n, in_order);
  const auto cells = active_cells(grid);
  const auto add = HEDDLE_LAMBDA(Grid::cell_type cell, float& sum) { sum += grid[cell]; };
  time_sum(state, n * n * n, [&](const Total& total) { parallel_reduce(cells, add, join_into(total)); });
}

void sparse_sum_scratch(benchmark::State& state) { time_sparse_sum(state, true); }
HEDDLE_BENCHMARK(sparse_sum_scratch, edges);

void sparse_sum_scratch_unordered(benchmark::State& state) { time_sparse_sum(state, false); }
HEDDLE_BENCHMARK(sparse_sum_scratch_unordered, edges);

struct AddCell {
  HEDDLE_FUNCTION void operator()(Grid::cell_type cell) const { atomic_add(&total(), grid[cell]); }
  Grid grid;
  Total total;
};

void sparse_sum_atomic(benchmark::State& state) {
  const Index n = state.range(0);
  const Grid grid = sample_grid(n);
  const auto cells = active_cells(grid);
  time_sum(state, n * n * n, [&](const Total& total) { parallel_for(cells, AddCell{grid, total}); });
}
HEDDLE_BENCHMARK(sparse_sum_atomic, edges);

void linear_sum_scratch(benchmark::State& state) {
  const Index n = state.range(0);
  const auto line = sample_line(n);
  const auto add = HEDDLE_LAMBDA(int i, float& sum) { sum += line(i); };
  time_sum(state, n, [&](const Total& total) { parallel_reduce(n, add, join_into(total)); });
}
HEDDLE_BENCHMARK(linear_sum_scratch, lengths);

struct AddElement {
  HEDDLE_FUNCTION void operator()(int i) const { atomic_add(&total(), line(i)); }
  View<float*> line;
  Total total;
};

void linear_sum_atomic(benchmark::State& state) {
  const Index n = state.range(0);
  const auto line = sample_line(n);
  time_sum(state, n, [&](const Total& total) { parallel_for(n, AddElement{line, total}); });
}
HEDDLE_BENCHMARK(linear_sum_atomic, lengths);

void time_plain_sum(benchmark::State& state, Index n) {
  const auto line = line_of<float>(n, sparse_ones);
  float sum = 0;
  repeat(state, [&] { sum = plain_sum<float>(line, n); });
  finish(state, 16 * static_cast<Index>(sum) == n, 4 * n);
}

void linear_sum_plain(benchmark::State& state) { time_plain_sum(state, state.range(0)); }
HEDDLE_BENCHMARK(linear_sum_plain, lengths);

/// As many values in one dense array.
void sparse_sum_plain(benchmark::State& state) {
  time_plain_sum(state, state.range(0) * state.range(0) * state.range(0));
}
HEDDLE_BENCHMARK(sparse_sum_plain, edges);

/// Times a seven-point Laplacian of n^3 ones with zeros around them. Its sum is the number of faces on the surface.
template <class Policy, class Laplacian, class Sum>
void time_laplacian(benchmark::State& state, const Policy& cells, const Laplacian& laplacian, const Sum& add_result) {
  const Index n = state.range(0);
  for (auto _ : state) {
    parallel_for(cells, laplacian);
    fence();
  }
  double sum = 0;
  parallel_reduce(cells, add_result, sum);
  finish(state, static_cast<Index>(sum) == 6 * n * n, 16 * n * n * n);
}

using Field = SparseGrid<double, 3>;

Field ones(Index n) {
  Field u("u", {2 * n, 2 * n, 2 * n}, n * n * n / Field::block_cells);
  activate_middle(Grid("blocks", u), n);
  u.reserve(u.active_blocks());
  parallel_for(
      active_cells(u), HEDDLE_LAMBDA(Field::cell_type c) { u[c] = 1; });
  return u;
}

void sparse_stencil(benchmark::State& state) {
  const Field u = ones(state.range(0)), out("out", u);
  time_laplacian(
      state, active_cells(u),
      HEDDLE_LAMBDA(Field::stencil_type c) {
        out[c] = 6 * u[c] -
                 (u(c, -1, 0, 0) + u(c, 1, 0, 0) + u(c, 0, -1, 0) + u(c, 0, 1, 0) + u(c, 0, 0, -1) + u(c, 0, 0, 1));
      },
      HEDDLE_LAMBDA(Field::cell_type c, double& sum) { sum += out[c]; });
}
HEDDLE_BENCHMARK(sparse_stencil, edges);

template <class U>
HEDDLE_FORCEINLINE_FUNCTION double laplacian_at(const U& u, int i, int j, int k) {
  return 6 * u(i, j, k) -
         (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1));
}

void sparse_stencil_by_index(benchmark::State& state) {
  const Field u = ones(state.range(0)), out("out", u);
  time_laplacian(
      state, active_cells<Rank<3>>(u),
      HEDDLE_LAMBDA(int i, int j, int k) { out[out.find(i, j, k)] = laplacian_at(u, i, j, k); },
      HEDDLE_LAMBDA(int i, int j, int k, double& sum) { sum += out(i, j, k); });
}
HEDDLE_BENCHMARK(sparse_stencil_by_index, edges);

void sparse_stencil_as_dense(benchmark::State& state) {
  const Index n = state.range(0);
  const View<double***> u("u", n + 2, n + 2, n + 2), out("out", n + 2, n + 2, n + 2);
  const MDRangePolicy<Rank<3>> inside({1, 1, 1}, {n + 1, n + 1, n + 1});
  parallel_for(
      inside, HEDDLE_LAMBDA(int i, int j, int k) { u(i, j, k) = 1; });
  time_laplacian(
      state, inside, HEDDLE_LAMBDA(int i, int j, int k) { out(i, j, k) = laplacian_at(u, i, j, k); },
      HEDDLE_LAMBDA(int i, int j, int k, double& sum) { sum += out(i, j, k); });
}
HEDDLE_BENCHMARK(sparse_stencil_as_dense, edges);

/// On a dense array with a border of zeros.
void sparse_stencil_plain(benchmark::State& state) {
  const Index n = state.range(0), row = n + 2, plane = row * row;
  const auto inside = [=](Index i) { return i % row >= 1 && i % row <= n; };
  const auto in =
      line_of<double>(row * plane, [=](Index i) { return inside(i) && inside(i / row) && inside(i / plane); });
  const Line<double> result("out", row * plane);
  repeat(state, [&] {
    HEDDLE_PERF_OMP(schedule(static))
    for (Index i = 1; i <= n; ++i) {
      for (Index j = 1; j <= n; ++j) {
        const double* const u = &in(i * plane + j * row);
        double* const out = &result(i * plane + j * row);
        for (Index k = 1; k <= n; ++k) {
          out[k] = 6 * u[k] - (u[k - plane] + u[k + plane] + u[k - row] + u[k + row] + u[k - 1] + u[k + 1]);
        }
      }
    }
  });
  const double sum = std::accumulate(result.data(), result.data() + row * plane, 0.0);
  finish(state, static_cast<Index>(sum) == 6 * n * n, 16 * n * n * n);
}
HEDDLE_BENCHMARK(sparse_stencil_plain, edges);

/// All that a change of every block costs: clearing, activating, and making the policy.
void sparse_activate(benchmark::State& state) {
  const Index n = state.range(0);
  const Grid grid = sample_grid(n);
  std::size_t blocks = 0;
  for (auto _ : state) {
    grid.clear();
    activate_middle(grid, n);
    blocks = active_cells(grid).block_count();
  }
  finish(state, static_cast<Index>(blocks) * Grid::block_cells == n * n * n, 4 * n * n * n);
}

/// One thread maps each block's position to a slot and sorts the positions, and all of them zero the slots.
void sparse_activate_plain(benchmark::State& state) {
  const Index n = state.range(0), side = n / Grid::block_edge, blocks = side * side * side, cells = Grid::block_cells;
  const auto pool = line_of<float>(blocks * cells, sparse_ones);
  std::unordered_map<Index, std::size_t> slots(blocks);
  std::vector<Index> list;
  repeat(state, [&] {
    slots.clear();
    list.clear();
    for (Index b = 0; b < blocks; ++b) {
      if (slots.emplace(b, list.size()).second) list.push_back(b);
    }
    std::sort(list.begin(), list.end());
    HEDDLE_PERF_OMP(schedule(static))
    for (Index b = 0; b < blocks; ++b) std::fill_n(&pool(b * cells), cells, 0.0F);
  });
  const bool zeroed = holds_for_all(blocks * cells, [&](Index i) { return pool(i) == 0; });
  finish(state, zeroed && static_cast<Index>(slots.size()) == blocks, 4 * n * n * n);
}
HEDDLE_BENCHMARK_PAIR(sparse_activate, edges);

}  // namespace
}  // namespace heddle::perf::sparse_cases
