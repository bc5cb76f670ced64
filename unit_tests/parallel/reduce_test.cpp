// parallel_reduce with plain sums, results of each kind, and the functor's own init, join and final.
#include <gtest/gtest.h>

#include <climits>
#include <cstdint>

#include <heddle/core.hpp>

#include "parallel/ranges.hpp"
#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace heddle::test {

// In an unnamed namespace, nvcc would warn of the members that must not be called.
/// Members that share a name with a hook or an operator, but have other uses.
struct Lookalikes {
  HEDDLE_FUNCTION void operator()(int i, int& sum) const { sum += i; }
  HEDDLE_FUNCTION void operator()(int /*i*/, std::int64_t /*j*/) const {}
  HEDDLE_FUNCTION int init(int seed) const { return seed; }
};

namespace reduce_test {
namespace {

struct AddIndex {
  template <class T>
  HEDDLE_FUNCTION void operator()(int i, T& sum) const {
    sum += static_cast<T>(i);
  }
};

struct AddScrambled {
  HEDDLE_FUNCTION void operator()(int i, std::int64_t& whole, double& real) const {
    whole += scrambled(i);
    real += scrambled(i);
  }
};

/// It starts from its default constructor, and has the volatile overload that older programs keep.
struct Moments {
  int count = 0, sum = 0;
  HEDDLE_FUNCTION void operator+=(const Moments& other) {
    count += other.count;
    sum += other.sum;
  }
  void operator+=(const volatile Moments& other) volatile = delete;
};
struct AddMoments {
  HEDDLE_FUNCTION void operator()(int i, Moments& moments) const { moments += Moments{1, i}; }
};

struct SumAndMax {
  HEDDLE_FUNCTION void operator()(int i, int& sum, int& most) const {
    sum += i;
    most = i > most ? i : most;
  }
};

struct Least {};
struct Total {};
struct Extremes {
  HEDDLE_FUNCTION void operator()(Least /*tag*/, int i, int& least) const { least = min(least, i); }
  HEDDLE_FUNCTION void init(Least /*tag*/, int& least) const { least = 1000; }
  HEDDLE_FUNCTION void join(Least /*tag*/, int& into, const int& from) const { into = min(into, from); }
  HEDDLE_FUNCTION void final(Least /*tag*/, int& least) const { least *= 10; }

  HEDDLE_FUNCTION void operator()(const Total& /*tag*/, int i, int& sum) const { sum += i; }

