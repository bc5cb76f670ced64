// What applications do between their main kernels: temporaries, growing arrays, containers and tokens.
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_UnorderedMap.hpp>
#include <vector>

#include "../harness.hpp"

namespace comparison::typical {
namespace {

TYPICAL_CASE(temporaries_vary, "A temporary View of another size in each step") {
  std::uint64_t step = 0;
  double last = 0;
  measure([&] {
    const auto n = static_cast<std::int64_t>((1 << 18) + mix(step++) % (3 << 19));
    const Vector t(Kokkos::view_alloc(Kokkos::WithoutInitializing, "t"), n);
    Kokkos::parallel_for(
        n, KOKKOS_LAMBDA(std::int64_t i) { t(i) = static_cast<double>(n - i); });
    last = t(n - 1);
  });
  require(last, 1);
}

TYPICAL_CASE(grow_by_resize, "A View that grows by `resize`") {
  double last = 0;
  measure([&] {
    Vector particles("particles", 1 << 17);
    particles(5) = 7;
    while (particles.size() < 1 << 21) Kokkos::resize(particles, particles.size() * 11 / 10);
    last = particles(5);
  });
  require(last, 7);
}

TYPICAL_CASE(blocks_64_of_1MiB, "Make and drop 64 Views of 1 MiB") {
  double last = 0;
  measure([&] {
    std::vector<Vector> blocks;
    blocks.reserve(64);
    for (int b = 0; b < 64; ++b) blocks.emplace_back("block", 1 << 17);
    last = 1 + blocks[63](77);
  });
  require(last, 1);
}

struct Counts {
  int of[64] = {};
  KOKKOS_INLINE_FUNCTION Counts& operator+=(const Counts& other) {
    for (int k = 0; k < 64; ++k) of[k] += other.of[k];
    return *this;
  }
};

TYPICAL_CASE(map_size, "`UnorderedMap::size`") {
  Kokkos::UnorderedMap<int, int> map(1 << 20);
  Kokkos::parallel_for(
      1000, KOKKOS_LAMBDA(int i) { map.insert(i, i); });
  double got = 0;
  measure([&] { got = map.size(); });
  require(got, 1000);
}

TYPICAL_CASE(scan_of_64_counts, "A scan whose value is 64 counts") {
  const int n = 1 << 16;
  const Kokkos::View<int*> place("place", n);
  measure([&] {
    Kokkos::parallel_scan(
        n, KOKKOS_LAMBDA(int i, Counts& before, bool last) {
          if (last) place(i) = before.of[i % 64];
          ++before.of[i % 64];
        });
  });
  require(place(n - 1), n / 64.0 - 1);
}

TYPICAL_CASE(scan_of_doubles, "A running sum of `double`") {
  const int n = 1 << 16;
  const Vector cdf("cdf", n);
  measure([&] {
    Kokkos::parallel_scan(
        n, KOKKOS_LAMBDA(int i, double& sum, bool last) {
          sum += i % 4;
          if (last) cdf(i) = sum;
        });
  });
  require(cdf(n - 1), 1.5 * n);
}

TYPICAL_CASE(scan_of_costly_terms, "A running sum of expensive terms") {
  const int n = 1 << 16;
  const Vector cdf("cdf", n);
  measure([&] {
    Kokkos::parallel_scan(
        n, KOKKOS_LAMBDA(int i, double& sum, bool last) {
          sum += Kokkos::exp(Kokkos::log(1 + noise(i))) - noise(i);
          if (last) cdf(i) = sum;
        });
  });
  require(cdf(n - 1), n);
}

TYPICAL_CASE(global_tokens, "Take and give back a global `UniqueToken`") {
  const int n = 1 << 16;
  double got = 0;
  const Kokkos::Experimental::UniqueToken<Kokkos::DefaultExecutionSpace, Kokkos::Experimental::UniqueTokenScope::Global>
      token;
  const Kokkos::View<double* [16]> work("work", token.size());
  measure([&] {
    Kokkos::parallel_reduce(
        n,
        KOKKOS_LAMBDA(int i, double& s) {
          const int t = token.acquire();
          work(t, 0) = i % 2;
          s += work(t, 0);
          token.release(t);
        },
        got);
  });
  require(got, n / 2.0);
}

TYPICAL_CASE(dyn_rank_contraction, "A contraction of `DynRankView`s") {
  const Kokkos::DynRankView<double> basis("basis", 512, 8, 27), value("value", 512, 27);
  Kokkos::deep_copy(basis, 0.5);
  measure([&] {
    Kokkos::parallel_for(
        512, KOKKOS_LAMBDA(int cell) {
          for (int p = 0; p < 27; ++p) {
            double sum = 0;
            for (int f = 0; f < 8; ++f) sum += basis(cell, f, p);
            value(cell, p) = sum;
          }
        });
  });
  require(value(511, 26), 4);
}

TYPICAL_CASE(scatter_pairs, "Pair forces on half lists, into a `ScatterView`") {
  const int atoms = 1 << 14, near = 40;
  Kokkos::View<double*[3]> x("x", atoms), force("force", atoms);
  const Kokkos::View<int**> neighbours("neighbours", atoms, near);
  Kokkos::parallel_for(
      atoms, KOKKOS_LAMBDA(int i) {
        for (int d = 0; d < 3; ++d) x(i, d) = noise(3 * i + d);
        for (int k = 0; k < near; ++k) neighbours(i, k) = (i + 1 + static_cast<int>(mix(i * near + k) % 500)) % atoms;
      });
  Kokkos::Experimental::ScatterView<double* [3]> scatter(force);
  measure([&] {
    Kokkos::deep_copy(force, 1.0);
    scatter.reset();
    Kokkos::parallel_for(
        atoms, KOKKOS_LAMBDA(int i) {
          auto f = scatter.access();
          for (int k = 0; k < near; ++k) {
            const int j = neighbours(i, k);
            const double dx = x(i, 0) - x(j, 0), dy = x(i, 1) - x(j, 1), dz = x(i, 2) - x(j, 2);
            const double pull = 1 + dx * dx + dy * dy + dz * dz;
            f(i, 0) += pull * dx, f(i, 1) += pull * dy, f(i, 2) += pull * dz;
            f(j, 0) -= pull * dx, f(j, 1) -= pull * dy, f(j, 2) -= pull * dz;
          }
        });
    Kokkos::Experimental::contribute(force, scatter);
  });
  double total = 0;
  for (int i = 0; i < atoms; ++i) total += force(i, 1);
  require(total, atoms);
}

}  // namespace
}  // namespace comparison::typical
