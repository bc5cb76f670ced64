// Containers, copies and allocations.
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_UnorderedMap.hpp>

#include "../harness.hpp"

namespace comparison::adversarial {
namespace {

using Kokkos::parallel_for;
using Matrix = Kokkos::View<double**>;

ADVERSARIAL_CASE(dyn_rank_stencil) {
  constexpr int n = 256;
  using Grid = Kokkos::DynRankView<double>;
  const Grid u = noisy<Grid>(0, n, n), v("v", n, n);
  measure([&] {
    parallel_for(
        Kokkos::RangePolicy<>(1, n - 1), KOKKOS_LAMBDA(int i) {
          for (int j = 1; j < n - 1; ++j) v(i, j) = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1);
        });
  });
  require_each(
      n - 2, [&](int j) { return v(9, j + 1); },
      [&](int j) { return u(8, j + 1) + u(10, j + 1) + u(9, j) + u(9, j + 2); });
}

void insert_keys(int distinct) {
  Kokkos::UnorderedMap<int, int> map(cached);
  measure([&] {
    map.clear();
    parallel_for(
        cached, KOKKOS_LAMBDA(int i) { map.insert(i % distinct, i); });
  });
  require(map.size(), distinct);
}
ADVERSARIAL_CASE(map_insert) { insert_keys(cached); }
ADVERSARIAL_CASE(map_insert_16_keys) { insert_keys(16); }

ADVERSARIAL_CASE(scatter_few_updates) {
  constexpr int bins = 1 << 16, updates = 256;
  Vector counts("counts", bins);
  Kokkos::Experimental::ScatterView<double*> scatter(counts);
  const double calls = measure([&] {
    scatter.reset();
    parallel_for(
        updates, KOKKOS_LAMBDA(int i) { scatter.access()(i * updates) += 1; });
    Kokkos::Experimental::contribute(counts, scatter);
  });
  require(sum_of(bins, counts), calls * updates);
}

template <class T>
void allocate(int count) {
  T last = 1;
  measure([&] { last = Kokkos::View<T*>("fresh", count)(count - 1); });
  require(Kokkos::abs(last), 0);
}
ADVERSARIAL_CASE(allocate_800KB) { allocate<double>(100'000); }
ADVERSARIAL_CASE(allocate_8MB) { allocate<double>(1'000'000); }
ADVERSARIAL_CASE(allocate_complex) { allocate<Kokkos::complex<double>>(100'000); }

void copy_vector(int count) {
  const Vector x = noisy(0, count), z("z", count);
  measure([&] { Kokkos::deep_copy(z, x); });
  require_each(count, z, x);
}
ADVERSARIAL_CASE(copy_8) { copy_vector(8); }
ADVERSARIAL_CASE(copy_32K) { copy_vector(cached); }
ADVERSARIAL_CASE(copy_1M) { copy_vector(1 << 20); }

ADVERSARIAL_CASE(copy_a_value) {
  const Vector z("z", 4 * cached);
  measure([&] { Kokkos::deep_copy(z, 1.5); });
  require(sum_of(4 * cached, z), 6 * cached);
}

ADVERSARIAL_CASE(copy_two_columns) {
  const Matrix m = noisy<Matrix>(0, cached, 10), halo("halo", cached, 2);
  measure([&] { Kokkos::deep_copy(halo, Kokkos::subview(m, Kokkos::ALL, Kokkos::make_pair(3, 5))); });
  require_each(
      cached, [&](int i) { return halo(i, 1); }, [&](int i) { return m(i, 4); });
}

}  // namespace
}  // namespace comparison::adversarial
