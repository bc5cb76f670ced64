// Teams that work against the fast path for a team of one.
#include "../harness.hpp"

namespace comparison::adversarial {
namespace {

using Kokkos::parallel_for;
using Kokkos::parallel_reduce;
using Kokkos::TeamThreadRange;
using Kokkos::ThreadVectorRange;
using Teams = Kokkos::TeamPolicy<>;
using Member = Teams::member_type;

/// Teams of 2, where there are that many threads.
Teams pairs(int league) { return {league, Kokkos::min(2, Kokkos::DefaultExecutionSpace().concurrency())}; }

void sum_rows(const Teams& teams, int length) {
  const int rows = teams.league_size();
  const auto a = noisy<Kokkos::View<double**>>(0, rows, length);
  const Vector sums("sums", rows);
  measure([&] {
    parallel_for(
        teams, KOKKOS_LAMBDA(const Member& team) {
          const int row = team.league_rank();
          double total = 0;
          parallel_reduce(
              TeamThreadRange(team, length), [&](int j, double& sum) { sum += a(row, j); }, total);
          Kokkos::single(Kokkos::PerTeam(team), [&] { sums(row) = total; });
        });
  });
  require_each(rows, sums, [&](int row) { return sum_of(length, [&](int j) { return a(row, j); }); });
}
ADVERSARIAL_CASE(team_rows_of_3) { sum_rows(Teams(cached, Kokkos::AUTO), 3); }
ADVERSARIAL_CASE(team_rows_of_33) { sum_rows(Teams(2048, Kokkos::AUTO), 33); }
ADVERSARIAL_CASE(team_of_2_reduces) { sum_rows(pairs(256), 256); }

/// Each team adds 1 to its row, `sweeps` times, with a barrier between.
void sweep_rows(const Teams& teams, int length, int sweeps) {
  const Kokkos::View<double**> a("a", teams.league_size(), length);
  const double calls = measure([&] {
    parallel_for(
        teams, KOKKOS_LAMBDA(const Member& team) {
          for (int sweep = 0; sweep < sweeps; ++sweep) {
            if (sweep > 0) team.team_barrier();
            parallel_for(TeamThreadRange(team, length), [&](int j) { a(team.league_rank(), j) += 1; });
          }
        });
  });
  require_each(
      teams.league_size() * length, [&](int e) { return a.data()[e]; }, [&](int) { return calls * sweeps; });
}
ADVERSARIAL_CASE(team_of_2_nearly_empty) { sweep_rows(pairs(2), 64, 1); }
ADVERSARIAL_CASE(team_of_2_no_barrier) { sweep_rows(pairs(256), 256, 1); }
ADVERSARIAL_CASE(team_of_2_barriers) { sweep_rows(pairs(1), 256, 256); }
ADVERSARIAL_CASE(team_league_of_1) { sweep_rows(Teams(1, Kokkos::AUTO), cached, 4); }

void reverse_in_scratch(Teams teams) {
  using Scratch = Kokkos::View<double*, Member::scratch_memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
  constexpr int length = 64;
  const int n = teams.league_size() * length;
  const Vector x = noisy(0, n), z("z", n);
  teams.set_scratch_size(0, Kokkos::PerTeam(Scratch::shmem_size(length)));
  measure([&] {
    parallel_for(
        teams, KOKKOS_LAMBDA(const Member& team) {
          const Scratch row(team.team_scratch(0), length);
          const int first = team.league_rank() * length;
          parallel_for(TeamThreadRange(team, length), [&](int j) { row(j) = x(first + j); });
          team.team_barrier();
          parallel_for(TeamThreadRange(team, length), [&](int j) { z(first + j) = row(length - 1 - j); });
        });
  });
  require_each(n, z, [&](int i) { return x(i ^ (length - 1)); });
}
ADVERSARIAL_CASE(team_scratch) { reverse_in_scratch(Teams(512, Kokkos::AUTO)); }
ADVERSARIAL_CASE(team_of_2_scratch) { reverse_in_scratch(pairs(512)); }

ADVERSARIAL_CASE(team_sum_of_the_league) {
  const Vector x = noisy(0, cached);
  double total = 0;
  measure([&] {
    parallel_reduce(
        Teams(cached, Kokkos::AUTO),
        KOKKOS_LAMBDA(const Member& team, double& sum) {
          Kokkos::single(Kokkos::PerTeam(team), [&] { sum += x(team.league_rank()); });
        },
        total);
  });
  require(total, sum_of(cached, x));
}

ADVERSARIAL_CASE(team_three_levels_of_small_blocks) {
  constexpr int blocks = 2048, edge = 5;
  const auto a = noisy<Kokkos::View<double***>>(0, blocks, edge, edge);
  const auto x = noisy<Kokkos::View<double**>>(1, blocks, edge);
  const Kokkos::View<double**> y("y", blocks, edge);
  measure([&] {
    parallel_for(
        Teams(blocks, Kokkos::AUTO, 8), KOKKOS_LAMBDA(const Member& team) {
          const int b = team.league_rank();
          parallel_for(TeamThreadRange(team, a.extent(1)), [&](int i) {
            double total = 0;
            parallel_reduce(
                ThreadVectorRange(team, a.extent(2)), [&](int j, double& sum) { sum += a(b, i, j) * x(b, j); }, total);
            y(b, i) = total;
          });
        });
  });
  require_each(
      blocks, [&](int b) { return y(b, 1); },
      [&](int b) { return sum_of(edge, [&](int j) { return a(b, 1, j) * x(b, j); }); });
}

ADVERSARIAL_CASE(team_nested_scan) {
  constexpr int rows = 512, length = 100;
  const Kokkos::View<int**> before("before", rows, length);
  measure([&] {
    parallel_for(
        Teams(rows, Kokkos::AUTO), KOKKOS_LAMBDA(const Member& team) {
          Kokkos::parallel_scan(TeamThreadRange(team, length), [&](int j, int& sum, bool final) {
            if (final) before(team.league_rank(), j) = sum;
            sum += j;
          });
        });
  });
  require_each(
      length, [&](int j) { return before(rows - 1, j); }, [](int j) { return j * (j - 1) / 2; });
}

ADVERSARIAL_CASE(team_uneven_dynamic) {
  using DynamicTeams = Kokkos::TeamPolicy<Kokkos::Schedule<Kokkos::Dynamic>>;
  const Vector z("z", 300);
  measure([&] {
    parallel_for(
        DynamicTeams(300, 1),
        KOKKOS_LAMBDA(const DynamicTeams::member_type& team) { z(team.league_rank()) = noise(0, team.league_rank()); });
  });
  require_each(300, z, [](int i) { return noise(0, i); });
}

}  // namespace
}  // namespace comparison::adversarial
