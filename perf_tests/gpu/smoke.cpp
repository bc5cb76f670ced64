// Every pattern once, with a known answer. It needs nothing but the CUDA Toolkit, so it is the first thing to run on a
// new GPU. Each case prints its name before it starts, which names the one that hangs.
#include <cstdint>
#include <cstdio>
#include <exception>
#include <iostream>
#include <utility>

#include <heddle/algorithms/sort.hpp>
#include <heddle/containers/sparse_grid.hpp>
#include <heddle/core.hpp>

namespace heddle::perf {
namespace {

using Long = std::int64_t;
using Team = TeamPolicy<>::member_type;

/// More than one block holds, and no multiple of a warp.
constexpr int n = 20011;
constexpr Long triangle(Long count) { return count * (count - 1) / 2; }

View<Long*> indices() {
  View<Long*> view("indices", n);
  parallel_for(
      n, HEDDLE_LAMBDA(int i) { view(i) = i; });
  return view;
}

template <class V, class Formula>
bool follows(const V& view, const Formula& formula) {
  const auto seen = create_mirror_view_and_copy(HostSpace(), view);
  for (int i = 0; i < seen.extent_int(0); ++i) {
    if (seen(i) != formula(i)) return false;
  }
  return true;
}

bool range_for() {
  const View<Long*> a("a", n), b = indices(), c = indices();
  parallel_for(
      n, HEDDLE_LAMBDA(int i) { a(i) = b(i) + 3 * c(i); });
  return follows(a, [](int i) { return 4 * i; });
}

bool range_reduce() {
  const View<Long*> values = indices();
  Long sum = 0, most = 0;
  parallel_reduce(
      n, HEDDLE_LAMBDA(int i, Long& own, Long& largest) { own += values(i), largest = max(largest, values(i)); }, sum,
      Max<Long>(most));
  return sum == triangle(n) && most == n - 1;
}

bool range_scan() {
  const View<Long*> before("before", n);
  Long total = 0;
  parallel_scan(
      n,
      HEDDLE_LAMBDA(int i, Long& own, bool final) {
        if (final) before(i) = own;
        own += i;
      },
      total);
  return total == triangle(n) && follows(before, triangle);
}

bool boxes() {
  const View<int***> values("values", 17, 19, 23);
  const MDRangePolicy<Rank<3>> box({0, 0, 0}, {17, 19, 23});
  parallel_for(
      box, HEDDLE_LAMBDA(int i, int j, int k) { values(i, j, k) = (i * 19 + j) * 23 + k; });
  Long sum = 0;
  parallel_reduce(
      box, HEDDLE_LAMBDA(int i, int j, int k, Long& own) { own += values(i, j, k); }, sum);
  return sum == triangle(17 * 19 * 23) && follows(subview(values, 1, 2, ALL), [](int k) { return 21 * 23 + k; });
}

bool teams() {
  using Scratch = View<Long*, DefaultExecutionSpace::scratch_memory_space>;
  const View<Long*> sums("sums", 9);
  const auto policy = TeamPolicy<>(9, 16, 4).set_scratch_size(0, PerTeam(Scratch::shmem_size(100)));
  parallel_for(
      policy, HEDDLE_LAMBDA(const Team& team) {
        const Scratch before(team.team_scratch(0), 100);
        parallel_scan(TeamVectorRange(team, 100), [&](int i, Long& own, bool final) {
          if (final) before(i) = own;
          own += team.league_rank();
        });
        team.team_barrier();
        Long sum = 0;
        parallel_reduce(
            TeamThreadRange(team, 10),
            [&](int row, Long& own) {
              Long in_row = 0;
              parallel_reduce(
                  ThreadVectorRange(team, 10), [&](int i, Long& lane) { lane += before(10 * row + i); }, in_row);
              own += in_row;
            },
            sum);
        single(PerTeam(team), [&] { sums(team.league_rank()) = sum; });
      });
  int members = 0;
  parallel_reduce(
      policy, HEDDLE_LAMBDA(const Team&, int& own) { ++own; }, members);
  return members == 9 * 16 && follows(sums, [](int team) { return team * triangle(100); });
}

bool atomics() {
  const View<double> narrow("narrow");
  const View<complex<double>> wide("wide");
  parallel_for(
      1000, HEDDLE_LAMBDA(int) { atomic_add(&narrow(), 0.5), atomic_add(&wide(), complex<double>(1, 2)); });
  return create_mirror_view_and_copy(HostSpace(), narrow)() == 500 &&
         create_mirror_view_and_copy(HostSpace(), wide)() == complex<double>(1000, 2000);
}

bool sorting() {
  const View<int*> keys("keys", n);
  parallel_for(
      n, HEDDLE_LAMBDA(int i) { keys(i) = i * 7919 % n; });
  sort(keys);
  return follows(keys, [](int i) { return i; });
}

bool sparse_cells() {
  using Grid = SparseGrid<int, 2>;
  const Grid grid("grid", {4096, 4096}, 8);
  parallel_for(
      5, HEDDLE_LAMBDA(int i) { grid.activate(800 * i, 7); });
  parallel_for(
      active_cells(grid), HEDDLE_LAMBDA(Grid::cell_type cell) { grid[cell] = 2; });
  int sum = 0;
  parallel_reduce(
      active_cells(grid), HEDDLE_LAMBDA(Grid::cell_type cell, int& own) { own += grid[cell]; }, sum);
  return sum == 10 * Grid::block_cells;
}

bool run() {
  Cuda().print_configuration(std::cout);
  const std::pair<const char*, bool (*)()> cases[] = {{"parallel_for", range_for},
                                                      {"parallel_reduce", range_reduce},
                                                      {"parallel_scan", range_scan},
                                                      {"boxes", boxes},
                                                      {"teams", teams},
                                                      {"atomics", atomics},
                                                      {"sort", sorting},
                                                      {"sparse cells", sparse_cells}};
  bool all_right = true;
  for (const auto& [name, is_right] : cases) {
    std::cout << name << ": " << std::flush;
    const bool right = is_right();
    std::cout << (right ? "right" : "WRONG") << std::endl;
    all_right = all_right && right;
  }
  return all_right;
}

}  // namespace
}  // namespace heddle::perf

int main(int argc, char** argv) try {
  const heddle::ScopeGuard guard(argc, argv);
  return heddle::perf::run() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
