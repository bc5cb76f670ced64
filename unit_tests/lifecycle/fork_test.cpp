// What the child of a fork() can do, whatever its parent's other threads were doing.
#include <gtest/gtest.h>

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include <heddle/core.hpp>
#include <heddle/space/tools.hpp>

#include "lifecycle/child.hpp"
#include "support/build.hpp"
#include "support/errors.hpp"

namespace heddle::test::fork_test {

using Host = DefaultHostExecutionSpace;
using Member = TeamPolicy<Host>::member_type;

/// Counts iterations, for every pattern and policy.
struct Count {
  long* marks;
  void operator()(int i) const { ++marks[i]; }
  void operator()(int i, long& sum, bool /*final*/) const { sum += marks[i]; }
  void operator()(int /*row*/, int /*column*/, long& sum) const { ++sum; }
  void operator()(const Member& member, long& sum) const {
    member.team_barrier();
    ++sum;
  }
};

/// Stays in a kernel until it is let go.
struct Stay {
  std::atomic<bool>*entered, *let_go;
  void operator()(int /*i*/) const {
    *entered = true;
    while (!*let_go) std::this_thread::yield();
  }
};

namespace {

bool runs_every_pattern(const Host& space) {
  constexpr int n = 300'000;
  const View<long*, HostSpace> marks(view_alloc(space, "marks"), n), copy("copy", n);
  const Count count{marks.data()};
  long scanned = 0, points = 0, members = 0;
  parallel_for(RangePolicy<Host, Schedule<Dynamic>>(space, 0, n), count);
  parallel_scan(RangePolicy<Host>(space, 0, n), count, scanned);
  parallel_reduce(MDRangePolicy<Host, Rank<2>>(space, {0, 0}, {500, 600}), count, points);
  parallel_reduce(TeamPolicy<Host>(space, 10, 2), count, members);
  deep_copy(copy, marks);
  fence();
  return scanned == n && points == n && members == 20 && copy(n - 1) == 1;
}

/// The child ends by `end`, and is stopped if it hangs.
template <class Body>
bool holds_in_fork(const Body& body, void (*end)(int) = _exit) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    end(body() ? 0 : 1);
  }
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

void start() { initialize(InitializationSettings().set_num_threads(3).set_always_fork(true)); }

TEST(ForkedChild, RunsEveryPatternOnItsOwnThread) {
  expect_in_child([] {
    start();
    const Host other = Experimental::partition_space(Host(), 1)[0];
    const int threads = Host::concurrency();
    const auto works = [&] { return runs_every_pattern({}) && runs_every_pattern(other); };
    const auto works_alone = [&] {
      return works() && runs_every_pattern(Experimental::partition_space(Host(), 1)[0]) && Host::concurrency() == 1;
    };
    return works() && holds_in_fork([&] { return works_alone() && holds_in_fork(works_alone); }) && works() &&
           Host::concurrency() == threads;
  });
}

TEST(ForkedChild, MayFinalizeAndExit) {
#ifdef HEDDLE_TEST_SANITIZED
  GTEST_SKIP() << "at exit a sanitizer reports the threads that the child has lost, and their memory";
#endif
  expect_in_child([] {
    start();
    const auto finalizes = [] {
      const bool ran = runs_every_pattern({});
      finalize();
      return ran;
    };
    return runs_every_pattern({}) && holds_in_fork(finalizes, std::exit) && runs_every_pattern({});
  });
}

TEST(ForkedChild, DoesNotWaitForAnotherThreadsLaunch) {
  expect_in_child([] {
    start();
    // A tool that listens to kernels has each launch hold one more lock.
    Tools::Experimental::set_begin_parallel_for_callback([](const char*, std::uint32_t, std::uint64_t*) {});
    std::atomic<bool> entered{false}, let_go{false};
    std::thread launcher([&] { parallel_for(RangePolicy<Host>(0, 1), Stay{&entered, &let_go}); });
    while (!entered) std::this_thread::yield();
    const bool ran = holds_in_fork([] { return runs_every_pattern({}); });
    let_go = true;
    launcher.join();
    return ran;
  });
}

TEST(ForkedChild, FindsTheTablesThatOtherThreadsWereChangingWhole) {
#ifdef HEDDLE_TEST_SANITIZED
  GTEST_SKIP() << "a sanitizer's own allocator may be left locked";
#endif
  expect_in_child([] {
    start();
    const auto use_tables = [] {
      detail::free_raw(detail::allocate_raw(HostSpace::resource(), "raw", 100));
      Host::impl_with_threads(1).fence();
      return true;
    };
    std::atomic<bool> done{false};
    std::thread busy([&] {
      while (!done) use_tables();
    });
    bool all = true;
    for (int round = 0; round < 100 && all; ++round) all = holds_in_fork(use_tables);
    done = true;
    busy.join();
    return all;
  });
}

#ifdef HEDDLE_ENABLE_CUDA
TEST(ForkedChild, LeavesTheGpuToItsParent) {
  expect_in_child([] {
    start();
    if (num_devices() == 0) return true;
    View<int*, CudaSpace> kept("kept", 100);
    return holds_in_fork([&] {
      kept = {};
      return runs_every_pattern({}) &&
             passed(fails_with([] { View<int*, CudaSpace>("new", 100); }, {"\"new\"", "child of a fork()"}));
    });
  });
}
#endif

}  // namespace
}  // namespace heddle::test::fork_test
