// parallel_for on a range.
#include <gtest/gtest.h>

#include <cstdint>
#include <type_traits>

#include <heddle/core.hpp>

#include "parallel/ranges.hpp"
#include "support/spaces.hpp"

namespace heddle::test::for_test {
namespace {

template <class V, class Index = int>
struct Visit {
  V visits;
  HEDDLE_FUNCTION void operator()(Index i) const { ++visits(i); }
};

struct Plain {};
template <int N>
struct Numbered {};

/// Each overload leaves its own mark.
template <class V>
struct Overloaded {
  V marks;
  HEDDLE_FUNCTION void operator()(int i) const { marks(i) = 1; }
  HEDDLE_FUNCTION void operator()(std::int64_t i) const { marks(i) = 2; }
  HEDDLE_FUNCTION void operator()(const Plain& /*tag*/, const int& i) const { marks(i) = 3; }
  template <int N>
  HEDDLE_FUNCTION void operator()(Numbered<N> /*tag*/, int i) const {
    marks(i) = N;
  }
};

template <class V, class Expected>
struct Generic {
  V marks;
  template <class Index>
  HEDDLE_FUNCTION void operator()(Index i) const {
    static_assert(std::is_same_v<Index, Expected>, "a generic functor is compiled for the policy's index type only");
    marks(i) = sizeof(Index);
  }
};

template <class Space>
struct NamesItsSpace : Visit<ViewFor<int*, Space>> {
  using execution_space = Space;
};

template <class V>
struct Large {
  V out;
  int table[900];
  HEDDLE_FUNCTION void operator()(int i) const { out(i) = table[i]; }
};

/// Whether elements [begin, end) hold `value`, and all others 0.
template <class V>
bool holds(const V& view, int value, int begin = 0, int end = 1 << 30) {
  const auto host = on_host(view);
  for (int i = 0; i < host.extent_int(0); ++i) {
    if (host(i) != (i >= begin && i < end ? value : 0)) return false;
  }
  return true;
}

template <class Space, class V>
void fill_by_lambda(const Space& space, const V& view, int value) {
  parallel_for(
      "fill", RangePolicy<Space>(space, 0, view.size()), HEDDLE_LAMBDA(int i) { view(i) = value; });
  space.fence();
}

HEDDLE_SPACE_SUITE(For);

HEDDLE_TEST(For, VisitsEachIndexOnceWithAnyScheduleAndChunkSize) {
  using V = ViewFor<int*, TypeParam>;
  for_many_ranges<TypeParam>([](const auto& policy) {
    const V visits("visits", policy.end() + 20);
    parallel_for(policy, Visit<V>{visits});
    EXPECT_TRUE(holds(visits, 1, policy.begin(), policy.end())) << policy.begin() << " to " << policy.end();
  });
}

HEDDLE_TEST(For, VisitsEachIndexOnceOnEveryRepeat) {
  using V = ViewFor<int*, TypeParam>;
  const V visits("visits", 301);
  for (int launch = 0; launch < 100; ++launch) parallel_for(RangePolicy<TypeParam>(0, 301), Visit<V>{visits});
  EXPECT_TRUE(holds(visits, 100));
}

HEDDLE_TEST(For, ConvertsTheIndexToWhatTheFunctorTakes) {
  using V = ViewFor<int*, TypeParam>;
  const V visits("visits", 100);
  const RangePolicy<TypeParam> policy(0, 100);
  parallel_for(policy, Visit<V, unsigned>{visits});
  parallel_for(policy, Visit<V, const std::int64_t&>{visits});
  parallel_for(policy, Visit<V, short>{visits});
  EXPECT_TRUE(holds(visits, 3));
}

HEDDLE_TEST(For, PicksTheOverloadForTheIndexTypeAndTag) {
  using V = ViewFor<int*, TypeParam>;
  const V marks("marks", 50);
  const Overloaded<V> functor{marks};
  parallel_for(RangePolicy<TypeParam, int>(0, 50), functor);
  EXPECT_TRUE(holds(marks, 1));
  parallel_for(RangePolicy<TypeParam, std::int64_t>(0, 50), functor);
  EXPECT_TRUE(holds(marks, 2));
  parallel_for(RangePolicy<TypeParam, Plain>(0, 50), functor);
  EXPECT_TRUE(holds(marks, 3));
  parallel_for(RangePolicy<Numbered<8>, TypeParam>(0, 50), functor);
  EXPECT_TRUE(holds(marks, 8));
}

HEDDLE_TEST(For, GivesAGenericFunctorThePolicysIndexType) {
  using V = ViewFor<int*, TypeParam>;
  const V marks("marks", 50);
  parallel_for(RangePolicy<TypeParam, short>(0, 50), Generic<V, short>{marks});
  EXPECT_TRUE(holds(marks, 2));
  parallel_for(RangePolicy<TypeParam, std::uint64_t>(0, 50), Generic<V, std::uint64_t>{marks});
  EXPECT_TRUE(holds(marks, 8));
}

HEDDLE_TEST(For, TakesACountInPlaceOfAPolicy) {
  const ViewFor<int*, TypeParam> visits("visits", 50);
  const NamesItsSpace<TypeParam> functor{{visits}};
  parallel_for(0, functor);
  parallel_for(40, functor);
  parallel_for("labelled", std::size_t{40}, functor);
  EXPECT_TRUE(holds(visits, 2, 0, 40));
}

HEDDLE_TEST(For, RunsALambdaOnEachPartOfAPartition) {
  const ViewFor<int*, TypeParam> out("out", 500);
  int value = 0;
  for (const TypeParam& part : Experimental::partition_space(TypeParam(), 1, 2, 1)) {
    fill_by_lambda(part, out, ++value);
    EXPECT_TRUE(holds(out, value));
  }
}

HEDDLE_TEST(For, RunsAFunctorOfSeveralKilobytes) {
  using V = ViewFor<int*, TypeParam>;
  Large<V> functor{V("out", 900), {}};
  for (int& entry : functor.table) entry = 6;
  parallel_for(RangePolicy<TypeParam>(0, 900), functor);
  EXPECT_TRUE(holds(functor.out, 6));
}

}  // namespace
}  // namespace heddle::test::for_test
