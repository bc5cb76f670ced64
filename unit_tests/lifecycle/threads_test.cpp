// How many threads start and where they run, on the machine that runs the tests.
#include <gtest/gtest.h>

#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <thread>

#include <heddle/core.hpp>
#include <heddle/machine/placement.hpp>
#include <heddle/machine/quota.hpp>
#include <heddle/machine/resources.hpp>
#include <heddle/machine/system.hpp>

#ifdef HEDDLE_ENABLE_OPENMP
#include <omp.h>

#include <heddle/backends/openmp/binding.hpp>
#endif

#include "lifecycle/child.hpp"
#include "support/errors.hpp"

namespace heddle::test::threads_test {

/// What `ask` gives on the second thread of a launch. In an unnamed namespace, nvcc would warn that it is unused.
struct OnWorker {
  detail::Cpus (*ask)();
  detail::Cpus* answer;
  void operator()(int i) const {
    if (i == 1) *answer = ask();
  }
};

namespace {

using detail::Cpus;
using detail::thread_cpus;
using Host = DefaultHostExecutionSpace;

struct Harmonic {
  double* sums;
  void operator()(int i, double& sum, bool final) const {
    sum += 1.0 / (1 + i);
    if (final) sums[i] = sum;
  }
};

/// A digest of every bit of a long scan, after a round trip through the other layout.
std::uint64_t digest_of_a_scan() {
  constexpr int rows = 700, columns = 801;
  const ScopeGuard guard(InitializationSettings().set_num_threads(2));
  const View<double**, LayoutRight, HostSpace> sums("sums", rows, columns);
  const View<double**, LayoutLeft, HostSpace> turned("turned", rows, columns);
  parallel_scan(RangePolicy<Host>(0, rows * columns), Harmonic{sums.data()});
  deep_copy(turned, sums);
  std::uint64_t digest = 0;
  for (int i = 0; i < rows * columns; ++i) digest = digest * 31 + std::bit_cast<std::uint64_t>(turned.data()[i]);
  return digest;
}

TEST(Caches, ChangeNoBitOfAScanOrACopy) {
  static auto* const digest = static_cast<std::uint64_t*>(
      mmap(nullptr, sizeof(std::uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  expect_in_child([] {
    setenv("HWLOC_SYNTHETIC", "l3:1(size=1048576) l2:2(size=65536) l1d:1(size=8192) core:1 pu:1", 1);
    *digest = digest_of_a_scan();
    return *digest != 0;
  });
  expect_in_child([] {
    setenv("HWLOC_SYNTHETIC", "l3:1(size=268435456) l2:2(size=4194304) l1d:1(size=131072) core:1 pu:1", 1);
    return digest_of_a_scan() == *digest;
  });
}

TEST(Resources, CountTheCoresOfTheMask) {
  if (!detail::topology_from_hwloc("pu:1") || detail::in_both(thread_cpus(), {0, 1}).size() < 2) {
    GTEST_SKIP() << "it needs hwloc, and the CPUs 0 and 1";
  }
  expect_in_child([] {
    setenv("HWLOC_SYNTHETIC", "pack:2 [numa] core:4 pu:2", 1);
    detail::set_thread_cpus({0, 1});
    if (thread_cpus().size() != 2) return false;
    const auto [from_hwloc, nodes, cores, threads] = detail::available_resources();
    return from_hwloc && nodes == 1 && cores == 1 && threads == 2 && std::getenv("HWLOC_PLUGINS_PATH") == nullptr;
  });
}

#ifdef HEDDLE_ENABLE_OPENMP

TEST(ThreadCount, ThatTheProgramGaveOpenMPIsKept) {
  expect_in_child([] {
    const int count = omp_get_num_procs() + 1;
    omp_set_num_threads(count);
    initialize();
    return num_threads() == count;
  });
}

/// Needs two cores, hwloc, and an environment that has not chosen for the tests. The parent process must not call
/// this_machine(), or its children could not be given another.
class Threads : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* name :
         {"OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"}) {
      if (std::getenv(name) != nullptr) GTEST_SKIP() << name << " is set";
    }
    const auto machine = detail::topology_from_hwloc();
    if (!machine || !detail::can_bind_threads() || detail::local_rank() ||
        machine->cores_within(thread_cpus()).size() < 2) {
      GTEST_SKIP() << "it needs hwloc, two cores to bind threads to, and no launcher";
    }
  }
};

const Cpus whole = thread_cpus();

void start_two(InitializationSettings settings = InitializationSettings().set_bind_threads(true)) {
  initialize(settings.set_num_threads(2).set_always_fork(true));
}

Cpus place(int thread) { return places_for(share_of(detail::this_machine(), {whole, {}, {}}), 2)[thread]; }

Cpus on_worker(Cpus (*ask)() = thread_cpus, const OpenMP& space = {}) {
  Cpus answer;
  parallel_for(RangePolicy<OpenMP>(space, 0, 2), OnWorker{ask, &answer});
  return answer;
}

Cpus mask_of_own_worker() {
  Cpus mask;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) mask = thread_cpus();
  return mask;
}

TEST_F(Threads, AreOneForEachCoreOrWhatTheQuotaAllows) {
  expect_in_child([] {
    initialize();
    const auto cores = static_cast<double>(detail::this_machine().cores_within(whole).size());
    const int expected = static_cast<int>(std::clamp(detail::cpu_quota().value_or(cores), 1.0, cores));
    return num_threads() == expected && omp_get_max_threads() == expected;
  });
  expect_in_child([] {
    setenv("HWLOC_SYNTHETIC", "core:1 pu:2048", 1);
    initialize();
    return num_threads() == 1 && omp_get_max_threads() == 1;
  });
}

Cpus mask_of_new_thread() {
  Cpus mask;
  std::thread([&] { mask = thread_cpus(); }).join();
  return mask;
}

TEST_F(Threads, LeaveEveryCpuToTheProgramsOwnByDefault) {
  expect_in_child([] {
    start_two({});
    return on_worker(mask_of_new_thread) == whole && mask_of_own_worker() == whole && mask_of_new_thread() == whole;
  });
}

TEST_F(Threads, AreBoundOnRequestButTheProgramsLaterThreadsAreNot) {
  expect_in_child([] {
    start_two();
    const bool bound = on_worker() == place(1) && place(1) != whole;
    Cpus of_thread, of_its_worker;
    std::thread([&] {
      of_thread = thread_cpus();
      of_its_worker = on_worker(thread_cpus, OpenMP(2));
    }).join();
    return bound && thread_cpus() == whole && of_thread == whole && of_its_worker == whole && on_worker() == place(1);
  });
}

TEST_F(Threads, DoNotPassTheirCoreToAForkedChild) {
  expect_in_child([] {
    start_two();
    return whole == on_worker([] {
             const pid_t child = fork();
             if (child == 0) _exit(thread_cpus() == whole ? 0 : 1);
             int status = 1;
             waitpid(child, &status, 0);
             return status == 0 ? whole : Cpus();
           });
  });
}

TEST_F(Threads, TheMainThreadGoesBackToItsPlace) {
  expect_in_child([] {
    start_two();
    for (int attempt = 0; attempt < 20; ++attempt) {  // The system is free to move it again at once.
      detail::set_thread_cpus({place(1).back()});
      detail::set_thread_cpus(whole);
      const Cpus home = place(0);
      detail::openmp::prepare_fork();
      if (detail::contains(home, detail::current_cpu())) return thread_cpus() == whole;
    }
    return false;
  });
}

TEST_F(Threads, LeaveTheMaskThatTheProgramGaveItsMainThread) {
  expect_in_child([] {
    start_two();
    const Cpus own = {place(1).back()};
    detail::set_thread_cpus(own);
    return on_worker() == place(1) && thread_cpus() == own;
  });
}

TEST_F(Threads, AreSetFreeForNestedRegionsAndByFinalize) {
  expect_in_child([] {
    start_two();
    omp_set_max_active_levels(2);
    const bool free = on_worker() == whole;
    omp_set_max_active_levels(1);
    const bool bound = on_worker() == place(1) && mask_of_own_worker() == place(1);
    finalize();
    return free && bound && mask_of_own_worker() == whole;
  });
}

TEST_F(Threads, AreNotBoundIfTheUserSaysSoOrTheyAreTooMany) {
  expect_in_child([] {
    start_two(InitializationSettings().set_bind_threads(false));
    return on_worker() == whole;
  });
  expect_in_child([] {
    setenv("OMP_PROC_BIND", "false", 1);
    start_two();
    return on_worker() == whole;
  });
  expect_in_child([] {
    initialize(InitializationSettings().set_bind_threads(true).set_num_threads(static_cast<int>(whole.size()) + 1));
    return mask_of_own_worker() == whole;
  });
}

#endif

}  // namespace
}  // namespace heddle::test::threads_test
