// What functors and their values may do on the host: own memory, and throw.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include <heddle/core.hpp>

#include "support/errors.hpp"
#include "support/host_spaces.hpp"

namespace heddle::test::host_functor_test {
namespace {

struct SumOfMap {
  std::map<int, int> map;
  void operator()(int /*i*/, int& sum) const {
    for (const auto& entry : map) sum += entry.second;
  }
};

struct MoveOnly {
  std::unique_ptr<int> step;
  void operator()(int /*i*/, int& sum) const { sum += *step; }
};

struct HighestUseCount {
  View<int*, HostSpace> view;
  void operator()(int /*i*/, int& most) const {
    const View<int*, HostSpace> copy = view;
    most = max(most, copy.use_count());
  }
};

/// Text that counts how many of its kind are alive.
struct Counted {
  static inline std::atomic<int> alive{0};
  static inline int most_alive = 0;
  Counted() { atomic_max(&most_alive, ++alive); }
  Counted(const Counted& other) : Counted() { text = other.text; }
  Counted& operator=(const Counted&) = default;
  ~Counted() { --alive; }
  void operator+=(const Counted& other) { text += other.text; }
  std::string text;
};

char letter(int i) { return static_cast<char>('a' + i % 26); }

struct Spell {
  int throws_at = -1;
  std::size_t* lengths = nullptr;
  void operator()(int i, Counted& word) const {
    if (i == throws_at) throw std::runtime_error("no letter");
    word.text += letter(i);
  }
  void operator()(int i, Counted& word, bool final) const {
    (*this)(i, word);
    if (final && lengths != nullptr) lengths[i] = word.text.size();
  }
};

std::string spelled(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += letter(i);
  return text;
}

struct alignas(256) Aligned {
  int misaligned = 0;
  void operator+=(const Aligned& other) { misaligned += other.misaligned; }
};
struct CheckAlignment {
  void operator()(int /*i*/, Aligned& value) const {
    void* volatile address = &value;  // Or the compiler would assume the answer.
    value.misaligned += reinterpret_cast<std::uintptr_t>(address) % 256 != 0 ? 1 : 0;
  }
};

/// No std::exception.
struct Trouble {
  int index;
};

/// Throws at the indices in [from, to). A scan throws in one of its passes only.
struct Thrower {
  int from, to;
  bool in_final_pass = true;
  void operator()(int i) const {
    if (i >= from && i < to) throw Trouble{i};
  }
  void operator()(int i, double& sum) const {
    (*this)(i);
    sum += 1;
  }
  void operator()(int i, auto& sum, bool final) const {
    if (final == in_final_pass) (*this)(i);
    sum += 1;
  }
};

template <class Launch>
int index_thrown(const Launch& launch) {
  try {
    launch();
  } catch (const Trouble& trouble) {
    return trouble.index;
  }
  return -1;
}

struct ThrowingJoin {
  void operator()(int /*i*/, int& count) const { ++count; }
  void join(int& /*into*/, const int& /*from*/) const { throw std::runtime_error("no join"); }
};

HEDDLE_HOST_SUITE(HostFunctor);

TYPED_TEST(HostFunctor, MayHoldAMap) {
  int sum = 0;
  parallel_reduce(RangePolicy<TypeParam>(0, 1000), SumOfMap{{{1, 5}, {2, 7}}}, sum);
  EXPECT_EQ(sum, 12000);
}

TYPED_TEST(HostFunctor, MayBeAGenericLambda) {
  int by_reference = 0, forwarded = 0;
  const RangePolicy<TypeParam> policy(0, 100);
  const auto add = [](auto i, auto& sum) { sum += static_cast<int>(i); };
  parallel_reduce(policy, add, by_reference);
  parallel_reduce(
      policy, [=](int i, auto&&... sum) { add(i, static_cast<decltype(sum)>(sum)...); }, forwarded);
  EXPECT_TRUE(by_reference == 4950 && forwarded == 4950);
}

TYPED_TEST(HostFunctor, NeedNotBeCopyable) {
  int sum = 0;
  parallel_reduce(RangePolicy<TypeParam>(0, 1000), MoveOnly{std::make_unique<int>(3)}, sum);
  EXPECT_EQ(sum, 3000);
}

TYPED_TEST(HostFunctor, CopiesAViewWithoutCountingAReference) {
  const HighestUseCount functor{View<int*, HostSpace>("view", 1)};
  int most = 0;
  parallel_reduce(RangePolicy<TypeParam>(0, 1000), functor, Max(most));
  EXPECT_EQ(most, 1);
  const View<int*, HostSpace> after = functor.view;
  EXPECT_EQ(after.use_count(), 2);
}

/// Its pointer aims at its own buffer, as that of a short std::string does.
struct PointsIntoItself {
  PointsIntoItself(const View<double*, HostSpace>& given) : out(given) {}
  PointsIntoItself(const PointsIntoItself& other) : out(other.out) {}
  void operator()(int i) const { *data = i, out(i) = buffer; }
  View<double*, HostSpace> out;
  mutable double buffer = 0;
  double* data = &buffer;
};

TYPED_TEST(HostFunctor, MayPointIntoItself) {
  const View<double*, HostSpace> out("out", 64);
  const auto one_thread = Experimental::partition_space(TypeParam(), 0, 1)[0];
  parallel_for(RangePolicy<TypeParam>(one_thread, 0, 64), PointsIntoItself(out));
  for (int i = 0; i < 64; ++i) ASSERT_EQ(out(i), i);
}

/// Counts under a lock, and reports the count from `final`.
struct CountUnderLock {
  CountUnderLock() = default;
  CountUnderLock(const CountUnderLock& other) noexcept : count(other.count) {}
  void operator()(int /*i*/, int& /*unused*/) const {
    const std::scoped_lock lock(mutex);
    ++count;
  }
  void final(int& value) const { value = count; }
  mutable std::mutex mutex;
  mutable int count = 0;
};

TYPED_TEST(HostFunctor, HasOneMutableMemberForAWholeLaunchAndANewOneForTheNext) {
  const CountUnderLock functor;
  for (int again = 0; again < 2; ++again) {
    int count = 0;
    parallel_reduce(RangePolicy<TypeParam>(0, 200000), functor, count);
    EXPECT_EQ(count, 200000);
  }
}

HEDDLE_HOST_SUITE(HostValue);

TYPED_TEST(HostValue, IsJoinedInOrderAndDestroyed) {
  for (const int count : {0, 1, 100, 5003}) {
    Counted word;
    parallel_reduce(RangePolicy<TypeParam, Schedule<Dynamic>>(0, count), Spell(), word);
    EXPECT_TRUE(word.text == spelled(count) && Counted::alive == 1) << count;
  }
}

TYPED_TEST(HostValue, IsScannedInOrderAndDestroyed) {
  Counted word;
  std::vector<std::size_t> lengths(2003);
  parallel_scan(RangePolicy<TypeParam>(0, 2003), Spell{-1, lengths.data()}, word);
  EXPECT_TRUE(word.text == spelled(2003) && Counted::alive == 1);
  std::size_t expected = 0, wrong = 0;
  for (const std::size_t length : lengths) wrong += length == ++expected ? 0 : 1;
  EXPECT_EQ(wrong, 0U);
}

TYPED_TEST(HostValue, ThatOwnsMemoryIsHeldAFewTimesByEachThread) {
  const int threads = TypeParam().concurrency();
  const auto idle = [](const auto& /*iteration*/, Counted& /*word*/, auto... /*final*/) {};
  Counted word;
  Counted::most_alive = 0;
  parallel_reduce(RangePolicy<TypeParam>(0, 1 << 20), idle, word);
  parallel_reduce(RangePolicy<TypeParam, Schedule<Dynamic>>(0, 1 << 20), idle, word);
  EXPECT_LE(Counted::most_alive, 2 * threads + 2);
  parallel_scan(RangePolicy<TypeParam>(0, 1 << 20), idle, word);
  EXPECT_LE(Counted::most_alive, 2 * threads + 5);
  parallel_reduce(TeamPolicy<TypeParam>(1000, 3), idle, word);
  EXPECT_LE(Counted::most_alive, 4 * threads + 5);
}

TYPED_TEST(HostValue, IsDestroyedWhenTheFunctorThrows) {
  Counted word;
  const RangePolicy<TypeParam> policy(0, 2003);
  EXPECT_TRUE(fails_with([&] { parallel_reduce(policy, Spell{1500}, word); }, {"no letter"}));
  EXPECT_TRUE(fails_with([&] { parallel_scan(policy, Spell{1500}, word); }, {"no letter"}));
  const auto in_teams = [](const auto& team, Counted& own) { Spell{1500}(team.league_rank() + team.team_rank(), own); };
  EXPECT_TRUE(fails_with([&] { parallel_reduce(TeamPolicy<TypeParam>(2003, 3), in_teams, word); }, {"no letter"}));
  EXPECT_TRUE(word.text.empty() && Counted::alive == 1);
}

TYPED_TEST(HostValue, KeepsItsAlignment) {
  Aligned value{99};
  parallel_reduce(RangePolicy<TypeParam>(0, 500), CheckAlignment(), value);
  EXPECT_EQ(value.misaligned, 0);
}

HEDDLE_HOST_SUITE(Exception);

TYPED_TEST(Exception, ReachesTheCallerAndLeavesTheResult) {
  const RangePolicy<TypeParam> policy(0, 70000);
  const RangePolicy<TypeParam, Schedule<Dynamic>> dynamic(0, 70000);
  double result = 99;
  for (const int at : {0, 35001, 69999}) {
    const Thrower thrower{at, at + 1};
    EXPECT_EQ(index_thrown([&] { parallel_for(policy, thrower); }), at);
    EXPECT_EQ(index_thrown([&] { parallel_for(dynamic, thrower); }), at);
    EXPECT_EQ(index_thrown([&] { parallel_reduce(policy, thrower, result); }), at);
    EXPECT_EQ(index_thrown([&] { parallel_scan(policy, thrower, result); }), at);
  }
  EXPECT_EQ(result, 99);
}

#ifdef HEDDLE_ENABLE_OPENMP
TEST(ExceptionInATrialPass, StopsTheThreadsThatWaitForIt) {
  for (const int threads : {3, 6}) {
    const RangePolicy<OpenMP> policy(OpenMP(threads), 0, threads);
    const Thrower early{1, 2, false};
    double real = 0;
    long integer = 0;
    EXPECT_EQ(index_thrown([&] { parallel_scan(policy, early, real); }), 1);
    EXPECT_EQ(index_thrown([&] { parallel_scan(policy, early, integer); }), 1);
  }
}
#endif

TYPED_TEST(Exception, FromEveryThreadGivesOneAndLeavesTheSpaceUsable) {
  const RangePolicy<TypeParam> policy(0, 1000);
  EXPECT_GE(index_thrown([&] { parallel_for(policy, Thrower{0, 1000}); }), 0);
  double count = 0;
  parallel_reduce(policy, Thrower{0, 0}, count);
  EXPECT_EQ(count, 1000);
  EXPECT_TRUE(fails_with([] { parallel_for(RangePolicy<TypeParam>(9, 4), Thrower{0, 0}); }, {"9"}));
}

TYPED_TEST(Exception, FromAJoinReachesTheCaller) {
  const RangePolicy<TypeParam> policy(0, 70000);
  int count = 0;
  EXPECT_TRUE(fails_with([&] { parallel_reduce(policy, ThrowingJoin(), count); }, {"no join"}));
}

}  // namespace
}  // namespace heddle::test::host_functor_test