  HEDDLE_FUNCTION void operator()(int i, int& most) const { most = max(most, -i); }
  HEDDLE_FUNCTION static void init(int& most) { most = -1000; }
  HEDDLE_FUNCTION static void join(int& into, const int& from) { into = max(into, from); }
  void join(volatile int& into, const volatile int& from) const = delete;
};

/// Its join does not declare the second operand const.
struct LaxMax {
  HEDDLE_FUNCTION void operator()(int i, int& most) const { most = max(most, i); }
  HEDDLE_FUNCTION void join(int& into, int& from) const { into = max(into, from); }
};

template <class V>
struct StoreMean {
  V mean;
  HEDDLE_FUNCTION void operator()(int i, double& sum) const { sum += i; }
  HEDDLE_FUNCTION void final(double& sum) const { mean() = sum / 100 + 1; }
};

/// What generic lambdas are, which nvcc does not allow as kernels.
struct AnyIndexAndSum {
  HEDDLE_FUNCTION void operator()(auto i, auto& sum) const { sum += static_cast<int>(i); }
};
struct Forwarder {
  HEDDLE_FUNCTION void operator()(int i, auto&&... sum) const { AddIndex()(i, static_cast<decltype(sum)>(sum)...); }
};

HEDDLE_SPACE_SUITE(Reduce);

HEDDLE_TEST(Reduce, MatchesAPlainLoopWithAnyScheduleAndChunkSize) {
  for_many_ranges<TypeParam>([](const auto& policy) {
    std::int64_t expected = 0, whole = 99;
    double real = 99;
    for (int i = policy.begin(); i < policy.end(); ++i) expected += scrambled(i);
    parallel_reduce(policy, AddScrambled(), whole, real);
    EXPECT_TRUE(whole == expected && real == static_cast<double>(expected)) << policy.begin() << " to " << policy.end();
  });
}

HEDDLE_TEST(Reduce, OverwritesTheResultEvenForAnEmptyRange) {
  int sum = 99;
  parallel_reduce("labelled", RangePolicy<TypeParam>(0, 100), AddIndex(), sum);
  EXPECT_EQ(sum, 4950);
  parallel_reduce(RangePolicy<TypeParam>(7, 7), AddIndex(), sum);
  EXPECT_EQ(sum, 0);
}

HEDDLE_TEST(Reduce, SumsAnyTypeWithPlusEquals) {
  Moments moments{5, 5};
  parallel_reduce(RangePolicy<TypeParam>(0, 100), AddMoments(), moments);
  EXPECT_TRUE(moments.count == 100 && moments.sum == 4950);
  complex<double> z;
  parallel_reduce(RangePolicy<TypeParam>(0, 100), AddIndex(), z);
  EXPECT_TRUE(z == complex<double>(4950, 0));
}

HEDDLE_TEST(Reduce, TakesGenericFunctors) {
  int by_reference = 0, forwarded = 0;
  parallel_reduce(RangePolicy<TypeParam>(0, 100), AnyIndexAndSum(), by_reference);
  parallel_reduce(RangePolicy<TypeParam>(0, 100), Forwarder(), forwarded);
  EXPECT_TRUE(by_reference == 4950 && forwarded == 4950);
}

HEDDLE_TEST(Reduce, StoresIntoAViewOrOneOfItsElements) {
  const ViewFor<int*, TypeParam> sums("sums", 3);
  parallel_reduce(RangePolicy<TypeParam>(0, 100), AddIndex(), subview(sums, 1));
  const auto host = on_host(sums);
  EXPECT_TRUE(host(0) == 0 && host(1) == 4950 && host(2) == 0);
}

HEDDLE_TEST(Reduce, RefusesAViewThatIsNotAllocated) {
  const ViewFor<int, TypeParam> none;
  const RangePolicy<TypeParam> policy(0, 100);
  EXPECT_TRUE(fails_with([&] { parallel_reduce("norm", policy, AddIndex(), none); }, {"\"norm\"", "holds 0"}));
  EXPECT_TRUE(fails_with([&] { parallel_reduce("norm", policy, AddIndex(), Sum(none)); }, {"\"norm\"", "allocated"}));
}

HEDDLE_TEST(Reduce, GivesSeveralResultsAtOnce) {
  int most = 0;
  const ViewFor<int, TypeParam> sum("sum");
  parallel_reduce(RangePolicy<TypeParam>(0, 100), SumAndMax(), sum, Max<int>(most));
  EXPECT_TRUE(on_host(sum)() == 4950 && most == 99);
  parallel_reduce(RangePolicy<TypeParam>(3, 3), SumAndMax(), sum, Max<int>(most));
  EXPECT_TRUE(on_host(sum)() == 0 && most == INT_MIN);
}

HEDDLE_TEST(Reduce, UsesTheHooksThatTakeTheTag) {
  int least = 0;
  parallel_reduce(RangePolicy<TypeParam, Least>(4, 300), Extremes(), least);
  EXPECT_EQ(least, 40);
}

HEDDLE_TEST(Reduce, RunsInitAndFinalForAnEmptyRange) {
  int least = 0;
  parallel_reduce(RangePolicy<TypeParam, Least>(4, 4), Extremes(), least);
  EXPECT_EQ(least, 10000);
}

HEDDLE_TEST(Reduce, UsesStaticHooksAndIgnoresVolatileOnes) {
  int most = 0;
  parallel_reduce(RangePolicy<TypeParam>(4, 300), Extremes(), most);
  EXPECT_EQ(most, -4);
}

HEDDLE_TEST(Reduce, IsASumUnderATagThatHasNoHooksOfItsOwn) {
  int sum = 0;
  parallel_reduce(RangePolicy<TypeParam, Total>(0, 100), Extremes(), sum);
  EXPECT_EQ(sum, 4950);
}

HEDDLE_TEST(Reduce, UsesAJoinWhoseSecondOperandIsNotConst) {
  int most = 0;
  parallel_reduce(RangePolicy<TypeParam>(0, 300), LaxMax(), most);
  EXPECT_EQ(most, 299);
}

HEDDLE_TEST(Reduce, PrefersAReducerToTheFunctorsHooks) {
  int least = 0;
  parallel_reduce(RangePolicy<TypeParam, Least>(2000, 2300), Extremes(), Min<int>(least));
  EXPECT_EQ(least, 2000);
}

HEDDLE_TEST(Reduce, NeedsNoResultIfTheFunctorHasAFinal) {
  using V = ViewFor<double, TypeParam>;
  const V mean("mean");
  parallel_reduce(RangePolicy<TypeParam>(0, 100), StoreMean<V>{mean});
  EXPECT_EQ(on_host(mean)(), 50.5);
}

HEDDLE_TEST(Reduce, IgnoresMembersWithOtherUses) {
  int sum = 0;
  parallel_reduce(RangePolicy<TypeParam>(0, 100), Lookalikes(), sum);
  EXPECT_EQ(sum, 4950);
}

}  // namespace
}  // namespace reduce_test
}  // namespace heddle::test
