// Scatter-add, sorting and random numbers.
#include <Kokkos_Random.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>
#include <algorithm>

#include "../harness.hpp"

namespace comparison::typical {
namespace {

TYPICAL_CASE(histogram_1K_bins, "2^22 updates of a `ScatterView` of 1,024 bins") {
  const int bins = 1 << 10, n = 1 << 22;
  const auto bin = random_indices(n, bins);
  Vector counts("counts", bins);
  Kokkos::Experimental::ScatterView<double*> scatter(counts);
  const auto kernel = KOKKOS_LAMBDA(std::int64_t i) { scatter.access()(bin(i)) += 1.0; };
  measure([&] {
    Kokkos::deep_copy(counts, 0.0);
    scatter.reset();
    Kokkos::parallel_for("histogram", n, kernel);
    Kokkos::Experimental::contribute(counts, scatter);
  });
  for (int i = 0; i < n; ++i) counts(bin(i)) -= 1;
  require_each(bins, counts, [](int) { return 0; });
}

template <class Key>
void sort_keys(int n) {
  const Kokkos::View<Key*> unsorted("unsorted", n), keys("keys", n);
  Kokkos::parallel_for(
      "keys", n, KOKKOS_LAMBDA(int i) { unsorted(i) = static_cast<Key>((noise(i) - 0.5) * 1e9); });
  measure([&] {
    Kokkos::deep_copy(keys, unsorted);
    Kokkos::sort(keys);
  });
  std::sort(unsorted.data(), unsorted.data() + n);
  require_each(n, keys, unsorted, 0);
}
TYPICAL_CASE(sort_int_2M, "`sort` of 2^21 random `int`") { sort_keys<int>(1 << 21); }
TYPICAL_CASE(sort_double_2M, "`sort` of 2^21 random `double`") { sort_keys<double>(1 << 21); }

TYPICAL_CASE(random_4M, "2^22 times `get_state`, `drand` and `free_state`") {
  const int n = 1 << 22;
  const Kokkos::Random_XorShift64_Pool<> pool(2026);
  const Vector draws("draws", n);
  const auto kernel = KOKKOS_LAMBDA(std::int64_t i) {
    auto generator = pool.get_state();
    draws(i) = generator.drand();
    pool.free_state(generator);
  };
  measure([&] { Kokkos::parallel_for("draw", n, kernel); });
  require(sum_of(n, draws) / n, 1.0 / 2, 5e-3);
  require(sum_of(n, [&](int i) { return draws(i) * draws(i); }) / n, 1.0 / 3, 5e-3);
}

}  // namespace
}  // namespace comparison::typical
