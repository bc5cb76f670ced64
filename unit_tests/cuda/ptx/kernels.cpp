// Every pattern on every policy, with each kind of launch bounds. launch_bounds.py reads what nvcc makes of it.
#include <heddle/containers/sparse_grid.hpp>
#include <heddle/core.hpp>

using namespace heddle;

// A kernel's symbol holds the name of its functor, and so one of these.
struct Unset {};
struct Zeros {};
struct Threads96 {};
struct Threads160Blocks3 {};

template <class Name>
struct Probe {
  using Member = TeamPolicy<>::member_type;
  using Cell = SparseGrid<float, 2>::cell_type;

  HEDDLE_FUNCTION void operator()(int i) const { out[i] = 1; }
  HEDDLE_FUNCTION void operator()(int i, int j) const { out[i] = j; }
  HEDDLE_FUNCTION void operator()(const Member& team) const { out[team.league_rank()] = 1; }
  HEDDLE_FUNCTION void operator()(const Cell& cell) const { out[cell.index[0]] = 1; }
  HEDDLE_FUNCTION void operator()(int i, double& sum) const { sum += out[i]; }
  HEDDLE_FUNCTION void operator()(int i, int j, double& sum) const { sum += out[i + j]; }
  HEDDLE_FUNCTION void operator()(const Member& team, double& sum) const { sum += out[team.league_rank()]; }
  HEDDLE_FUNCTION void operator()(const Cell& cell, double& sum) const { sum += out[cell.index[0]]; }
  HEDDLE_FUNCTION void operator()(int i, long& sum, bool final) const {
    if (final) out[i] = static_cast<double>(sum);
    ++sum;
  }
  double* out;
};

template <class Name, class... Bounds>
void launch_each(double* out, const SparseGrid<float, 2>& grid) {
  const Probe<Name> probe{out};
  const auto both = [&](const auto& policy) {
    double sum = 0;
    parallel_for(policy, probe);
    parallel_reduce(policy, probe, sum);
  };
  both(RangePolicy<Bounds...>(0, 9));
  both(MDRangePolicy<Rank<2>, Bounds...>({0, 0}, {9, 9}));
  both(TeamPolicy<Bounds...>(9, AUTO));
  both(active_cells<Bounds...>(grid));
  long total = 0;
  parallel_scan(RangePolicy<Bounds...>(0, 9), probe, total);
}

/// Keeps 80 doubles alive through a loop, which takes 160 registers.
template <class Name>
struct Hungry {
  HEDDLE_FUNCTION void operator()(int i) const {
    constexpr int count = 80;
    double* const own = data + i;
    double state[count];
    HEDDLE_DETAIL_UNROLL(count)
    for (int k = 0; k < count; ++k) state[k] = own[k];
    for (int round = 0; round < rounds; ++round) {
      HEDDLE_DETAIL_UNROLL(count)
      for (int k = 0; k < count; ++k) state[k] = state[k] * state[(k + 1) % count] + 1;
    }
    HEDDLE_DETAIL_UNROLL(count)
    for (int k = 0; k < count; ++k) own[k] = state[k];
  }
  double* data;
  int rounds;
};

struct Threads1024 {};
struct FromHostKernel {};

template <class Name>
struct Launcher {
  void operator()(int /*i*/) const { parallel_for(9, Probe<Name>{out}); }
  double* out;
};

void launch_all(double* out, const SparseGrid<float, 2>& grid) {
  launch_each<Unset>(out, grid);
  launch_each<Zeros, LaunchBounds<0, 0>>(out, grid);
  launch_each<Threads96, LaunchBounds<96>>(out, grid);
  launch_each<Threads160Blocks3, LaunchBounds<160, 3>>(out, grid);
  parallel_for(RangePolicy<DefaultHostExecutionSpace>(0, 2), Launcher<FromHostKernel>{out});
  parallel_for(9, Hungry<Unset>{out, 9});
  parallel_for(RangePolicy<LaunchBounds<1024>>(0, 9), Hungry<Threads1024>{out, 9});
}
