// Checks that time and memory grow linearly with the job, and that a long run does not leak. It reads /proc, so it is
// for Linux.
#include <algorithm>
#include <fstream>
#include <limits>
#include <vector>

#include <heddle/algorithms/sort.hpp>
#include <heddle/containers/sparse_grid.hpp>
#include <heddle/containers/unordered_map.hpp>

#include "support.hpp"

#ifdef __GLIBC__
#include <malloc.h>

namespace heddle::perf::growth_cases {
namespace {

double status_mib(const std::string& field) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != field) {
  }
  double kib = 0;
  status >> kib;
  return kib / 1024;
}
double resident_mib() { return status_mib("VmRSS:"); }

/// Returns what malloc keeps to the system, so that a job pays for all that it uses.
void give_back_memory() { malloc_trim(0); }

/// A whole job of size n, from making its data to checking its result.
using Job = bool (*)(Index n);

struct Cost {
  double seconds = std::numeric_limits<double>::infinity(), mib = 0;
  bool right = true, measured = true;

  /// Keeps the least time and the most memory.
  void add_run(Job job, Index n) {
    give_back_memory();
    measured = static_cast<bool>(std::ofstream("/proc/self/clear_refs") << 5 << std::flush);  // Resets the peak.
    const double before = resident_mib();
    const Timer timer;
    right = job(n) && right;
    seconds = std::min(seconds, timer.seconds());
    mib = std::max(mib, status_mib("VmHWM:") - before);
  }
};

/// Reports the time at ten times the size, and both ratios. Linear growth gives 10, and quadratic 100. The limit on
/// time leaves room for the caches, which hold more of the smaller job.
template <Job Run>
void growth(benchmark::State& state) {
  constexpr double most_time = 25, most_memory = 12;
  const Index n = state.range(0);
  Cost usual, tenfold;
  for (auto _ : state) {
    for (int round = 0; round < 3; ++round) {
      usual.add_run(Run, n);
      tenfold.add_run(Run, 10 * n);
    }
    state.SetIterationTime(tenfold.seconds);
  }
  const double time = tenfold.seconds / usual.seconds, memory = tenfold.mib / usual.mib;
  state.counters["time_ratio"] = time;
  state.counters["memory_ratio"] = memory;
  state.counters["peak_MiB"] = tenfold.mib;
  if (!usual.measured) return fail_case(state, "cannot reset the peak of memory through /proc/self/clear_refs");
  if (time > most_time) return fail_case(state, "ten times the size took " + std::to_string(time) + " times as long");
  if (memory > most_memory) {
    return fail_case(state, "ten times the size took " + std::to_string(memory) + " times the memory");
  }
  finish(state, usual.right && tenfold.right);
}

bool range_patterns(Index n) {
  const Line<double> x("x", n), before("before", n);
  parallel_for(Range(0, n), [=](Index i) { x(i) = sample(i); });
  double total = 0;
  parallel_reduce(
      Range(0, n), [=](Index i, double& sum) { sum += x(i); }, total);
  parallel_scan(Range(0, n), [=](Index i, double& sum, bool final) {
    if (final) before(i) = sum;
    sum += x(i);
  });
  return total == static_cast<double>(sum_of_samples(n)) && before(n - 1) + x(n - 1) == total;
}

/// A box fills a table of 64 columns, a copy transposes it, and a team sums each row of the copy.
bool box_copy_and_teams(Index n) {
  const Index rows = n / 64;
  const View<double**, LayoutRight, Host> table("table", rows, 64);
  const View<double**, LayoutLeft, Host> copy("copy", rows, 64);
  parallel_for(Box<2>({0, 0}, {rows, Index{64}}), [=](Index i, Index j) { table(i, j) = sample(64 * i + j); });
  deep_copy(copy, table);
  double total = 0;
  parallel_reduce(
      Teams(rows, AUTO),
      [=](const Team& team, double& sum) {
        double row = 0;
        parallel_reduce(
            TeamThreadRange(team, 64), [&](int j, double& s) { s += copy(team.league_rank(), j); }, row);
        single(PerTeam(team), [&] { sum += row; });
      },
      total);
  return total == static_cast<double>(sum_of_samples(n));
}

