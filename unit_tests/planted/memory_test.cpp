// Memory of the wrong side, outside an allocation, freed, never written, or not yet fenced.
#include <algorithm>
#include <vector>

#include "planted/planted.hpp"

namespace heddle::test::memory_test {
namespace {

using Shared = View<double*, SharedSpace>;

PLANTED_BUG(HostIndexesADeviceView, "host touches device memory.*View \"rho\", element \\(2, 1\\)") {
  const View<double**> rho("rho", 4, 3);
  EXPECT_EQ(fixed ? on_host(rho)(2, 1) : rho(2, 1), 0);
}

PLANTED_BUG(HostCopiesFromADevicePointer, "host touches device memory.*\"rho\".*read by the host") {
  const Doubles rho("rho", 50);
  const auto mirror = on_host(rho);
  std::vector<double> copy(50, 1);
  std::copy_n(fixed ? mirror.data() : rho.data(), rho.size(), copy.begin());
  EXPECT_EQ(copy[7], 0);
}

struct Model {
  void scale(bool fixed) const {
    if (fixed)
      parallel_for(8, [*this](int i) { values(i) = factor; });
    else
      parallel_for(8, [this](int i) { values(i) = factor; });
    fence();
  }
  Doubles values{"values", 8};
  double factor = 2;
};

PLANTED_BUG(CapturedThis, "kernel touches host memory") { Model().scale(fixed); }

PLANTED_BUG(CapturedVector, "kernel touches host memory, in parallel_for \"weigh\"") {
  const Doubles out("out", 3);
  const std::vector<double> weights = {1, 2, 3};
  const Array<double, 3> copy = {1, 2, 3};
  parallel_for("weigh", 3, [=](int i) { out(i) = fixed ? copy[i] : weights[i]; });
}

PLANTED_BUG(KernelIndexesAMirror, "kernel touches host memory.*View \"rho_mirror\", element \\(5\\)") {
  const Doubles rho("rho", 8);
  const auto mirror = create_mirror_view(rho);
  parallel_for(RangePolicy(5, 6), [=](int i) { (fixed ? rho(i) : mirror(i)) = 1; });
  fence();
}

PLANTED_BUG(IndexPastOneDimension, "index out of range.*\"grid\": the index 4 is outside dimension 0.*iteration 2") {
  const View<double**> grid("grid", 4, 5);
  parallel_for(3, [=](int i) { grid(i + (fixed ? 1 : 2), 0) = 1; });
}

PLANTED_BUG(RawWritePastTheEnd, "outside an allocation.*\"rho\", element 10 of 10.*write by iteration 10") {
  const View<float*> rho("rho", 10);
  parallel_for(fixed ? 10 : 11, [raw = rho.data()](int i) { raw[i] = 1; });
  fence();
}

PLANTED_BUG(RawReadBeforeTheStart, "outside an allocation.*\"rho\", element -1 of 10") {
  const Doubles rho("rho", 10), out("out", 10);
  parallel_for(RangePolicy(fixed ? 1 : 0, 10), [=, raw = rho.data()](int i) { out(i) = raw[i - 1]; });
  fence();
}

PLANTED_BUG(CopyPastTheEnd, "outside an allocation.*\"rho\", element 10 of 10") {
  const Doubles rho("rho", 10), twelve("twelve", 12);
  const int count = fixed ? 10 : 12;
  deep_copy(Doubles(rho.data(), count), subview(twelve, pair(0, count)));
}

PLANTED_BUG(ScratchViewThatDoesNotFit, "more scratch is used than was asked for.*it wanted 128") {
  parallel_for(teams_with_scratch(1, 4, fixed ? 32 : 16), [](const Team& team) {
    const Scratch first(team.team_scratch(0), 16), second(team.team_scratch(0), 16);
    second(team.team_rank()) = first(team.team_rank()) = 1;
  });
}

void write_past_scratch(int level, int index) {
  parallel_for(teams_with_scratch(3, 1, 8, level),
               [=](const Team& team) { static_cast<double*>(team.team_scratch(level).get_shmem(64))[index] = 1; });
}

PLANTED_BUG(RawWritePastScratch, "more scratch.*level 0, byte 160") { write_past_scratch(0, fixed ? 7 : 20); }
PLANTED_BUG(RawWriteIntoTheRoomForAlignment, "more scratch.*level 0, byte 72 of 72") {
  write_past_scratch(0, fixed ? 8 : 9);
}
PLANTED_BUG(ScratchViewJustTooLong, "more scratch.*level 1, byte 40 of 35") {
  // Alignment costs 5 bytes, which are not the program's fault.
  parallel_for(TeamPolicy<>(2, 1).set_scratch_size(1, PerTeam(3 + 32)), [=](const Team& team) {
    static_cast<char*>(team.team_scratch(1).get_shmem(3))[2] = 1;
    const Scratch values(team.team_scratch(1), fixed ? 4 : 5);
    values(values.size() - 1) = 1;
  });
}
PLANTED_BUG(RawWriteIntoTheNextTeamsScratch, "more scratch.*level 1, byte 160") {
  write_past_scratch(1, fixed ? 7 : 20);
}

PLANTED_BUG(WildPointerOffset, "outside an allocation.*no allocation is near") {
  const Doubles values("values", 4);
  parallel_for(1, [=](int) { values.data()[fixed ? 3 : 1'000'000'000] = 1; });
}

PLANTED_BUG(UnmanagedViewOutlivesItsOwner, "use after free.*View \"old\", element.*freed, at ") {
  Doubles owner("old", 100);
  const View<double*, MemoryUnmanaged> alias = owner;
  if (!fixed) owner = Doubles();
  const Doubles out("out", 100);
  parallel_for(100, [=](int i) { out(i) = alias(i); });
  fence();
}

PLANTED_BUG(PointerKeptAcrossAResize, "use after free.*\"list\".*write by the host") {
  Shared list("list", 4);
  double* const before = list.data();
  resize(list, 8);
  (fixed ? list.data() : before)[1] = 1;
  EXPECT_EQ(list(1), 1);
}

PLANTED_BUG(AddingToUnwrittenMemory, "never written.*View \"sum\"") {
  const Doubles sum(view_alloc(WithoutInitializing, "sum"), 40);
  if (fixed) deep_copy(sum, 0);
  parallel_for(40, [=](int i) { sum(i) += i; });
}

PLANTED_BUG(UnwrittenEdgeThatWasCopied, "never written.*View \"next\", element \\(9, 0\\)") {
  const View<int**> first(view_alloc(WithoutInitializing, "first"), 10, 2), second("second", 10, 2);
  const View<int**, LayoutRight> next("next", 10, 2);
  parallel_for(fixed ? 10 : 9, [=](int i) { first(i, 0) = first(i, 1) = i; });
  deep_copy(second, first);
  deep_copy(next, second);
  int sum = 0;
  parallel_reduce(
      10, [=](int i, int& own) { own += next(i, 0); }, sum);
  EXPECT_EQ(sum, 45);
}

PLANTED_BUG(ScratchOfTheTeamBefore, "scratch that was never written.*of team [1-9]") {
  double sum = 0;
  parallel_reduce(
      teams_with_scratch(300, 1, 1),
      [=](const Team& team, double& own) {
        const Scratch cell(team.team_scratch(0), 1);
        if (fixed || team.league_rank() < 200) cell(0) = 1;
        own += cell(0);
      },
      sum);
}

PLANTED_BUG(ResultReadBeforeAFence, "missing fence before the host.*\"sum\".*parallel_reduce \"count\"") {
  const View<int, SharedHostPinnedSpace> sum("sum");
  parallel_reduce(
      "count", 100, [](int, int& own) { ++own; }, sum);
  if (fixed) fence();
  EXPECT_EQ(sum(), 100);
}

PLANTED_BUG(InputChangedBeforeAFence, "missing fence before the host.*write by the host.*read by iteration 3") {
  const Shared in("in", 8), out("out", 8), other("other", 1);
  parallel_for(8, [=](int i) { out(i) = in(i); });
  other(0) = in(3);
  if (fixed) Check().fence();
  in(3) = 1;
}

PLANTED_BUG(MirrorReadBeforeAFence, "missing fence before the host.*\"rho_mirror\", element \\(1\\).*deep_copy") {
  const Doubles rho("rho", 8);
  const auto mirror = create_mirror_view(rho);
  deep_copy(Check(), mirror, rho);
  if (fixed) Check().fence();
  EXPECT_EQ(mirror(1), 0);
}

PLANTED_BUG(FenceOfTheWrongInstance, "missing fence before the host.*\"fill\" on instance") {
  const Check first(NewInstance{}), second(NewInstance{});
  const Shared out("out", 8);
  parallel_for("fill", RangePolicy(first, 0, 8), [=](int i) { out(i) = 1; });
  (fixed ? first : second).fence();
  EXPECT_EQ(out(2), 1);
}

PLANTED_BUG(ProducerAndConsumerInstances, "between two instances.*(produce.*consume|consume.*produce)") {
  const Check first(NewInstance{}), second(NewInstance{});
  const Doubles a("a", 64), b("b", 64);
  parallel_for("produce", RangePolicy(first, 0, 64), [=](int i) { a(i) = i; });
  if (fixed) first.fence();
  parallel_for("consume", RangePolicy(second, 0, 64), [=](int i) { b(i) = a(i); });
}

// Here the two happen to run in the right order.
PLANTED_BUG(CopyOnAnotherInstance, "between two instances.*\"a\".*deep_copy.*\"produce\"") {
  const Check first(NewInstance{}), second(NewInstance{});
  const Doubles a("a", 64), b("b", 64);
  parallel_for("produce", RangePolicy(first, 0, 64), [=](int i) { a(i) = i; });
  deep_copy(fixed ? first : second, b, a);
  first.fence();
  second.fence();
}

}  // namespace
}  // namespace heddle::test::memory_test
