// Lawful kernels that look like bugs. A report would end the program.
#include <atomic>
#include <cstdio>
#include <new>
#include <numeric>

#include "planted/planted.hpp"

namespace heddle::test::lawful_test {
namespace {

TEST(Lawful, ThreadsStoreTheSameValueAndReadItBack) {
  const View<int> flag("flag");
  const View<int*> rows("rows", 8), seen("seen", 8);
  parallel_for(5000, [=](int) { flag() = 1; });
  parallel_for(TeamPolicy<>(2, 4, 8), [=](const Team& team) {
    const int row = 4 * team.league_rank() + team.team_rank();
    rows(row) = row;
    parallel_for(ThreadVectorRange(team, 8), [&](int) { atomic_add(&seen(row), rows(row)); });
    flag() = 2;
    team.team_barrier();
    single(PerThread(team), [&] { seen(row) += flag(); });
  });
  EXPECT_EQ(on_host(seen)(5), 42);
}

TEST(Lawful, NeighboursWriteNeighbouringBytesAndMembers) {
  struct Mixed {
    double wide;
    short narrow[2];
    bool flags[4];
  };
  const View<Mixed*> all("all", 300);
  parallel_for(MDRangePolicy({0, 0}, {300, 7}), [=](int i, int part) {
    if (part < 4)
      all(i).flags[part] = part % 2 == 1;
    else if (part < 6)
      all(i).narrow[part - 4] = static_cast<short>(i);
    else
      all(i).wide = i;
  });
  EXPECT_EQ(on_host(all)(299).narrow[1], 299);
}

constexpr double weights[] = {0.25, 0.5, 0.25};

struct Shape {
  virtual double area() const = 0;

 protected:
  ~Shape() = default;
};
struct Square final : Shape {
  double area() const override { return side * side; }
  double side = 3;
};

TEST(Lawful, KernelsUseConstantsVirtualCallsAndTheirOwnHeap) {
  const View<Square> place(view_alloc(WithoutInitializing, "place"));
  parallel_for(1, [=](int) { new (place.data()) Square; });
  double sum = 0;
  parallel_reduce(
      3,
      [shape = static_cast<const Shape*>(place.data())](int i, double& own) {
        double* volatile const own_heap = new double[2];
        own_heap[1] = weights[i] * shape->area() + ("abc"[i] - 'a');
        own += own_heap[1];
        delete[] own_heap;
      },
      sum);
  EXPECT_EQ(sum, 12);
}

TEST(Lawful, ATeamHandsOverThroughOneThreadsFenceOrEachThreads) {
  for (const bool each : {false, true}) {
    const Doubles parts("parts", 30 * 16), totals("totals", 16);
    const View<int> arrived("arrived");
    parallel_for(TeamPolicy<>(30, 16), [=](const Team& team) {
      parts(16 * team.league_rank() + team.team_rank()) = 1;
      if (each) memory_fence();
      team.team_barrier();
      int ticket = 0;
      single(
          PerTeam(team),
          [&](int& own) {
            if (!each) memory_fence();
            own = atomic_fetch_inc(&arrived());
            if (!each) memory_fence();
          },
          ticket);
      if (each) memory_fence();
      for (int k = 0; ticket == 29 && k < 30; ++k) totals(team.team_rank()) += parts(16 * k + 15 - team.team_rank());
    });
    EXPECT_EQ(on_host(totals)(3), 30);
  }
}

TEST(Lawful, StandardAtomicsOrderWhatTheySayTheyDo) {
  const View<int> lock("lock"), balance("balance");
  parallel_for(200, [=](int) {
    const std::atomic_ref held(lock());
    while (held.exchange(1, std::memory_order_acquire) != 0) {
    }
    balance() += 1;
    held.store(0, std::memory_order_release);
  });
  EXPECT_EQ(on_host(balance)(), 200);
}

TEST(Lawful, TheHostAndUnseenCodeFillMemory) {
  const View<char*, SharedSpace> text(view_alloc(WithoutInitializing, "text"), 16);
  std::snprintf(text.data(), 16, "%s", "\xAD\xDE\xFA\xFFtext");  // It starts as unwritten memory does.
  int letters = 0;
  parallel_reduce(
      8, [=](int i, int& own) { own += text(i) == 't' ? 1 : 0; }, letters);
  EXPECT_EQ(letters, 2);
}

TEST(Lawful, UnwrittenMemoryMayBeCopiedAndResized) {
  View<double**> grid(view_alloc(WithoutInitializing, "grid"), 20, 20);
  parallel_for(20, [=](int i) { grid(i, 0) = i; });
  resize(grid, 30, 30);
  EXPECT_EQ(on_host(grid)(19, 0), 19);
}

TEST(Lawful, InstancesAndTheHostShareAViewByParts) {
  const Check first(NewInstance{}), second(NewInstance{});
  const View<int*, SharedSpace> in("in", 1), out("out", 30);
  in(0) = 4;
  parallel_for(RangePolicy(first, 0, 10), [=](int i) { out(i) = in(0); });
  parallel_for(RangePolicy(second, 10, 20), [=](int i) { out(i) = in(0); });
  for (int i = 20; i < 30; ++i) out(i) = in(0);
  first.fence();
  EXPECT_EQ(out(9), 4);
  second.fence();
  EXPECT_EQ(std::accumulate(out.data(), out.data() + 30, 0), 120);
}

TEST(Lawful, ACopyFromTheHostFollowsTheCopyThatFillsItsSource) {
  const Doubles from("from", 4), to("to", 4);
  const auto between = create_mirror(from);
  deep_copy(Check(), from, 7);
  deep_copy(Check(), between, from);
  deep_copy(Check(), to, between);
  EXPECT_EQ(on_host(to)(3), 7);
}

}  // namespace
}  // namespace heddle::test::lawful_test
