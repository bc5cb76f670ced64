// initialize, finalize, ScopeGuard and the finalize hooks.
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>

#include <heddle/core.hpp>

#include "lifecycle/child.hpp"
#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace heddle::test::initialize_test {
namespace {

using Host = RangePolicy<DefaultHostExecutionSpace>;

int sum_to_100() {
  int sum = 0;
  parallel_reduce(
      "total", Host(0, 100), [](int i, int& partial) { partial += i; }, sum);
  return sum;
}

void make_view() { const View<double*> rho("rho", 10); }

TEST(Lifecycle, GoesThroughThreePhases) {
  expect_in_child([] {
    const bool before = !is_initialized() && !is_finalized();
    initialize();
    const bool during = is_initialized() && !is_finalized() && sum_to_100() == 4950;
    finalize();
    return before && during && !is_initialized() && is_finalized();
  });
}

TEST(Lifecycle, StartsOnlyOnce) {
  expect_in_child([] {
    initialize();
    const bool twice = passed(fails_with([] { initialize(); }, {"initialize was called twice"})) && is_initialized();
    finalize();
    return twice && passed(fails_with([] { initialize(); }, {"initialize was called after finalize"}));
  });
}

TEST(Lifecycle, EndsOnlyOnceAndAfterItStarts) {
  expect_in_child([] {
    const bool early = passed(fails_with(finalize, {"finalize was called before initialize"}));
    initialize();
    finalize();
    return early && passed(fails_with(finalize, {"finalize was called twice"}));
  });
}

TEST(Lifecycle, RefusesViewsAndLaunchesBeforeInitialize) {
  expect_in_child([] {
    return passed(fails_with(make_view, {"\"rho\"", "initialize"})) &&
           passed(fails_with(sum_to_100, {"parallel_reduce \"total\"", "initialize"}));
  });
}

TEST(Lifecycle, RefusesViewsAndLaunchesAfterFinalize) {
  expect_in_child([] {
    initialize();
    finalize();
    return passed(fails_with(make_view, {"\"rho\"", "finalize"})) &&
           passed(fails_with(sum_to_100, {"parallel_reduce \"total\"", "finalize"}));
  });
}

/// Asks a child, because this process must not start the library.
bool default_space_runs() {
  bool runs = false;
  const auto body = [] {
    const ScopeGuard guard;
    return why_unavailable<DefaultExecutionSpace>().empty();
  };
  const auto note = [&](int status) {
    runs = testing::ExitedWithCode(0)(status);
    return runs || testing::ExitedWithCode(1)(status);
  };
  EXPECT_EXIT(run_child(body), note, "");
  return runs;
}

template <class Space>
bool outlive_finalize() {
  initialize();
  const View<double*, Space> rho("rho", 10);
  finalize();
  return true;
}

TEST(Lifecycle, AbortsWhenAViewOutlivesFinalize) {
  expect_abort_in_child(outlive_finalize<HostSpace>, "\"rho\".*finalize");
  if (!default_space_runs()) GTEST_SKIP() << "there is no GPU";
  expect_abort_in_child(outlive_finalize<DefaultExecutionSpace>, "\"rho\".*finalize");
}

TEST(Lifecycle, CannotEndInsideAKernel) {
  const auto body = [] {
    initialize();
    parallel_for(Host(0, 1), [](int /*i*/) { finalize(); });
    return true;
  };
  expect_abort_in_child(body, "finalize was called inside a kernel");
}

TEST(Lifecycle, MayEndAtExitWithALaunchInAHook) {
  const auto body = [] {
    initialize();
    push_finalize_hook([] { std::printf("sum %d\n", sum_to_100()); });
    return sum_to_100() == 4950 && std::atexit(finalize) == 0;
  };
  expect_in_child(body, "sum 4950");
}

TEST(Guard, StartsAndEndsTheLibrary) {
  static_assert(!std::is_move_constructible_v<ScopeGuard>);
  expect_in_child([] {
    bool inside = false;
    {
      const ScopeGuard guard(InitializationSettings().set_num_threads(1));
      inside = is_initialized() && num_threads() == 1;
    }
    return inside && is_finalized();
  });
}

TEST(Guard, RefusesALibraryThatIsRunning) {
  expect_in_child([] {
    const ScopeGuard guard;
    return passed(fails_with([] { const ScopeGuard second; }, {"twice"})) && is_initialized();
  });
}

TEST(Guard, AbortsIfFinalizeWasCalledInItsScope) {
  const auto body = [] {
    const ScopeGuard guard;
    finalize();
    return true;
  };
  expect_abort_in_child(body, "finalize was called inside a ScopeGuard");
}

TEST(FinalizeHooks, RunLastInFirstOutAndMayPushMore) {
  expect_in_child([] {
    std::string order;
    push_finalize_hook([&] { order += 'a'; });
    initialize();
    push_finalize_hook([&] {
      order += 'b';
      push_finalize_hook([&] { order += 'c'; });
    });
    push_finalize_hook([&] { order += is_initialized() ? 'd' : '?'; });
    finalize();
    return order == "dbca";
  });
}

TEST(FinalizeHooks, ReleaseWhatTheyHoldInTime) {
  if (!default_space_runs()) GTEST_SKIP() << "there is no GPU";
  expect_in_child([] {
    initialize();
    int size = 0;
    push_finalize_hook([&size, held = std::make_unique<View<int*>>("held", 7)] { size = held->extent_int(0); });
    finalize();
    return size == 7;
  });
}

TEST(FinalizeHooks, EndTheProgramIfTheyThrow) {
  const auto body = [] {
    initialize();
    push_finalize_hook([] { throw std::runtime_error("bad hook"); });
    return passed(fails_with(finalize, {"bad hook"}));
  };
  expect_abort_in_child(body, "terminat");
}

}  // namespace
}  // namespace heddle::test::initialize_test
