// Races between iterations, threads, lanes and teams, and hand-offs that lack a fence.
#include <cstring>

#include "planted/planted.hpp"

namespace heddle::test::races_test {
namespace {

PLANTED_BUG(ShiftInPlace, "between iterations, in parallel_for \"shift\".*View \"a\", element \\([0-9]+\\)") {
  const Doubles a("a", 100), b("b", 100);
  const Doubles to = fixed ? b : a;
  parallel_for("shift", 99, [=](int i) { to(i) = a(i + 1); });
}

PLANTED_BUG(SumIntoOneElement, "between iterations.*\"total\"") {
  const View<double> total("total");
  parallel_for(50, [=](int i) {
    if (fixed)
      atomic_add(&total(), i);
    else
      total() += i;
  });
}

PLANTED_BUG(OnePairAmongMillions,
            "element \\(7\\).*(iteration 7,.*iteration 999999,|iteration 999999,.*iteration 7,)") {
  const View<int*> a("a", 1000000);
  parallel_for(RangePolicy(2, 1000000), [=](int i) { a(i == 999999 && !fixed ? 7 : i) = i; });
}

// One thread runs both iterations, one after the other.
PLANTED_BUG(IterationsOfOneThread, "between iterations, in parallel_reduce") {
  const Doubles a("a", 20000);
  double sum = 0;
  parallel_reduce(
      20000,
      [=](int i, double& own) {
        a(i) = i;
        if (i == 4096) own += a(fixed ? i : 0);
      },
      sum);
}

PLANTED_BUG(GaussSeidelInABox, "\"u\", element \\([0-9]+, [0-9]+\\).*iteration \\([0-9]+, [0-9]+\\)") {
  const View<float**> u("u", 12, 9);
  parallel_for(MDRangePolicy({1, 1}, {11, 8}), [=](int i, int j) {
    if (!fixed || (i + j) % 2 == 0) u(i, j) = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) + 1;
  });
}

PLANTED_BUG(ScanReadsItsNeighbour, "between iterations, in parallel_scan") {
  const View<int*> a("a", 301);
  parallel_scan(300, [=](int i, int& sum, bool final) {
    const int own = a(fixed ? i : i + 1);
    if (final) a(i) = sum;
    sum += own;
  });
}

PLANTED_BUG(ThroughARawPointer, "between iterations.*\"bytes\", element") {
  const View<char*> bytes("bytes", 64);
  char* const raw = bytes.data();
  parallel_for(64, [=](int i) { raw[fixed ? i : i / 2] = static_cast<char>(i); });
}

PLANTED_BUG(ThroughMemcpy, "between iterations.*\"rows\"") {
  const Doubles rows("rows", 100), row("row", 6);
  deep_copy(row, 1);
  parallel_for(10, [=, count = fixed ? 5 : 6](int i) {
    std::memcpy(&rows(5 * i), row.data(), count * sizeof(double));
    rows(5 * i) = i;
  });
}

struct Particle {
  double x, y, z;
  int cell;
};

PLANTED_BUG(WholeStructsThatDiffer, "between iterations.*\"last\"") {
  const View<Particle> last("last");
  const View<Particle*> all("all", 8);
  parallel_for(8, [=](int i) { all(i).y = fixed ? 1 : i; });
  parallel_for(8, [=](int i) { last() = all(i); });
}

PLANTED_BUG(FlagThatOthersRead, "between iterations.*\"found\"") {
  const View<int> found("found");
  const View<int*> seen("seen", 200);
  parallel_for(200, [=](int i) {
    if (i != 100) found() = 1;
    if (i != 100 || !fixed) seen(i) = found();
  });
}

PLANTED_BUG(ResetBesideAtomics, "atomic and a plain access.*\"count\"") {
  const View<int> count("count");
  parallel_for(2, [=](int i) {
    if (i == 0 && !fixed) count() = 0;
    atomic_inc(&count());
  });
}

PLANTED_BUG(ReadBesideWideAtomics, "atomic and a plain access.*\"field\"") {
  const View<complex<double>> field("field");
  const Doubles seen("seen", 20);
  parallel_for(20, [=](int i) {
    atomic_add(&field(), complex<double>(1, 2));
    seen(i) = fixed ? atomic_load(&field()).real() : field().real();
  });
}

PLANTED_BUG(ScratchReadTooSoon, "(threads of a team|never written).*team scratch of level 0") {
  const Doubles out("out", 128);
  parallel_for(teams_with_scratch(2, 64, 64), [=](const Team& team) {
    const Scratch tile(team.team_scratch(0), 64);
    tile(team.team_rank()) = team.team_rank();
    if (fixed) team.team_barrier();
    out(64 * team.league_rank() + team.team_rank()) = tile(63 - team.team_rank());
  });
}

PLANTED_BUG(ScratchOverwrittenTooSoon, "threads of a team.*team scratch of level 1.*thread [0-9]+ of team") {
  parallel_for(teams_with_scratch(100, 4, 4, 1), [=](const Team& team) {
    const Scratch tile(team.team_scratch(1), 4);
    for (int step = 0; step < 2; ++step) {
      tile(team.team_rank()) = step + team.team_rank();
      team.team_barrier();
      if (tile(3 - team.team_rank()) < 0) abort("negative");
      if (fixed) team.team_barrier();
    }
  });
}

PLANTED_BUG(SingleIsNoBarrier, "threads of a team.*\"pivot\"") {
  const Doubles pivot("pivot", 3), out("out", 24);
  parallel_for(TeamPolicy<>(3, 8), [=](const Team& team) {
    single(PerTeam(team), [&] { pivot(team.league_rank()) = 2; });
    if (fixed) team.team_barrier();
    out(8 * team.league_rank() + team.team_rank()) = pivot(team.league_rank());
  });
}

PLANTED_BUG(BarrierDoesNotJoinTeams, "between teams.*\"edge\"") {
  const Doubles edge("edge", 2), out("out", 2);
  parallel_for(TeamPolicy<>(2, 4), [=](const Team& team) {
    const int own = team.league_rank();
    single(PerTeam(team), [&] { edge(own) = 1 + own; });
    team.team_barrier();
    single(PerTeam(team), [&] { out(own) = edge(fixed ? own : 1 - own); });
  });
}

// One block runs both teams, one after the other.
PLANTED_BUG(TeamsOfOneBlock, "between teams.*of team (0|16)") {
  const Doubles a("a", 64);
  double sum = 0;
  parallel_reduce(
      TeamPolicy<>(64, 256),
      [=](const Team& team, double& own) {
        single(PerTeam(team), [&] {
          a(team.league_rank()) = 1;
          if (team.league_rank() == 16) own += a(fixed ? 16 : 0);
        });
      },
      sum);
}

PLANTED_BUG(EveryLaneAdds, "between vector lanes.*lane [0-9] of thread") {
  const Doubles rows("rows", 4);
  parallel_for(TeamPolicy<>(1, 4, 8), [=](const Team& team) {
    const auto add = [&] { rows(team.team_rank()) += 1; };
    if (fixed)
      single(PerThread(team), add);
    else
      add();
  });
}

PLANTED_BUG(LanesShareAnElement, "between vector lanes.*\"row\"") {
  const Doubles row("row", 17);
  parallel_for(TeamPolicy<>(1, 1, 4), [=](const Team& team) {
    parallel_for(ThreadVectorRange(team, 16), [&](int k) { row(k) = k; });
    parallel_for(ThreadVectorRange(team, 16), [&](int k) { row(k) += row(fixed ? 16 : k + 1); });
  });
}

/// Each team leaves a part, and the last to arrive adds them up.
void fold_in_last_team(bool releases, bool acquires) {
  const Doubles parts("parts", 40), total("total", 1);
  const View<int> arrived("arrived");
  parallel_for(TeamPolicy<>(40, 4), [=](const Team& team) {
    single(PerTeam(team), [&] {
      parts(team.league_rank()) = 1;
      if (releases) store_fence();
      if (atomic_fetch_inc(&arrived()) != 39) return;
      if (acquires) load_fence();
      for (int k = 0; k < 40; ++k) total(0) += parts(k);
    });
  });
  EXPECT_EQ(on_host(total)(0), 40);
}

PLANTED_BUG(NoFenceBeforeTheTicket, "in a hand-off.*\"parts\"") { fold_in_last_team(fixed, true); }
PLANTED_BUG(NoFenceBeforeTheFold, "in a hand-off.*\"parts\"") { fold_in_last_team(true, fixed); }

// The first round's reads come before the write, and must not hide those of the second.
PLANTED_BUG(OneOfManyReadersWrites, "between threads of a team.*\"bounds\"") {
  const View<int*> bounds("bounds", 3), seen("seen", 3 * 16);
  parallel_for(TeamPolicy<>(3, 16, 4), [=](const Team& team) {
    const int own = team.league_rank();
    for (int round = 0; round < 2; ++round) {
      const int bound = bounds(own);
      single(PerThread(team), [&] { seen(16 * own + team.team_rank()) += bound + 1; });
      if (round == 0 || fixed) team.team_barrier();
    }
    single(PerTeam(team), [&] { bounds(own) = 9; });
  });
  EXPECT_EQ(on_host(seen)(47), 2);
}

PLANTED_BUG(WriteAfterTheUnlock, "in a hand-off.*\"balance\"") {
  const View<int> lock("lock"), balance("balance");
  parallel_for(300, [=](int) {
    while (atomic_compare_exchange(&lock(), 0, 1) != 0) {
    }
    memory_fence();
    if (fixed) balance() += 1;
    memory_fence();
    atomic_store(&lock(), 0);
    if (!fixed) balance() += 1;
  });
  EXPECT_EQ(on_host(balance)(), 300);
}

PLANTED_BUG(WaitingForTheWrongFlag, "in a hand-off.*\"data\", element \\(0\\)") {
  const View<int*> data("data", 3), ready("ready", 2);
  parallel_for(3, [=](int i) {
    volatile int* const flags = ready.data();
    if (i < 2) {
      data(i) = 5;
      memory_fence();
      flags[i] = 1;
    } else {
      while (flags[fixed ? 0 : 1] == 0) {
      }
      memory_fence();
      data(2) = data(0);
    }
  });
}

}  // namespace
}  // namespace heddle::test::races_test
