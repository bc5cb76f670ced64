// Stencils and a reduction over boxes, beside kernels with a grid of the box's shape.
#include <cub/block/block_reduce.cuh>

#include "comparison.hpp"
#include "plain.hpp"

namespace heddle::perf {
namespace {

__global__ void plain_stencil(double* out, const double* u, int nx, int ny) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i >= nx - 1 || j >= ny - 1) return;
  const auto at = [=](long x, long y) { return x + nx * y; };
  out[at(i, j)] = u[at(i - 1, j)] + u[at(i + 1, j)] + u[at(i, j - 1)] + u[at(i, j + 1)] - 4 * u[at(i, j)];
}

__device__ double plain_laplacian(const double* u, int i, int j, int k, int nx, int ny) {
  const auto at = [=](long x, long y, long z) { return u[x + nx * (y + ny * z)]; };
  return at(i - 1, j, k) + at(i + 1, j, k) + at(i, j - 1, k) + at(i, j + 1, k) + at(i, j, k - 1) + at(i, j, k + 1) -
         6 * at(i, j, k);
}

__global__ void plain_stencil(double* out, const double* u, int nx, int ny, int nz) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1,
            k = blockIdx.z * blockDim.z + threadIdx.z + 1;
  if (i < nx - 1 && j < ny - 1 && k < nz - 1) out[i + nx * (j + long{ny} * k)] = plain_laplacian(u, i, j, k, nx, ny);
}

constexpr int norm_threads = 256;

__global__ void plain_norm(double* total, const double* u, int nx, int ny, int nz) {
  using Reduce = cub::BlockReduce<double, norm_threads>;
  __shared__ Reduce::TempStorage storage;
  const int mx = nx - 2, my = ny - 2, points = mx * my * (nz - 2);
  double sum = 0;
  for (int p = blockIdx.x * blockDim.x + threadIdx.x; p < points; p += gridDim.x * blockDim.x) {
    const double residual = plain_laplacian(u, p % mx + 1, p / mx % my + 1, p / mx / my + 1, nx, ny);
    sum += residual * residual;
  }
  sum = Reduce(storage).Sum(sum);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

HEDDLE_FORCEINLINE_FUNCTION double laplacian(const View<double***>& u, int i, int j, int k) {
  return u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1) -
         6 * u(i, j, k);
}

// Each box is the inside of an array, and `inside` is a multiple of 32.

void square(Comparison& compare, int inside) {
  const int n = inside + 2;
  const View<double*> given = scattered<double>(n * n, 100), own("own", n * n), other("other", n * n);
  const View<double**> u(given.data(), n, n), out(own.data(), n, n);
  const auto stencil = HEDDLE_LAMBDA(int i, int j) {
    out(i, j) = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j);
  };
  compare(
      {"2-D stencil", "a plain kernel", inside * inside, "0.95"},
      [&] {
        parallel_for("stencil", MDRangePolicy<Rank<2>>({1, 1}, {n - 1, n - 1}), stencil);
      },
      [&] {
        plain_stencil<<<dim3(inside / 32, inside / 8), dim3(32, 8), 0, compare.stream>>>(other.data(), u.data(), n, n);
        plain::check(cudaGetLastError());
      });
  require_right(differences(own, other) == 0, "the 2-D stencil");
}

void cube(Comparison& compare, int inside, int depth) {
  const int n = inside + 2, nz = depth + 2, all = n * n * nz, points = inside * inside * depth;
  const View<double*> given = scattered<double>(all, 100), own("own", all), other("other", all);
  const View<double***> u(given.data(), n, n, nz), out(own.data(), n, n, nz);
  const MDRangePolicy<Rank<3>> box({1, 1, 1}, {n - 1, n - 1, nz - 1});

  const auto stencil = HEDDLE_LAMBDA(int i, int j, int k) { out(i, j, k) = laplacian(u, i, j, k); };
  const auto by_hand = [&] {
    plain_stencil<<<dim3(inside / 32, inside / 4, depth / 2), dim3(32, 4, 2), 0, compare.stream>>>(other.data(),
                                                                                                   u.data(), n, n, nz);
    plain::check(cudaGetLastError());
  };
  compare(
      {"3-D stencil", "a plain kernel", points, "0.95"}, [&] { parallel_for("stencil", box, stencil); }, by_hand);
  require_right(differences(own, other) == 0, "the 3-D stencil");

  // The launch grid is one-dimensional, so finding a tile's position takes more divisions.
  const MDRangePolicy<Rank<3>> tiles({1, 1, 1}, {n - 1, n - 1, nz - 1}, {32, 4, 2});
  deep_copy(own, 0.0);
  compare(
      {"3-D stencil, in tiles", "a plain kernel", points, "0.9", 1.8}, [&] { parallel_for("stencil", tiles, stencil); },
      by_hand);
  require_right(differences(own, other) == 0, "the stencil in tiles");

  const View<double*> norm("norm", 1), other_norm("other_norm", 1);
  const auto add = HEDDLE_LAMBDA(int i, int j, int k, double& sum) {
    const double residual = laplacian(u, i, j, k);
    sum += residual * residual;
  };
  compare(
      {"3-D residual norm", "a plain kernel", points, "0.95"},
      [&] { parallel_reduce("norm", box, add, subview(norm, 0)); },
      [&] {
        plain::check(cudaMemsetAsync(other_norm.data(), 0, sizeof(double), compare.stream));
        plain_norm<<<Cuda().concurrency() / norm_threads, norm_threads, 0, compare.stream>>>(other_norm.data(),
                                                                                             u.data(), n, n, nz);
        plain::check(cudaGetLastError());
      });
  require_right(differences(norm, other_norm) == 0, "the norm");
}

}  // namespace

void compare_boxes(Comparison& compare) {
  square(compare, compare.size(32, 128, 8192));
  cube(compare, compare.size(32, 64, 512), compare.size(2, 64, 256));
}

}  // namespace heddle::perf