bool sort_keys(Index n) {
  const auto keys = line_of<double>(n, uniform);
  sort(keys);
  return std::is_sorted(keys.data(), keys.data() + n);
}

bool fill_map(Index n) {
  const UnorderedMap<Index, int, Host> map(n);
  parallel_for(Range(0, n), [=](Index i) { map.insert(i, 1); });
  return map.size() == n;
}

/// n blocks along the diagonal of a huge grid.
bool activate_blocks(Index n) {
  using Grid = SparseGrid<float, 3, Host>;
  constexpr Index edge = Grid::block_edge, side = Index{1} << 23;
  const Grid grid("diagonal", {side, side, side}, n);
  parallel_for(Range(0, n), [=](Index b) { grid[grid.activate(edge * b, edge * b, edge * b)] = 1; });
  double total = 0;
  parallel_reduce(
      active_cells(grid), [=](Grid::cell_type cell, double& sum) { sum += grid[cell]; }, total);
  return total == static_cast<double>(n);
}

/// n small Views, all alive at once.
bool keep_views(Index n) {
  std::vector<Line<double>> views;
  views.reserve(n);
  for (Index i = 0; i < n; ++i) views.emplace_back("small", 8)(7) = sample(i);
  return holds_for_all(n, [&](Index i) { return views[i](0) == 0 && views[i](7) == sample(i); });
}

template <Job Run>
bool add_growth(const std::string& name, Index usual) {
  add_case("growth_" + name + "/tenfold", growth<Run>, usual)->Iterations(1)->UseManualTime();
  return true;
}

const bool growth_registered =
    add_growth<range_patterns>("ranges", 1 << 22) && add_growth<box_copy_and_teams>("boxes_and_teams", 1 << 22) &&
    add_growth<sort_keys>("sort", 1 << 21) && add_growth<fill_map>("map", 1 << 21) &&
    add_growth<activate_blocks>("sparse", 1 << 14) && add_growth<keep_views>("views", 1 << 17);

/// One allocation and one launch, each with a label of its own, of a size and a kind that change from step to step.
bool allocate_and_launch(Index step) {
  const std::string label = "step number " + std::to_string(step) + " of a long run";
  const Index n = step % 5000 == 0 ? (1 << 18) + step % 65537 : 2 + static_cast<Index>(scrambled(step) % 300);
  const Line<Index> x(label, n);
  const auto mark = [=](Index i) { x(i) = i + 1; };
  Index total = n;
  switch (step % 5) {
    case 0:
      parallel_for(label, Range(0, n), mark);
      break;
    case 1:
      parallel_reduce(
          label, Range(0, n), [=](Index i, Index& sum) { mark(i), ++sum; }, total);
      break;
    case 2:
      parallel_scan(
          label, Range(0, n), [=](Index i, Index& sum, bool final) { x(i) = final ? sum + 1 : 0, ++sum; }, total);
      break;
    case 3:
      parallel_for(label, Box<2>({0, 0}, {Index{1}, n}), [=](Index, Index i) { mark(i); });
      break;
    default:
      parallel_for(label, Teams(1, 1).set_scratch_size(0, PerTeam(8 * n)),
                   [=](const Team& team) { parallel_for(TeamThreadRange(team, n), mark); });
  }
  return total == n && x(n - 1) == n;
}

/// After a tenth as many steps to warm up. One leaked allocation in 16 would be 2 MiB.
void steady_memory(benchmark::State& state) {
  constexpr double most_mib = 1;
  const Index steps = state.range(0);
  bool right = holds_for_all(steps / 10, allocate_and_launch);
  give_back_memory();
  const double before = resident_mib();
  for (auto _ : state) right = right && holds_for_all(steps, allocate_and_launch);
  give_back_memory();
  const double grown = resident_mib() - before;
  state.counters["grown_MiB"] = grown;
  if (grown > most_mib) return fail_case(state, "resident memory grew by " + std::to_string(grown) + " MiB");
  finish(state, right);
}
const auto* const steady_registered =
    add_case("steady_memory/million", steady_memory, 1000000) -> Iterations(1) -> UseRealTime();

}  // namespace
}  // namespace heddle::perf::growth_cases
#endif
