// Kernels in pairs, for registers.py: each body runs through Heddle, and in the __global__ function that a person would
// write. A kernel's symbol holds the name of its body, which is a struct of namespace `paired`.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_scan.cuh>

#include <heddle/core.hpp>

using namespace heddle;
using Team = TeamPolicy<>::member_type;

/// Evaluates a recurrence that keeps `Count` doubles alive, and so twice as many registers.
template <int Count>
HEDDLE_FORCEINLINE_FUNCTION double crowded(const double* seeds, int rounds) {
  double state[Count], sum = 0;
  HEDDLE_DETAIL_UNROLL(Count)
  for (int k = 0; k < Count; ++k) state[k] = seeds[k];
  HEDDLE_DETAIL_UNROLL(1)
  for (; rounds > 0; --rounds) {
    HEDDLE_DETAIL_UNROLL(Count)
    for (int k = 0; k < Count; ++k) state[k] = state[(k + 1) % Count] * state[k] + 0.5;
  }
  HEDDLE_DETAIL_UNROLL(Count)
  for (int k = 0; k < Count; ++k) sum += state[k];
  return sum;
}

/// What the plain kernels take. The bodies hold Views, so their cost is counted too.
struct Pointers {
  double* out;
  const double *x, *y;
  int n, rounds;
};

struct Arrays {
  View<double*> out, x, y;
  int rounds;
};

constexpr int block_threads = 256, many = 64;

__device__ int own_index() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

template <class Term>
__device__ void plain_sum(const Pointers& p, const Term& term) {
  using Reduce = cub::BlockReduce<double, block_threads>;
  __shared__ typename Reduce::TempStorage storage;
  double sum = 0;
  for (int i = own_index(); i < p.n; i += static_cast<int>(gridDim.x * blockDim.x)) sum += term(i);
  sum = Reduce(storage).Sum(sum);
  if (threadIdx.x == 0) atomicAdd(p.out, sum);
}

namespace paired {

struct triad : Arrays {
  HEDDLE_FUNCTION void operator()(int i) const { out(i) = x(i) + 3 * y(i); }
  __device__ static void plain(const Pointers& p) {
    if (const int i = own_index(); i < p.n) p.out[i] = p.x[i] + 3 * p.y[i];
  }
};

struct stencil {
  HEDDLE_FUNCTION void operator()(int i, int j, int k) const {
    out(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1) -
                   6 * u(i, j, k);
  }
  __device__ static void plain(const Pointers& p) {
    const long i = own_index() + 1, n = p.n, at = i + n * (blockIdx.y + 1 + n * (blockIdx.z + 1));
    const double* const u = p.x + at;
    if (i < n - 1) p.out[at] = u[-1] + u[1] + u[-n] + u[n] + u[-n * n] + u[n * n] - 6 * u[0];
  }
  View<double***> out, u;
};

struct dot : Arrays {
  HEDDLE_FUNCTION void operator()(int i, double& sum) const { sum += x(i) * y(i); }
  __device__ static void plain(const Pointers& p) {
    plain_sum(p, [&](int i) { return p.x[i] * p.y[i]; });
  }
};

/// Its twin is CUB's scan of the whole device.
struct prefix_sum : Arrays {
  HEDDLE_FUNCTION void operator()(int i, double& sum, bool final) const {
    if (final) out(i) = sum;
    sum += x(i);
  }
  struct Add {
    __device__ double operator()(double a, double b) const { return a + b; }
  };
};

struct row_sums : Arrays {
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const int row = team.league_rank(), n = y.extent_int(0);
    double sum = 0;
    parallel_reduce(
        TeamThreadRange(team, n), [&](int j, double& partial) { partial += x(row * n + j) * y(j); }, sum);
    single(PerTeam(team), [&] { out(row) = sum; });
  }
  __device__ static void plain(const Pointers& p) {
    plain_sum(p, [&](int j) { return p.x[blockIdx.y * p.n + j] * p.y[j]; });
  }
};

// A default launch bound would have each of these spill.

struct crowded_for : Arrays {
  HEDDLE_FUNCTION void operator()(int i) const { out(i) = crowded<many>(&x(i), rounds); }
  __device__ static void plain(const Pointers& p) {
    if (const int i = own_index(); i < p.n) p.out[i] = crowded<many>(p.x + i, p.rounds);
  }
};

struct crowded_box : crowded_for {
  HEDDLE_FUNCTION void operator()(int i, int j) const { crowded_for::operator()(i + 16 * j); }
};

struct crowded_team : crowded_for {
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    crowded_for::operator()(team.league_rank() * team.team_size() + team.team_rank());
  }
};

struct crowded_reduce : Arrays {
  HEDDLE_FUNCTION void operator()(int i, double& sum) const { sum += crowded<many>(&x(i), rounds); }
  __device__ static void plain(const Pointers& p) {
    plain_sum(p, [&](int i) { return crowded<many>(p.x + i, p.rounds); });
  }
};

struct crowded_scan : Arrays {
  HEDDLE_FUNCTION void operator()(int i, double& sum, bool final) const {
    if (final) out(i) = sum;
    sum += crowded<many>(&x(i), rounds);
  }
  __device__ static void plain(const Pointers& p) {
    using Scan = cub::BlockScan<double, block_threads>;  // Within a block alone, which can only make it lighter.
    __shared__ Scan::TempStorage storage;
    const int i = own_index();
    double before = 0;
    Scan(storage).ExclusiveSum(i < p.n ? crowded<many>(p.x + i, p.rounds) : 0, before);
    if (i < p.n) p.out[i] = before;
  }
};

}  // namespace paired

template <class Body>
__global__ void plain_kernel(Pointers pointers) {
  Body::plain(pointers);
}

template <class Body>
Body with_twin(const Pointers& pointers) {
  plain_kernel<Body><<<1, block_threads>>>(pointers);
  return {};
}

/// Never run.
void launch_all(const Pointers& p) {
  double sum = 0;
  parallel_for(p.n, with_twin<paired::triad>(p));
  parallel_for(MDRangePolicy<Rank<3>>({1, 1, 1}, {p.n, p.n, p.n}), with_twin<paired::stencil>(p));
  parallel_reduce(p.n, with_twin<paired::dot>(p), sum);
  parallel_scan(p.n, paired::prefix_sum(), sum);
  std::size_t bytes = 0;
  cub::DeviceScan::ExclusiveScan(p.out, bytes, p.x, p.out, paired::prefix_sum::Add(), 0.0, p.n);
  parallel_for(TeamPolicy<>(p.n, AUTO), with_twin<paired::row_sums>(p));
  parallel_for(p.n, with_twin<paired::crowded_for>(p));
  parallel_for(MDRangePolicy<Rank<2>>({0, 0}, {16, p.n}), with_twin<paired::crowded_box>(p));
  parallel_for(TeamPolicy<>(p.n, AUTO), with_twin<paired::crowded_team>(p));
  parallel_reduce(p.n, with_twin<paired::crowded_reduce>(p), sum);
  parallel_scan(p.n, with_twin<paired::crowded_scan>(p), sum);
}
