// Boxes that work against walking whole rows.
#include "../harness.hpp"

namespace comparison::adversarial {
namespace {

using Kokkos::parallel_for;
using Kokkos::parallel_reduce;
template <unsigned Rank>
using Box = Kokkos::MDRangePolicy<Kokkos::Rank<Rank>>;
using Matrix = Kokkos::View<double**>;
using Cube = Kokkos::View<double***>;

double sum_of_all(const double* data, std::size_t count) {
  return sum_of(static_cast<int>(count), [&](int i) { return data[i]; });
}

template <class Layout = Kokkos::LayoutRight>
void count_visits(int a, int b, int c, const Box<3>& box) {
  const Kokkos::View<double***, Layout> visits("visits", a, b, c);
  const double calls = measure([&] {
    parallel_for(
        box, KOKKOS_LAMBDA(int i, int j, int k) { visits(i, j, k) += 1; });
  });
  require_each(
      a * b * c, [&](int i) { return visits.data()[i]; }, [&](int) { return calls; });
}
void count_visits(int a, int b, int c) { count_visits(a, b, c, Box<3>({0, 0, 0}, {a, b, c})); }
void count_in_tiles(int edge) { count_visits(48, 48, 48, Box<3>({0, 0, 0}, {48, 48, 48}, {edge, edge, edge})); }

ADVERSARIAL_CASE(box_rows_of_1) { count_visits(256, 256, 1); }
ADVERSARIAL_CASE(box_rows_of_3) { count_visits(128, 128, 3); }
ADVERSARIAL_CASE(box_one_row) { count_visits(1, 1, 1 << 16); }
ADVERSARIAL_CASE(box_tiles_of_1) { count_in_tiles(1); }
ADVERSARIAL_CASE(box_tiles_of_2) { count_in_tiles(2); }
ADVERSARIAL_CASE(box_tiles_of_4) { count_in_tiles(4); }
ADVERSARIAL_CASE(box_tiles_of_8) { count_in_tiles(8); }
ADVERSARIAL_CASE(box_against_the_layout) {
  count_visits<Kokkos::LayoutLeft>(64, 64, 64, Box<3>({0, 0, 0}, {64, 64, 64}));
}

void transpose(int n, const Box<2>& box) {
  const Matrix a("a", n, n), b = noisy<Matrix>(0, n, n);
  measure([&] {
    parallel_for(
        box, KOKKOS_LAMBDA(int i, int j) { a(i, j) = b(j, i); });
  });
  require_each(
      n * n, [&](int e) { return a(e / n, e % n); }, [&](int e) { return b(e % n, e / n); });
}
ADVERSARIAL_CASE(box_transpose_1000) { transpose(1000, Box<2>({0, 0}, {1000, 1000})); }
ADVERSARIAL_CASE(box_transpose_1024) { transpose(1024, Box<2>({0, 0}, {1024, 1024})); }
ADVERSARIAL_CASE(box_transpose_in_tiles) { transpose(1000, Box<2>({0, 0}, {1000, 1000}, {32, 32})); }

ADVERSARIAL_CASE(box_matrix_product) {
  constexpr int n = 128;
  const Matrix a = noisy<Matrix>(0, n, n), b = noisy<Matrix>(1, n, n), c("c", n, n);
  const auto entry = KOKKOS_LAMBDA(int i, int j) {
    double sum = 0;
    for (int k = 0; k < a.extent_int(1); ++k) sum += a(i, k) * b(k, j);
    return sum;
  };
  measure([&] {
    parallel_for(
        Box<2>({0, 0}, {n, n}), KOKKOS_LAMBDA(int i, int j) { c(i, j) = entry(i, j); });
  });
  require_each(
      n * n, [&](int e) { return c(e / n, e % n); }, [&](int e) { return entry(e / n, e % n); });
}

ADVERSARIAL_CASE(box_face_of_a_cube) {
  constexpr int n = 100;
  const Cube u = noisy<Cube>(0, n, n, n);
  measure([&] {
    parallel_for(
        Box<2>({0, 0}, {n, n}), KOKKOS_LAMBDA(int i, int j) { u(i, j, 0) = u(i, j, n - 2); });
  });
  require_each(
      n * n, [&](int e) { return u(e / n, e % n, 0); }, [](int e) { return noise(e * n + n - 2); });
}

ADVERSARIAL_CASE(box_rank_5_interior) {
  const Kokkos::View<double*****> f("f", 8, 5, 16, 16, 16);
  const double calls = measure([&] {
    parallel_for(
        Box<5>({0, 0, 2, 2, 2}, {8, 5, 14, 14, 14}),
        KOKKOS_LAMBDA(int a, int b, int i, int j, int k) { f(a, b, i, j, k) += 1; });
  });
  require(sum_of_all(f.data(), f.size()), calls * 8 * 5 * 12 * 12 * 12);
}

void sum_box(int rows, int columns, const Box<2>& box) {
  const Matrix m = noisy<Matrix>(0, rows, columns);
  double total = 0;
  measure([&] {
    parallel_reduce(
        box, KOKKOS_LAMBDA(int i, int j, double& sum) { sum += m(i, j); }, total);
  });
  require(total, sum_of_all(m.data(), m.size()));
}
ADVERSARIAL_CASE(box_sum_rows_of_3) { sum_box(cached, 3, Box<2>({0, 0}, {cached, 3})); }
ADVERSARIAL_CASE(box_sum_rows_of_17) { sum_box(4096, 17, Box<2>({0, 0}, {4096, 17})); }
ADVERSARIAL_CASE(box_sum_tiles_of_4) { sum_box(256, 256, Box<2>({0, 0}, {256, 256}, {4, 4})); }

}  // namespace
}  // namespace comparison::adversarial
