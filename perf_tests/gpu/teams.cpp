// Teams that reduce a large value, and teams with much scratch, beside plain blocks.
#include <cub/block/block_reduce.cuh>

#include "comparison.hpp"
#include "plain.hpp"

namespace heddle::perf {
namespace {

using Team = TeamPolicy<>::member_type;
constexpr int team_threads = 128;

/// The sums of the first eight powers: 64 bytes.
struct Moments {
  HEDDLE_FUNCTION static Moments of(double x) {
    Moments powers;
    powers.at[0] = x;
    for (int k = 1; k < 8; ++k) powers.at[k] = powers.at[k - 1] * x;
    return powers;
  }
  HEDDLE_FUNCTION Moments& operator+=(const Moments& other) {
    for (int k = 0; k < 8; ++k) at[k] += other.at[k];
    return *this;
  }
  HEDDLE_FUNCTION friend Moments operator+(Moments a, const Moments& b) { return a += b; }
  bool operator==(const Moments&) const = default;

  double at[8] = {};
};

__global__ void plain_moments(Moments* out, const double* x, int length) {
  using Reduce = cub::BlockReduce<Moments, team_threads>;
  __shared__ Reduce::TempStorage storage;
  const int row = blockIdx.x;
  Moments sum;
  for (int j = threadIdx.x; j < length; j += blockDim.x) sum += Moments::of(x[row * length + j]);
  sum = Reduce(storage).Sum(sum);
  if (threadIdx.x == 0) out[row] = sum;
}

void moments(Comparison& compare, int rows) {
  const int length = 4 * team_threads;
  const View<double*> x = scattered<double>(rows * length, 10);
  const View<Moments*> own("own", rows), other("other", rows);
  const auto reduce_row = HEDDLE_LAMBDA(const Team& team) {
    const int row = team.league_rank();
    Moments sum;
    parallel_reduce(
        TeamThreadRange(team, length), [&](int j, Moments& part) { part += Moments::of(x(row * length + j)); }, sum);
    if (team.team_rank() == 0) own(row) = sum;
  };
  compare(
      {"Team reduction of 64 bytes", "CUB", rows * length, "0.9"},
      [&] { parallel_for("moments", TeamPolicy<>(rows, team_threads), reduce_row); },
      [&] {
        plain_moments<<<rows, team_threads, 0, compare.stream>>>(other.data(), x.data(), length);
        plain::check(cudaGetLastError());
      });
  require_right(differences(own, other) == 0, "the team reduction");
}

/// Each block has a buffer of its own, and takes rows in turn.
__global__ void plain_reverse(int* out, const int* x, int* buffers, int rows, int length) {
  int* const buffer = buffers + std::size_t{blockIdx.x} * length;
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    for (int j = threadIdx.x; j < length; j += blockDim.x) buffer[j] = x[row + j];
    __syncthreads();
    int largest = 0;
    for (int j = threadIdx.x; j < length; j += blockDim.x) largest = ::max(largest, buffer[length - 1 - j] - x[j]);
    out[row * team_threads + threadIdx.x] = largest;
    __syncthreads();
  }
}

void level_one_scratch(Comparison& compare, int length) {
  const int resident = Cuda().concurrency() / team_threads, rows = 2 * resident;
  const View<int*> x = scattered<int>(rows + length, 1 << 20), own("own", rows * team_threads),
                   other("other", rows * team_threads), buffers("buffers", std::size_t{1} * resident * length);
  const auto reverse = HEDDLE_LAMBDA(const Team& team) {
    const int row = team.league_rank();
    const View<int*, Cuda::scratch_memory_space, MemoryUnmanaged> buffer(team.team_scratch(1), length);
    parallel_for(TeamThreadRange(team, length), [&](int j) { buffer(j) = x(row + j); });
    team.team_barrier();
    int largest = 0;
    parallel_for(TeamThreadRange(team, length),
                 [&](int j) { largest = heddle::max(largest, buffer(length - 1 - j) - x(j)); });
    own(row * team_threads + team.team_rank()) = largest;
  };
  const auto policy = TeamPolicy<>(rows, team_threads).set_scratch_size(1, PerTeam(length * sizeof(int)));
  compare(
      {"Teams with level-1 scratch", "a plain kernel", rows * length, "0.9"},
      [&] { parallel_for("reverse", policy, reverse); },
      [&] {
        plain_reverse<<<resident, team_threads, 0, compare.stream>>>(other.data(), x.data(), buffers.data(), rows,
                                                                     length);
        plain::check(cudaGetLastError());
      });
  require_right(differences(own, other) == 0, "the teams with scratch");
}

}  // namespace

void compare_teams(Comparison& compare) {
  moments(compare, compare.size(2, 32, 1 << 17));
  level_one_scratch(compare, compare.size(1 << 7, 1 << 12, 1 << 18));
}

}  // namespace heddle::perf
