// What Check does as a GPU might, so that a program which depends on luck fails here too. These tests make
// such mistakes, so they run with HEDDLE_CHECK_DETECT=no.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <thread>
#include <vector>

#include <heddle/core.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test::emulation_test {
namespace {

using Member = TeamPolicy<>::member_type;
using Pinned = View<int, SharedHostPinnedSpace>;

void set_to_one(const Check& space, const Pinned& flag) {
  parallel_for(RangePolicy(space, 0, 1), [=](int) { flag() = 1; });
}

TEST(Emulation, WorkWaitsForAFenceOfItsOwnInstance) {
  const Check first(NewInstance{}), second(NewInstance{});
  const Pinned a("a"), b("b");
  set_to_one(first, a);
  set_to_one(second, b);
  EXPECT_EQ(a() + b(), 0);
  second.fence();
  EXPECT_EQ(a(), 0);
  EXPECT_EQ(b(), 1);
  fence();
  EXPECT_EQ(a(), 1);
}

TEST(Emulation, OnlyAResultOnTheHostBlocks) {
  const Pinned in_view("in_view");
  const auto count = [](int, int& own) { ++own; };
  const auto before = Check::impl_counts();
  parallel_reduce(1000, count, in_view);
  EXPECT_EQ(in_view(), 0);
  EXPECT_EQ(Check::impl_counts().fences, before.fences);

  int in_variable = 0;
  parallel_reduce(1000, count, in_variable);
  EXPECT_EQ(in_variable + in_view(), 2000);
  EXPECT_EQ(Check::impl_counts().launches, before.launches + 2);
}

TEST(Emulation, ACopyToTheHostWaitsAndOneFromItTakesItsSourceAtOnce) {
  const View<int*> device("device", 2);
  const auto host = numbered(create_mirror(device));
  deep_copy(Check(), device, host);
  host(0) = host(1) = 0;
  deep_copy(Check(), host, device);
  EXPECT_EQ(host(1), 0);
  Check().fence();
  EXPECT_EQ(host(1), 2);
}

TEST(Emulation, FreeingHostMemoryWaitsForTheDevice) {
  const Pinned flag("flag");
  {
    const View<int*, HostSpace> mirror("mirror", 2);
    set_to_one(Check(), flag);
  }
  EXPECT_EQ(flag(), 1);
}

TEST(Emulation, IterationsRunInAShuffledOrder) {
  const View<int*> order("order", 2000);
  const View<int> next("next");
  parallel_for(2000, [=](int i) { order(atomic_fetch_inc(&next())) = i; });
  Ints seen = elements_of(order);
  EXPECT_FALSE(std::ranges::is_sorted(seen));
  std::ranges::sort(seen);
  for (int i = 0; i < 2000; ++i) ASSERT_EQ(seen[i], i);
}

TEST(Emulation, AMissingBarrierGivesAWrongResult) {
  int stale = 0;
  parallel_reduce(
      TeamPolicy<>(8, 64).set_scratch_size(0, PerTeam(64 * sizeof(int))),
      [](const Member& team, int& own) {
        int* const shared = static_cast<int*>(team.team_shmem().get_shmem(64 * sizeof(int)));
        shared[team.team_rank()] = 1;
        own += shared[63 - team.team_rank()] == 1 ? 0 : 1;
      },
      stale);
  EXPECT_GT(stale, 0);
}

TEST(Emulation, NewMemoryHoldsNaN) {
  EXPECT_TRUE(std::isnan(on_host(View<double*>(view_alloc(WithoutInitializing, "fresh"), 987654))(5)));
}

TEST(Emulation, AThreadMaySpinOnAnAtomicOfAnother) {
  const View<int> turn("turn");
  parallel_for(TeamPolicy<>(1, 100), [=](const Member& team) {
    while (atomic_load(&turn()) != team.team_rank()) {
    }
    atomic_inc(&turn());
  });
  EXPECT_EQ(on_host(turn)(), 100);
}

TEST(Emulation, EachSideRunsItsOwnBranch) {
  const auto side = [](int, int& own) {
    HEDDLE_IF_ON_HOST((own += 1;))
    HEDDLE_IF_ON_DEVICE((own += 100;))
  };
  int host = 0, device = 0;
  parallel_reduce(RangePolicy<DefaultHostExecutionSpace>(0, 3), side, host);
  parallel_reduce(3, side, device);
  EXPECT_EQ(host, 3);
  EXPECT_EQ(device, 300);
}

TEST(Emulation, HostThreadsShareTheDevice) {
  std::vector<int> sums(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(sums.size());
    for (int& sum : sums) {
      threads.emplace_back([&sum] {
        const Check own(NewInstance{});
        for (int round = 0; round < 20; ++round) {
          const View<int*> ones(view_alloc(own, "ones"), 300);
          deep_copy(own, ones, 1);
          parallel_reduce(
              RangePolicy(own, 0, 300), [=](int i, int& part) { part += ones(i); }, join_into(sum));
        }
      });
    }
  }
  EXPECT_EQ(sums, Ints(4, 6000));
}

template <class Functor>
void run(const Functor& functor) {
  parallel_for("faulty", 1, functor);
  fence();
}

TEST(EmulationDeathTest, EachSideIsKeptFromTheOthersViews) {
  const View<int*> device("rho", 1);
  const View<int*, HostSpace> host("mirror", 1);
  EXPECT_TRUE(fails_with([&] { device(0) = 1; }, {"\"rho\" is in the Check memory space", "on the host"}));
  EXPECT_DEATH(run([=](int i) { host(i) = 1; }), "\"mirror\" is in the Host memory space, which code on the device");
}

struct Scribbles {
  void operator()(int i) const { last = i; }
  mutable int last = -1;
};

TEST(EmulationDeathTest, AFunctorIsReadOnly) { EXPECT_DEATH(run(Scribbles()), "\"faulty\".*mutable member"); }

TEST(Emulation, AHostReductionCannotWriteToTheDevice) {
  const RangePolicy<DefaultHostExecutionSpace> range(0, 9);
  const View<int> total("total");
  const auto count = [](int, int& own) { ++own; };
  EXPECT_TRUE(fails_with([&] { parallel_reduce("sum", range, count, total); }, {"\"sum\"", "\"total\"", "Check"}));
  EXPECT_TRUE(fails_with([&] { parallel_reduce(range, count, join_into(Max(total))); }, {"\"total\"", "Check"}));
}

TEST(EmulationDeathTest, AKernelCannotUseTheRuntimeOrThrow) {
  EXPECT_DEATH(run([](int) { fence(); }), "fence.*cannot be done inside a kernel");
  EXPECT_DEATH(run([](int) { View<int*>("inner", 1); }), "\"inner\".*cannot be done inside a kernel");
  EXPECT_DEATH(run([](int) { throw std::logic_error("oops"); }), "\"faulty\".*cannot throw.*oops");
}

TEST(EmulationDeathTest, AnErrorNamesAViewThatWasFreedBeforeItsKernelRan) {
  const auto launch = [] {
    parallel_for(1, [view = View<int*>("brief", 4)](int) { subview(view, pair(2, 9)); });
    fence();
  };
  EXPECT_DEATH(launch(), "subview of \"brief\"");
}

TEST(EmulationDeathTest, ACollectiveThatSomeSkipIsReportedAndDoesNotHang) {
  const auto launch = [] {
    parallel_for("skipped", TeamPolicy<>(1, 8), [](const Member& team) {
      if (team.team_rank() < 5) team.team_scan(1);
      team.team_barrier();
    });
    fence();
  };
  EXPECT_DEATH(launch(), "not every thread reaches.*\"skipped\".*in a collective.*in team_barrier");
}

}  // namespace
}  // namespace heddle::test::emulation_test
