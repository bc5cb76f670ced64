// Flat ranges: bandwidth, reductions, scans, launch cost and allocation.
#include "../harness.hpp"

namespace comparison::typical {
namespace {

using Index = std::int64_t;

void triad(int n) {
  const Vector b = noisy(0, n), c = noisy(7, n), a("a", n);
  const auto kernel = KOKKOS_LAMBDA(Index i) { a(i) = b(i) + 3.0 * c(i); };
  measure([&] { Kokkos::parallel_for("vector triad a = b + s c", n, kernel); });
  for (int i = 0; i < n; ++i) require(a(i), noise(i) + 3.0 * noise(i + 7));
}
TYPICAL_CASE(triad_32M, "`a = b + 3 c` on 2^25 doubles") { triad(1 << 25); }
TYPICAL_CASE(triad_32K, "`a = b + 3 c` on 2^15 doubles") { triad(1 << 15); }
TYPICAL_CASE(triad_256, "`a = b + 3 c` on 256 doubles") { triad(256); }

TYPICAL_CASE(saxpy_int_64K, "2^16 floats, indexed by `int`") {
  const int n = 1 << 16;
  const Kokkos::View<float*> x("x", n), y("y", n), z("z", n);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int i) {
        x(i) = static_cast<float>(noise(i));
        y(i) = static_cast<float>(noise(i + 7));
      });
  const auto kernel = KOKKOS_LAMBDA(const int i) { z(i) = 2.0f * x(i) + y(i); };
  measure([&] { Kokkos::parallel_for("saxpy", n, kernel); });
  require_each(
      n, z, [](int i) { return 2 * noise(i) + noise(i + 7); }, 1e-6);
}

void dot(int n) {
  const Vector x = noisy(0, n), y = noisy(7, n);
  const auto kernel = KOKKOS_LAMBDA(Index i, double& sum) { sum += x(i) * y(i); };
  double got = 0;
  measure([&] { Kokkos::parallel_reduce("dot", n, kernel, got); });
  require(got, sum_of(n, [](int i) { return noise(i) * noise(i + 7); }));
}
TYPICAL_CASE(dot_32M, "Dot product of 2^25 doubles") { dot(1 << 25); }
TYPICAL_CASE(dot_64K, "Dot product of 2^16 doubles") { dot(1 << 16); }
TYPICAL_CASE(dot_256, "Dot product of 256 doubles") { dot(256); }

TYPICAL_CASE(max_128K, "`Max` of 2^17 doubles") {
  const int n = 1 << 17;
  const Vector x = noisy(0, n);
  const auto kernel = KOKKOS_LAMBDA(Index i, double& most) {
    if (x(i) > most) most = x(i);
  };
  double got = 0, want = 0;
  measure([&] { Kokkos::parallel_reduce("largest", n, kernel, Kokkos::Max<double>(got)); });
  for (int i = 0; i < n; ++i) want = Kokkos::max(want, noise(i));
  require(got, want, 0);
}

// A library that runs every short range on one thread loses here.
TYPICAL_CASE(few_heavy_16, "16 long iterations, stored and summed") {
  const int n = 16, steps = 10'000;
  const Vector out("out", n);
  const auto store = KOKKOS_LAMBDA(Index i) { out(i) = noise(i, steps); };
  const auto add = KOKKOS_LAMBDA(Index i, double& sum) { sum += noise(i + n, steps) + out(i); };
  double got = 0;
  measure([&] {
    Kokkos::parallel_for("store", n, store);
    Kokkos::parallel_reduce("add", n, add, got);
  });
  require(got, sum_of(2 * n, [](int i) { return noise(i, steps); }));
}

void prefix_sum(int n) {
  const Kokkos::View<Index*> counts("counts", n), offsets("offsets", n);
  Kokkos::parallel_for(
      "counts", n, KOKKOS_LAMBDA(Index i) { counts(i) = static_cast<Index>(mix(i) % 8); });
  const auto kernel = KOKKOS_LAMBDA(Index i, Index & sum, bool final) {
    if (final) offsets(i) = sum;
    sum += counts(i);
  };
  Index total = 0;
  measure([&] { Kokkos::parallel_scan("offsets", n, kernel, total); });
  double want = 0;
  for (int i = 0; i < n; want += static_cast<double>(mix(i++) % 8)) require(static_cast<double>(offsets(i)), want, 0);
  require(static_cast<double>(total), want, 0);
}
TYPICAL_CASE(scan_32M, "Prefix sum of 2^25 64-bit integers") { prefix_sum(1 << 25); }
TYPICAL_CASE(scan_64K, "Prefix sum of 2^16 64-bit integers") { prefix_sum(1 << 16); }

TYPICAL_CASE(gather_1GiB, "2^22 random reads from 1 GiB") {
  const int table_size = 1 << 27, n = 1 << 22;
  const Vector table = noisy(0, table_size), out("out", n);
  const Kokkos::View<int*> from("from", n);
  Kokkos::parallel_for(
      "from", n, KOKKOS_LAMBDA(Index i) { from(i) = static_cast<int>(mix(i) % table_size); });
  const auto kernel = KOKKOS_LAMBDA(Index i) { out(i) = table(from(i)); };
  measure([&] { Kokkos::parallel_for("gather", n, kernel); });
  require_each(
      n, out, [&](int i) { return noise(from(i)); }, 0);
}

/// A zeroed temporary, written once in each page and dropped: what a time step does with its work arrays.
void use_temporaries(int n) {
  const int pages = n / 512;
  measure([=] {
    const Vector work("work", n);
    double sum = 0;
    Kokkos::parallel_reduce(
        "touch", pages, KOKKOS_LAMBDA(Index i, double& s) { s += ++work(i * 512); }, sum);
    require(sum, pages, 0);
  });
}
TYPICAL_CASE(temporary_256MiB, "Make, touch and drop a zeroed View of 256 MiB") { use_temporaries(1 << 25); }
TYPICAL_CASE(temporary_8KiB, "Make, touch and drop a zeroed View of 8 KiB") { use_temporaries(1 << 10); }

}  // namespace
}  // namespace comparison::typical
