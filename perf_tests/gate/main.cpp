// Runs each hot path once, and has callgrind write its count as "<case> <plain, Serial or OpenMP> <elements>
// <allowance>". Exits 1 if Heddle's result is not the plain loop's.
#include <valgrind/callgrind.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "cases.hpp"

namespace heddle::gate {
namespace {

Data make_data(int side) {
  const int n = side * side;
  Data data{.n = n,
            .side = side,
            .x = On<double*>("x", n),
            .y = On<double*>("y", n),
            .floats = On<float*>("floats", n),
            .bins = On<int*>("bins", n),
            .square = On<double**>("square", side, side),
            .slab = On<double***>("slab", 32, side / 32, side),
            .grid = Grid("grid", {side, side}, n / Grid::block_cells),
            .out = On<double*>("out", n),
            .float_out = On<float*>("float_out", n),
            .index_out = On<Index*>("index_out", n),
            .square_out = On<double**>("square_out", side, side),
            .slab_out = On<double***>("slab_out", 32, side / 32, side)};
  for (int i = 0; i < n; ++i) {
    data.x(i) = data.square.data()[i] = i % 7;
    data.y(i) = data.slab.data()[i] = i % 11;
    data.floats(i) = data.grid[data.grid.activate(i / side, i % side)] = static_cast<float>(i % 5);
    data.bins(i) = i % 1009 * 613 % side;
  }
  active_cells(data.grid);  // The first call lists the blocks.
  return data;
}

template <class Visit>
void for_each_output(const Data& data, const Visit& visit) {
  visit(data.out.data());
  visit(data.float_out.data());
  visit(data.index_out.data());
  visit(data.square_out.data());
  visit(data.slab_out.data());
}

/// Counts one run, and returns a checksum of all that it gave.
std::uint64_t count(const Data& data, Run run, const std::string& title) {
  for_each_output(data, [&](auto* values) { std::fill_n(values, data.n, 1); });
  CALLGRIND_START_INSTRUMENTATION;
  CALLGRIND_ZERO_STATS;
  const double result = run(data);
  CALLGRIND_DUMP_STATS_AT(title.c_str());
  CALLGRIND_STOP_INSTRUMENTATION;

  auto checksum = static_cast<std::uint64_t>(static_cast<Index>(result));
  for_each_output(data, [&](const auto* values) {
    for (int i = 0; i < data.n; ++i) checksum = 31 * checksum + static_cast<Index>(values[i]);
  });
  return checksum;
}

bool count_all() {
  const Data data = make_data(1024);
  bool right = true;
  for (const auto& cases : {range_cases(), nest_cases(), worker_cases(), physics_cases()}) {
    for (const Case& path : cases) {
      const auto on = [&](const char* side, Run run) {
        const std::string numbers = std::to_string(data.*path.elements) + " " + std::to_string(path.allowance);
        return count(data, run, std::string(path.name) + " " + side + " " + numbers);
      };
      const std::uint64_t expected = on("plain", path.plain);
      for (const auto& [space, run] : {std::pair{"Serial", path.serial}, {"OpenMP", path.openmp}}) {
        if (on(space, run) == expected) continue;
        std::fprintf(stderr, "%s on %s: the result is not the plain loop's\n", path.name, space);
        right = false;
      }
    }
  }
  return right;
}

}  // namespace
}  // namespace heddle::gate

int main() {
  const heddle::ScopeGuard guard(heddle::InitializationSettings().set_num_threads(1));
  return heddle::gate::count_all() ? 0 : 1;
}
