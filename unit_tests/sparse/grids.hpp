// What the tests of SparseGrid share.
#pragma once

#include <cstdint>
#include <vector>

#include <heddle/containers/sparse_grid.hpp>

#include "support/views.hpp"

namespace heddle::test {

template <class Space>
using Cube = SparseGrid<float, 3, Space>;
using CubeCell = Cube<DefaultHostExecutionSpace>::cell_type;
using Floats = std::vector<float>;

struct Entry {
  std::int64_t i, j, k;
  float value = 0;
};

enum class Action { write, read, deactivate };

/// Acts on the entries one after the other in a kernel. Gives each one's value, or 1 for success and 0 for failure.
template <class Space>
[[gnu::noinline]] Floats act(Action action, const Cube<Space>& grid, std::vector<Entry> entries) {
  const auto given = create_mirror_view_and_copy(typename Space::memory_space(),
                                                 View<Entry*, HostSpace>(entries.data(), entries.size()));
  const View<float*, Space> results("results", entries.size());
  parallel_for(
      RangePolicy<Space>(0, 1), HEDDLE_LAMBDA(int) {
        for (std::size_t e = 0; e < given.size(); ++e) {
          const auto [i, j, k, value] = given(e);
          if (action == Action::read) {
            results(e) = grid(i, j, k);
          } else if (action == Action::deactivate) {
            results(e) = grid.deactivate(i, j, k);
          } else if (const CubeCell cell = grid.activate(i, j, k)) {
            grid[cell] = value;
            results(e) = 1;
          }
        }
      });
  return elements_of(results);
}

template <class Space>
Floats write(const Cube<Space>& grid, const std::vector<Entry>& entries) {
  return act(Action::write, grid, entries);
}
template <class Space>
Floats read(const Cube<Space>& grid, const std::vector<Entry>& entries) {
  return act(Action::read, grid, entries);
}

template <class Space>
struct AddValues {
  HEDDLE_FUNCTION void operator()(const CubeCell& cell, float& sum) const { sum += grid[cell]; }
  Cube<Space> grid;
};

template <class Space>
float sum_of(const Cube<Space>& grid) {
  float sum = -1;
  parallel_reduce(active_cells(grid), AddValues<Space>{grid}, sum);
  return sum;
}

}  // namespace heddle::test
