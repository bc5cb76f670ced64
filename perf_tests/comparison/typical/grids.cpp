// Multidimensional ranges with default tiles, and copies between layouts.
#include "../harness.hpp"

namespace comparison::typical {
namespace {

using Box3 = Kokkos::MDRangePolicy<Kokkos::Rank<3>>;
using Cube = Kokkos::View<double***>;

void stencil(int n) {
  const Cube u = noisy<Cube>(0, n, n, n), out("out", n, n, n);
  const auto kernel = KOKKOS_LAMBDA(int i, int j, int k) {
    out(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1) +
                   2.0 * u(i, j, k);
  };
  measure([&] { Kokkos::parallel_for("stencil", Box3({1, 1, 1}, {n - 1, n - 1, n - 1}), kernel); });
  for (int i = 1; i < n - 1; ++i) {
    for (int j = 1; j < n - 1; ++j) {
      for (int k = 1; k < n - 1; ++k) {
        const int at = (i * n + j) * n + k;
        double want = 0;
        for (const int step : {1, n, n * n, 0}) want += noise(at - step) + noise(at + step);
        require(out(i, j, k), want);
      }
    }
  }
}
TYPICAL_CASE(stencil_256cubed, "7-point stencil, in main memory") { stencil(256); }
TYPICAL_CASE(stencil_48cubed, "7-point stencil, in cache") { stencil(48); }

void norm(int n) {
  const Cube u = noisy<Cube>(0, n, n, n);
  const auto kernel = KOKKOS_LAMBDA(int i, int j, int k, double& sum) { sum += u(i, j, k) * u(i, j, k); };
  double got = 0;
  measure([&] { Kokkos::parallel_reduce("norm", Box3({0, 0, 0}, {n, n, n}), kernel, got); });
  require(got, sum_of(n * n * n, [](int i) { return noise(i) * noise(i); }));
}
TYPICAL_CASE(norm_256cubed, "Sum of squares over a box, in main memory") { norm(256); }
TYPICAL_CASE(norm_48cubed, "Sum of squares over a box, in cache") { norm(48); }

TYPICAL_CASE(transpose_4096, "`deep_copy` between layouts") {
  const int n = 4096;
  const auto by_rows = noisy<Kokkos::View<double**, Kokkos::LayoutRight>>(0, n, n);
  const Kokkos::View<double**, Kokkos::LayoutLeft> by_columns("columns", n, n);
  measure([&] { Kokkos::deep_copy(by_columns, by_rows); });
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < n; ++i) require(by_columns(i, j), noise(i * n + j), 0);
  }
}

}  // namespace
}  // namespace comparison::typical
