// Bugs that users of Kokkos met only on a GPU, each cut down to a small program. The comments name their reports.
#include <stdexcept>

#include <heddle/containers/dual_view.hpp>

#include "planted/planted.hpp"

namespace heddle::test::trackers_test {
namespace {

constexpr int columns = 3, levels = 72;
using Field = View<double**>;

Field field_of(const char* label, double value) {
  Field field(label, columns, levels);
  deep_copy(field, value);
  return field;
}

// E3SM-Project/scream, pull request 2540.
PLANTED_BUG(OneLoopOverAColumnNeedsAllOfTheLast, "threads of a team, in parallel_for \"diffuse\".*View \"flux\"") {
  const Field flux("flux", columns, levels), change("change", columns, levels);
  parallel_for("diffuse", TeamPolicy<>(columns, AUTO), [=](const Team& team) {
    const int c = team.league_rank();
    parallel_for(TeamVectorRange(team, levels), [&](int k) { flux(c, k) = k * k; });
    if (fixed) team.team_barrier();
    parallel_for(TeamVectorRange(team, levels - 1), [&](int k) { change(c, k) = flux(c, k + 1) - flux(c, k); });
  });
  EXPECT_EQ(on_host(change)(2, 40), 81);
}

// E3SM-Project/E3SM, issue 6500.
PLANTED_BUG(AHelperWithABarrierIsCalledForEachLevel, "not every thread reaches, in parallel_for \"limit\"") {
  const Field water = field_of("water", -1);
  parallel_for("limit", TeamPolicy<>(columns, 32), [=](const Team& team) {
    parallel_for(TeamThreadRange(team, levels), [&](int k) {
      water(team.league_rank(), k) = 0;
      if (!fixed) team.team_barrier();
    });
    if (fixed) team.team_barrier();
  });
  EXPECT_EQ(on_host(water)(1, 71), 0);
}

// E3SM-Project/EKAT, pull request 256.
PLANTED_BUG(EveryThreadAddsTheSurfaceTerm, "threads of a team, in parallel_for \"surface\".*View \"heat\"") {
  const Field heat = field_of("heat", 2);
  parallel_for("surface", TeamPolicy<>(columns, AUTO), [=](const Team& team) {
    const auto add = [&] { heat(team.league_rank(), 0) += 5; };
    fixed ? single(PerTeam(team), add) : add();
  });
  EXPECT_EQ(on_host(heat)(0, 0), 7);
}

// E3SM-Project/scream, issue 2099.
struct Damping {
  void apply_through_this() const {
    parallel_for("damp", columns, [this](int c) { wind(c, 0) *= factor; });
  }
  void apply_to_a_copy() const {
    parallel_for("damp", columns, [*this](int c) { wind(c, 0) *= factor; });
  }
  Field wind;
  double factor;
};

PLANTED_BUG(AMemberFunctionsKernelReadsAMember, "a kernel touches host memory, in parallel_for \"damp\"") {
  const Damping damping = {field_of("wind", 8), 0.5};
  fixed ? damping.apply_to_a_copy() : damping.apply_through_this();
  EXPECT_EQ(on_host(damping.wind)(2, 0), 4);
}

// trilinos/Trilinos, issue 2416.
PLANTED_BUG(TheHostReadsTheLastOffsetAfterAScan, "missing fence before the host.*View \"offsets\"") {
  const View<int*, SharedSpace> offsets("offsets", 101);
  parallel_scan("count", 101, [=](int row, int& sum, bool is_final) {
    if (is_final) offsets(row) = sum;
    sum += 3;
  });
  if (fixed) fence();
  EXPECT_EQ(offsets(100), 300);
}

// lammps/lammps, pull request 3733.
PLANTED_BUG(ForcesAreAddedToAnArrayThatWasNotZeroed, "never written, in parallel_for \"forces\".*View \"force\"") {
  const Doubles force(view_alloc("force", WithoutInitializing), 50);
  if (fixed) deep_copy(force, 0);
  parallel_for("forces", 50, [=](int i) { force(i) += i; });
  EXPECT_EQ(on_host(force)(49), 49);
}

// E3SM-Project/EKAT, pull request 266.
PLANTED_BUG(AWorkspaceIsGivenBackWithNoFence, "hand-off, in parallel_for \"borrow\".*View \"workspace\"") {
  const View<int> taken("taken");
  const Doubles workspace("workspace", 1);
  parallel_for("borrow", TeamPolicy<>(6, 1), [=](const Team&) {
    while (atomic_compare_exchange(&taken(), 0, 1) != 0) {
    }
    memory_fence();
    workspace(0) += 1;
    if (fixed) memory_fence();
    atomic_store(&taken(), 0);
  });
  EXPECT_EQ(on_host(workspace)(0), 6);
}

// trilinos/Trilinos, pull request 11565.
PLANTED_BUG(ABufferIsSentBeforeItsCopyHasEnded, "missing fence before the host.*deep_copy") {
  const Doubles packed("packed", 40);
  deep_copy(packed, 6);
  const auto buffer = create_mirror_view(packed);
  const DefaultExecutionSpace instance;
  deep_copy(instance, buffer, packed);
  if (fixed) instance.fence();
  EXPECT_EQ(buffer(39), 6);
}

// kokkos/kokkos-kernels, pull request 2141, where it spoiled only a timing.
PLANTED_BUG(TheWrongInstanceIsFenced, "missing fence before the host.*View \"product\"") {
  const DefaultExecutionSpace own = Experimental::partition_space(DefaultExecutionSpace(), 1, 1)[0];
  const View<double*, SharedSpace> product("product", 10);
  parallel_for("multiply", RangePolicy(own, 0, 10), [=](int i) { product(i) = 2 * i; });
  (fixed ? own : DefaultExecutionSpace()).fence();
  EXPECT_EQ(product(9), 18);
}

// kokkos/kokkos, issue 9231.
PLANTED_WARP_BUG(ThreadsOfAWarpSpinOnOneLock, "waits for another of its own warp.*\"tally\".*View \"lock\"") {
  const View<int> lock("lock"), tally("tally");
  parallel_for("tally", 70, [=](int) {
    if (fixed) return atomic_inc(&tally());
    while (atomic_exchange(&lock(), 1) != 0) {
    }
    memory_fence();
    ++tally();
    memory_fence();
    atomic_store(&lock(), 0);
  });
  EXPECT_EQ(on_host(tally)(), 70);
}

// E3SM-Project/E3SM, issue 6511: sixteen threads, each as wide as a warp.
void fill_the_launch_bounds(bool /*fixed*/) {
  using Policy = TeamPolicy<LaunchBounds<512, 1>>;
  try {
    parallel_for("remap", Policy(2, 16, Policy::vector_length_max()), [](const Policy::member_type&) {});
  } catch (const std::runtime_error& error) {
    std::fputs(error.what(), stderr);
    std::exit(2);
  }
}

TEST(PlantedWarpDeathTest, ATeamOutgrowsItsLaunchBounds) {
  const Variable narrow("HEDDLE_CHECK_WARP", "32");
  EXPECT_EXIT(run_and_exit(fill_the_launch_bounds, false), testing::ExitedWithCode(0), "^$");
  const Variable wide("HEDDLE_CHECK_WARP", "64");
  EXPECT_EXIT(run_and_exit(fill_the_launch_bounds, false), testing::ExitedWithCode(2), "\"remap\".*1024.*at most 512");
}

// lammps/lammps, pull request 2912. Stale data breaks no rule, so there is no report, only a GPU's wrong answer.
TEST(Trackers, AMissingSyncGivesTheOldValue) {
  for (const bool fixed : {false, true}) {
    DualView<double*> charge("charge", 4);
    charge.view_host()(3) = -1;
    charge.modify_host();
    if (fixed) charge.sync_device();
    double total = 0;
    parallel_reduce(
        4, [on_device = charge.view_device()](int i, double& own) { own += on_device(i); }, total);
    EXPECT_EQ(total, fixed ? -1 : 0);
  }
}

}  // namespace
}  // namespace heddle::test::trackers_test
