// Which threads run a launch, where a program can rely on that.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include <heddle/containers/scatter_view.hpp>
#include <heddle/core.hpp>

#if defined(HEDDLE_ENABLE_OPENMP) && !defined(__NVCC__)

namespace heddle::test::host_threads_test {
namespace {

using Team = TeamPolicy<OpenMP>::member_type;
/// Enough for a kernel that is cheap to prove so.
constexpr int launches = 12;

struct Wide {
  void operator+=(const Wide& other) { terms[99] += other.terms[99]; }
  bool operator==(const Wide& other) const { return terms[99] == other.terms[99]; }
  float terms[100] = {};
};
struct Owning {
  void operator+=(const Owning& other) { sum += other.sum; }
  bool operator==(const Owning& other) const { return sum == other.sum; }
  float sum = 0;
  std::string memory;
};

float term(int i) { return 1.0F / static_cast<float>(i + 3); }
void add(int& value, int i) { value += i; }
void add(float& value, int i) { value += term(i); }
void add(Wide& value, int i) { value.terms[99] += term(i); }
void add(Owning& value, int i) { value.sum += term(i); }

struct NoteThread {
  void operator()(int i) const { threads[i] = OpenMP::impl_hardware_thread_id(); }
  void operator()(const Team& team) const { (*this)(team.league_rank()); }
  template <class T>
  void operator()(int i, T& value, bool final = true) const {
    if (final) (*this)(i);
    add(value, i);
  }
  template <class T>
  void operator()(const Team& team, T& value) const {
    (*this)(team.league_rank(), value);
  }
  int* threads;
};

/// Whether launch(functor) gives iteration i to thread i, every time.
template <class Launch>
bool reaches_each_thread(int threads, const Launch& launch) {
  std::vector<int> each(static_cast<std::size_t>(threads));
  std::iota(each.begin(), each.end(), 0);
  for (int again = 0; again < (threads > 3 ? 2 : launches); ++again) {
    std::vector<int> seen(each.size(), -1);
    launch(NoteThread{seen.data()});
    if (seen != each) return false;
  }
  return true;
}

TEST(OneIterationForEachThread, ReachesEachInAnyPolicy) {
  for (const int threads : {2, 3, 70}) {
    const OpenMP space(threads);
    const auto reaches = [&](const auto& policy) {
      return reaches_each_thread(threads, [&](const NoteThread& functor) { parallel_for(policy, functor); });
    };
    EXPECT_TRUE(reaches(RangePolicy<OpenMP, int>(space, 0, threads)));
    EXPECT_TRUE(reaches(RangePolicy<OpenMP, int, Schedule<Dynamic>>(space, 0, threads, ChunkSize(4))));
    EXPECT_TRUE(reaches_each_thread(threads, [&](const NoteThread& note) {
      parallel_for(MDRangePolicy<OpenMP, int, Rank<2>>(space, {0, 0}, {threads, 1}), [note](int i, int) { note(i); });
    }));
    EXPECT_TRUE(reaches(TeamPolicy<OpenMP>(space, threads, 1)));
  }
}

template <class T>
void expect_each_thread_and_the_same_bits(int threads) {
  const auto check = [&](const auto& launch) {
    T alone{}, together{};
    std::vector<int> ignored(static_cast<std::size_t>(threads));
    launch(OpenMP(1), NoteThread{ignored.data()}, alone);
    const OpenMP space(threads);
    EXPECT_TRUE(reaches_each_thread(threads, [&](const NoteThread& functor) { launch(space, functor, together); }));
    EXPECT_TRUE(together == alone) << threads << " threads, a value of " << sizeof(T) << " bytes";
  };
  check([&](const OpenMP& space, const NoteThread& functor, T& result) {
    parallel_reduce(RangePolicy<OpenMP, int>(space, 0, threads), functor, result);
  });
  check([&](const OpenMP& space, const NoteThread& functor, T& result) {
    parallel_reduce(TeamPolicy<OpenMP>(space, threads, 1), functor, result);
  });
  check([&](const OpenMP& space, const NoteThread& functor, T& result) {
    parallel_scan(RangePolicy<OpenMP, int>(space, 0, threads), functor, result);
  });
}

TEST(OneIterationForEachThread, ReachesEachInAReductionOrScanAndKeepsItsBits) {
  for (const int threads : {2, 3, 70}) {
    expect_each_thread_and_the_same_bits<int>(threads);
    expect_each_thread_and_the_same_bits<float>(threads);
    expect_each_thread_and_the_same_bits<Wide>(threads);
    expect_each_thread_and_the_same_bits<Owning>(threads);
  }
  expect_each_thread_and_the_same_bits<float>(300);  // Its leaves are long enough for lanes.
}

template <class Held>
bool always_forks(const Held& held) {
  const OpenMP space(2);
  std::vector<int> seen(16);
  const auto note = [held, &seen](int i) {
    if constexpr (std::is_pointer_v<Held>) held->release(held->acquire());
    seen[i] = OpenMP::impl_hardware_thread_id();
  };
  for (int again = 0; again < 5 * launches; ++again) {
    parallel_for(RangePolicy<OpenMP, int>(space, 0, 16), note);
    if (std::count(seen.begin(), seen.end(), 1) != 8) return false;
  }
  return true;
}

TEST(ACheapKernel, ForksEveryTimeIfItKeepsSomethingForEachThread) {
  const Experimental::UniqueToken<OpenMP> token(2);
  EXPECT_TRUE(always_forks(token));
  EXPECT_TRUE(always_forks(&token));
  EXPECT_TRUE(always_forks(Experimental::create_scatter_view(View<int*, OpenMP>("bins", 4))));
}

}  // namespace
}  // namespace heddle::test::host_threads_test

#endif
