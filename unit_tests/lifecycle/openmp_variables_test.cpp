// The number of threads under OpenMP's own variables.
#include <heddle/core.hpp>

#ifdef HEDDLE_ENABLE_OPENMP

#include <gtest/gtest.h>
#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lifecycle/child.hpp"

namespace heddle::test::openmp_variables_test {

// In an unnamed namespace, nvcc would warn that these are unused.
struct Count {
  void operator()(int i, long& sum) const { sum += i; }
  void operator()(int i, long& sum, bool final) const {
    if (final) before[i] = sum;
    ++sum;
  }
  void operator()(const TeamPolicy<OpenMP>::member_type& team, long& sum) const {
    team.team_barrier();
    ++sum;
  }
  long* before = nullptr;
};

struct NoteThread {
  void operator()(int i) const { threads[i] = omp_get_thread_num(); }
  int* threads;
};

namespace {

/// A runtime reads its variables once, maybe before main, so each child starts the program afresh.
class OpenMPVariables : public testing::Test {
 protected:
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    for (const char* name : {"OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OMP_MAX_ACTIVE_LEVELS", "OMP_DYNAMIC"}) {
      const char* const value = std::getenv(name);
      outer_.emplace_back(name, value != nullptr ? std::optional<std::string>(value) : std::nullopt);
      unsetenv(name);
    }
  }
  void TearDown() override {
    for (const auto& [name, value] : outer_) value ? setenv(name, value->c_str(), 1) : unsetenv(name);
  }

 private:
  std::vector<std::pair<const char*, std::optional<std::string>>> outer_;
};

bool results_are_right(const OpenMP& space = {}) {
  constexpr int n = 20'000;
  std::vector<long> before(n);
  long sum = 0, total = 0, members = 0;
  parallel_reduce(RangePolicy<OpenMP, Schedule<Dynamic>>(space, 0, n), Count{}, sum);
  parallel_scan(RangePolicy<OpenMP>(space, 0, n), Count{before.data()}, total);
  parallel_reduce(TeamPolicy<OpenMP>(space, 5, OpenMP::concurrency(space)), Count{}, members);
  for (int i = 0; i < n; ++i) {
    if (before[i] != i) return false;
  }
  return sum == long{n} * (n - 1) / 2 && total == n && members == 5L * OpenMP::concurrency(space);
}

/// The instance says so, and a launch reaches that many.
bool has_threads(int count, const OpenMP& space = {}) {
  std::vector<int> threads(64);
  parallel_for(RangePolicy<OpenMP>(space, 0, 64).set_chunk_size(1), NoteThread{threads.data()});
  return OpenMP::concurrency(space) == count && std::ranges::max(threads) == count - 1 && results_are_right(space);
}

void start(int threads = 0) { initialize(InitializationSettings().set_num_threads(threads).set_always_fork(true)); }

TEST_F(OpenMPVariables, TheThreadLimitCapsTheSettingAndEveryInstance) {
  setenv("OMP_THREAD_LIMIT", "3", 1);
  expect_in_child(
      [] {
        start(7);
        return has_threads(3) && omp_get_max_threads() == 3 && has_threads(3, OpenMP(5)) && has_threads(2, OpenMP(2));
      },
      "num-threads is 7, but OpenMP's limit on threads is 3");
}

TEST_F(OpenMPVariables, TheThreadLimitCapsWhatOpenMPWasGiven) {
  setenv("OMP_THREAD_LIMIT", "3", 1);
  expect_in_child([] {
    omp_set_num_threads(omp_get_num_procs() + 3);
    start();
    return has_threads(3);
  });
  for (const char* count : {"7", " 7 , 2", "5000"}) {
    setenv("OMP_NUM_THREADS", count, 1);
    expect_no_warning_in_child([] {
      start();
      return has_threads(3) && omp_get_max_threads() == 3;
    });
  }
}

TEST_F(OpenMPVariables, NoActiveLevelMeansOneThread) {
  setenv("OMP_MAX_ACTIVE_LEVELS", "0", 1);
  expect_in_child([] {
    start(3);
    return has_threads(1);
  });
}

TEST_F(OpenMPVariables, ResultsAreRightWhenTheRuntimeWithholdsThreads) {
  setenv("OMP_DYNAMIC", "true", 1);
  expect_in_child([] {
    start(omp_get_num_procs() + 3);
    return results_are_right();
  });
}

TEST_F(OpenMPVariables, ACountThatIsNoneOnlyWarns) {
#ifdef KMP_VERSION_MAJOR  // Given other characters, LLVM's runtime sizes its own tables by an uninitialised number.
  const auto counts = {"0", "2,0"};
#else
  const auto counts = {"0", "2,0", "-2", "many"};
#endif
  for (const char* count : counts) {
    setenv("OMP_NUM_THREADS", count, 1);
    expect_in_child(
        [] {
          start();
          return num_threads() <= omp_get_num_procs() && has_threads(num_threads());
        },
        "heddle: warning: OMP_NUM_THREADS is .*not a number of threads");
  }
}

}  // namespace
}  // namespace heddle::test::openmp_variables_test

#endif
