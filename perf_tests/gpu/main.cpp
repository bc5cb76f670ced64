// Heddle beside plain CUDA and CUB, and its reductions beside one atomic for each element. It needs nothing but the
// CUDA Toolkit. Every case checks its result; --quick does only that, at sizes too small to time.
// On the interpreter, --count compares what the two sides execute, and fails if Heddle executes too much.
#include <cstdio>
#include <exception>
#include <string_view>

#include <heddle/containers/sparse_grid.hpp>
#include <heddle/core.hpp>

#include "comparison.hpp"
#include "plain.hpp"

namespace heddle::perf {
namespace {

void empty_launch(cudaStream_t stream) {
  const auto nothing = HEDDLE_LAMBDA(int){};
  // Few enough calls that the driver's queue does not fill.
  const Times times = time_both(
      500, [&] { parallel_for("empty", 1, nothing); }, [&] { plain::empty(stream); });
  print_row("Empty launch", "a raw launch", times, "within 1 us", times.heddle - times.other <= 1);
}

void triad(Comparison& compare, int n) {
  const View<double*> a("a", n), plain_a("plain_a", n), b = filled(n, 1.0), c = filled(n, 2.0);
  const auto kernel = HEDDLE_LAMBDA(int i) { a(i) = b(i) + 3 * c(i); };
  compare(
      {"Triad", "a plain kernel", n, "0.98"}, [&] { parallel_for("triad", n, kernel); },
      [&] { plain::triad(compare.stream, plain_a.data(), b.data(), c.data(), n); });
  require_right(differences(a, plain_a) == 0, "triad");
}

void sum(Comparison& compare, plain::Workspace workspace, const char* name, int n, const char* target) {
  const View<double*> values = filled(n, 0.5);
  const View<double> on_device("on_device");
  const View<double, SharedHostPinnedSpace> on_host("on_host");
  const auto add = HEDDLE_LAMBDA(int i, double& own) { own += values(i); };
  double total = 0;
  compare(
      {name, "CUB", n, target}, [&] { parallel_reduce("sum", n, add, total); },
      [&] {
        plain::sum(compare.stream, workspace, values.data(), n, on_device.data(), on_host.data());
        require_right(cudaStreamSynchronize(compare.stream) == cudaSuccess, "CUB");
      });
  require_right(total == 0.5 * n && on_host() == total, name);
}

void scan(Comparison& compare, plain::Workspace workspace, int n) {
  const View<int*> values = filled(n, 3), prefixes("prefixes", n), plain_prefixes("plain_prefixes", n);
  const auto step = HEDDLE_LAMBDA(int i, int& before, bool final) {
    const int own = values(i);
    if (final) prefixes(i) = before;
    before += own;
  };
  compare(
      {"Integer scan", "CUB", n, "0.85"}, [&] { parallel_scan("scan", n, step); },
      [&] { plain::exclusive_scan(compare.stream, workspace, values.data(), plain_prefixes.data(), n); });
  require_right(differences(prefixes, plain_prefixes) == 0, "scan");
}

/// Every 16th value is 1 and the rest are 0, so a float holds each partial sum exactly, in any order.
HEDDLE_INLINE_FUNCTION float sample(int i) { return i % 16 == 0 ? 1.0F : 0.0F; }

template <class Values, class Index>
struct Add {
  HEDDLE_FUNCTION void operator()(Index i) const { atomic_add(&total(), values[i]); }
  HEDDLE_FUNCTION void operator()(Index i, float& own) const { own += values[i]; }
  Values values;
  View<float> total{"total"};
};

template <class Policy, class Functor>
void scratch_and_atomics(const char* name, const Policy& policy, const Functor& add, int count, const char* target) {
  const auto checked = [&](const auto& launch) {
    float total = 0;
    deep_copy(Cuda(), add.total, 0.0F);
    launch();
    deep_copy(total, add.total);
    require_right(16 * static_cast<int>(total) == count, name);
  };
  const Times times = time_both(
      3, [&] { checked([&] { parallel_reduce(policy, add, join_into(add.total)); }); },
      [&] { checked([&] { parallel_for(policy, add); }); });
  print_row(name, "atomics", times, target);
}

void linear_reduction(int n) {
  const View<float*> line("line", n);
  parallel_for(
      n, HEDDLE_LAMBDA(int i) { line(i) = sample(i); });
  scratch_and_atomics("Linear reduction", RangePolicy<>(0, n), Add<View<float*>, int>{line}, n, "1.5");
}

void sparse_reduction(int n) {
  using Grid = SparseGrid<float, 3>;
  const Grid grid("grid", {2 * n, 2 * n, 2 * n}, n * n * n / Grid::block_cells);
  parallel_for(
      MDRangePolicy<Rank<3>>({0, 0, 0}, {n, n, n}),
      HEDDLE_LAMBDA(int i, int j, int k) { grid.activate(n / 2 + i, n / 2 + j, n / 2 + k); });
  parallel_for(
      active_cells(grid), HEDDLE_LAMBDA(Grid::cell_type cell) { grid[cell] = sample(cell.index[2]); });
  scratch_and_atomics("Sparse reduction", active_cells(grid), Add<Grid, Grid::cell_type>{grid}, n * n * n, "8.1");
}

bool run(Mode mode) {
  Comparison compare(mode);
  const int large = compare.size(1 << 13, 1 << 20, 1 << 27);
  const View<char*> memory("workspace", 16 << 20);
  const plain::Workspace workspace{memory.data(), memory.size()};

  triad(compare, compare.size(1 << 13, 1 << 15, 1 << 27));
  sum(compare, workspace, "Large sum", large, "0.95");
  scan(compare, workspace, large);
  compare_boxes(compare);
  compare_lookups(compare);
  compare_sorts(compare);
  compare_teams(compare);
  if (mode != Mode::count) {  // These are about latency and contention, which no count shows.
    empty_launch(compare.stream);
    sum(compare, workspace, "Small sum", 1000, "1");
    linear_reduction(large);
    sparse_reduction(mode == Mode::quick ? 16 : 256);
  }
  return compare.passed();
}

}  // namespace
}  // namespace heddle::perf

int main(int argc, char** argv) try {
  const heddle::ScopeGuard guard(argc, argv);
  using heddle::perf::Mode;
  const std::string_view option = argc > 1 ? argv[1] : "";
  if (argc > 2 || (argc == 2 && option != "--quick" && option != "--count")) {
    std::fputs("usage: heddle_gpu_benchmarks [--quick | --count]\n", stderr);
    return 2;
  }
  return heddle::perf::run(option == "--quick" ? Mode::quick : option == "--count" ? Mode::count : Mode::time) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
