// Hierarchical parallelism: nested reductions and team scratch memory.
#include "../harness.hpp"

namespace comparison::typical {
namespace {

using Teams = Kokkos::TeamPolicy<>;
using Team = Teams::member_type;

void dense_product(int n) {
  const Vector a = noisy(0, n * n), x = noisy(7, n), y("y", n);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const std::int64_t row = team.league_rank();
    double sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, n), [&](int j, double& s) { s += a(row * n + j) * x(j); }, sum);
    Kokkos::single(Kokkos::PerTeam(team), [&] { y(row) = sum; });
  };
  measure([&] { Kokkos::parallel_for("gemv", Teams(n, Kokkos::AUTO), kernel); });
  require_each(n, y, [&](int i) { return sum_of(n, [&](int j) { return noise(i * n + j) * noise(j + 7); }); });
}
TYPICAL_CASE(gemv_512, "Dense product, a team for each row") { dense_product(512); }

// The rows are too short to hide any cost of a team.
TYPICAL_CASE(spmv_200K, "Sparse product, rows of 1 to 27") {
  const int height = 200'000;
  const Kokkos::View<int*> start("start", height + 1);
  for (int row = 0; row < height; ++row) start(row + 1) = start(row) + 1 + static_cast<int>(mix(row) % 27);
  const Kokkos::View<int*> column("column", start(height));
  Kokkos::parallel_for(
      "column", height, KOKKOS_LAMBDA(int row) {
        for (int k = start(row); k < start(row + 1); ++k) column(k) = (row + static_cast<int>(mix(k) % 512)) % height;
      });
  const Vector value = noisy(0, start(height)), x = noisy(7, height), y("y", height);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int row = team.league_rank();
    double sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, start(row), start(row + 1)),
        [&](int k, double& s) { s += value(k) * x(column(k)); }, sum);
    Kokkos::single(Kokkos::PerTeam(team), [&] { y(row) = sum; });
  };
  measure([&] { Kokkos::parallel_for("spmv", Teams(height, Kokkos::AUTO), kernel); });
  require_each(height, y, [&](int row) {
    double want = 0;
    for (int k = start(row); k < start(row + 1); ++k) want += noise(k) * noise(column(k) + 7);
    return want;
  });
}

TYPICAL_CASE(scratch_gemm_16, "16 x 16 blocks squared in scratch") {
  using Scratch =
      Kokkos::View<double[16][16], Kokkos::LayoutRight, Team::scratch_memory_space, Kokkos::MemoryUnmanaged>;
  const int blocks = 512;
  const Vector in = noisy(0, blocks * 256), out("out", blocks * 256);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const std::int64_t base = std::int64_t{team.league_rank()} * 256;
    const Scratch block(team.team_scratch(0));
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, 256), [&](int e) { block(e / 16, e % 16) = in(base + e); });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 16), [&](int i) {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, 16), [&](int j) {
        double sum = 0;
        for (int k = 0; k < 16; ++k) sum += block(i, k) * block(k, j);
        out(base + i * 16 + j) = sum;
      });
    });
  };
  const auto teams = Teams(blocks, Kokkos::AUTO, 16).set_scratch_size(0, Kokkos::PerTeam(Scratch::shmem_size()));
  measure([&] { Kokkos::parallel_for("square", teams, kernel); });
  require_each(blocks * 256, out, [](int e) {
    return sum_of(16, [&](int k) { return noise(e / 16 * 16 + k) * noise(e / 256 * 256 + k * 16 + e % 16); });
  });
}

}  // namespace
}  // namespace comparison::typical
