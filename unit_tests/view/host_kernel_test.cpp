// Which Views count references inside a host kernel: all but those that the functor holds by value.
#include <atomic>
#include <utility>
#include <vector>

#include "support/host_spaces.hpp"
#include "support/views.hpp"
#include "view/counted.hpp"

namespace heddle::test::host_kernel_test {
namespace {

using Row = View<int*, HostSpace>;
using Rows = View<Row*, HostSpace>;

HEDDLE_HOST_SUITE(ViewsInKernels);

TYPED_TEST(ViewsInKernels, ElementsSwappedThroughACopyKeepTheirData) {
  const Rows rows("rows", 2);
  rows(0) = Row("first", 1000);
  rows(1) = Row("second", 1000);
  rows(0)(0) = 7;
  rows(1)(0) = 8;
  parallel_for(RangePolicy<TypeParam>(0, 1), [=](int) {
    const Row held = rows(0);
    rows(0) = rows(1);
    rows(1) = held;
  });
  EXPECT_EQ(rows(0)(0), 8);
  EXPECT_EQ(rows(1)(0), 7);
  EXPECT_EQ(rows(0).use_count(), 1);
  EXPECT_EQ(rows(1).use_count(), 1);
}

TYPED_TEST(ViewsInKernels, CopiesOfAViewCapturedByReferenceAreOwners) {
  const Row row("row", 3);
  std::vector<Row> kept(50);
  parallel_for(RangePolicy<TypeParam>(0, 50), [&](int i) { kept[i] = row; });
  EXPECT_EQ(row.use_count(), 51);
}

/// The owners of `row` that a kernel sees while it holds a subview. The functor also holds `ballast`.
template <class Space, class Ballast>
int owners_seen(const Row& row, const Ballast& ballast) {
  int most = 0;
  const auto look = [row, ballast](int i, int& seen) {
    const auto part = subview(row, pair(0, i % 2));
    seen = max(seen, ballast.empty() ? -1 : part.use_count());
  };
  parallel_reduce(RangePolicy<Space>(0, 100), look, Max<int>(most));
  return most;
}

TYPED_TEST(ViewsInKernels, SubviewsOfCapturedViewsCountNothingWhateverTheFunctor) {
  const Row row("row", 3);
  EXPECT_EQ(owners_seen<TypeParam>(row, Array<int, 1>{}), 2);
  EXPECT_EQ(owners_seen<TypeParam>(row, Array<int, 5000>{}), 2);
  EXPECT_EQ(owners_seen<TypeParam>(row, std::vector<int>(3)), 2);
  EXPECT_EQ(row.use_count(), 1);
}

HEDDLE_HOST_SUITE(InAKernel);

template <class Space, class Body>
int sum_on(int count, const Body& body) {
  int sum = 0;
  parallel_reduce(RangePolicy<Space>(0, count), body, sum);
  return sum;
}

TYPED_TEST(InAKernel, CopiesOfACapturedViewCountNoReference) {
  const Row view("v", 100);
  const int added = sum_on<TypeParam>(100, [=](int i, int& sum) {
    const Row copy = view;
    const Row::const_type part = subview(copy, pair(0, i));
    sum += part.use_count() - 2;  // The owners are `view` and the caller's lambda.
  });
  EXPECT_EQ(added, 0);
  EXPECT_EQ(view.use_count(), 1);
}

TYPED_TEST(InAKernel, AViewMayBeAllocatedCopiedAndResized) {
  const int total = sum_on<TypeParam>(50, [](int i, int& sum) {
    View<int*, TypeParam> kept;
    {
      const View<int*, TypeParam> own("own", 2);
      deep_copy(own, i);
      kept = own;
    }
    resize(kept, 3);
    sum += kept(1) + kept(2) + kept.use_count();
  });
  EXPECT_EQ(total, 49 * 50 / 2 + 50);
}

TYPED_TEST(InAKernel, AViewThatIsAllocatedAndStoredOutlivesIt) {
  using Inner = View<Counted*, TypeParam>;
  View<Inner*, TypeParam> outer("outer", 40);
  parallel_for(RangePolicy<TypeParam>(0, 40), [&](int i) { outer(i) = Inner("inner", i); });
  EXPECT_EQ(Counted::alive, 39 * 40 / 2);
  outer = {};
  EXPECT_EQ(Counted::alive, 0);
}

/// Unlike a short range, which may run on its caller alone.
template <class Space, class Body>
void on_every_thread(const Body& body) {
  parallel_for(TeamPolicy<Space>(1, Space().concurrency()), [&](const auto& team) { body(team.team_rank()); });
}

TYPED_TEST(InAKernel, CopiesOfElementsOfAViewOfViewsLeaveTheirCountsAsTheyWere) {
  constexpr int rows = 300;  // More than a worker keeps spare references for.
  const View<Row*, TypeParam> outer("outer", rows);
  for (int r = 0; r < rows; ++r) outer(r) = numbered(Row("row", 2));
  std::atomic<int> total = 0;
  on_every_thread<TypeParam>([&](int rank) {
    for (int i = 0; i < 5 * rows; ++i) {
      const Row row = outer((i / 2 * 7 + rank) % rows), again = row;
      total += again(1);
    }
  });
  EXPECT_EQ(total, TypeParam().concurrency() * 5 * rows * 2);
  for (int r = 0; r < rows; ++r) ASSERT_EQ(outer(r).use_count(), 1) << r;
}

TYPED_TEST(InAKernel, AViewThatOneThreadOwnsIsCountedExactlyAndFreedAtOnce) {
  std::atomic<int> wrong = 0;
  on_every_thread<TypeParam>([&](int) {
    for (int i = 0; i < 100; ++i) {
      Rows outer(view_alloc("outer", SequentialHostInit), 3);
      const Row inner("inner", 1);
      for (int k = 0; k < 3; ++k) outer(k) = inner;
      wrong += Rows(outer).use_count() != 2;
      wrong += outer.use_count() != 1 || inner.use_count() != 4;
      outer = {};
      wrong += inner.use_count() != 1;
    }
  });
  EXPECT_EQ(wrong, 0);
}

TYPED_TEST(InAKernel, AViewThatEveryThreadDropsIsFreedByTheEnd) {
  using Inner = View<Counted*, HostSpace>;
  const int threads = TypeParam().concurrency();
  const View<Inner**, TypeParam> outer("outer", threads, 200);
  for (int k = 0; k < 200; ++k) deep_copy(subview(outer, ALL, k), Inner("inner", 1));
  EXPECT_EQ(Counted::alive, 200);
  on_every_thread<TypeParam>([&](int rank) {
    for (int k = 0; k < 200; ++k) outer(rank, k) = {};
  });
  EXPECT_EQ(Counted::alive, 0);
}

TYPED_TEST(InAKernel, OwnersStayOwnersWhenSwappedOrNarrowed) {
  const View<Row[2], TypeParam> outer("outer");
  outer(0) = numbered(Row("a", 3));
  outer(1) = Row("b", 1);
  parallel_for(RangePolicy<TypeParam>(0, 1), [&](int) {
    std::swap(outer(0), outer(1));
    outer(1) = subview(outer(1), pair(1, 3));
  });
  EXPECT_EQ(outer(0).label(), "b");
  EXPECT_EQ(outer(1).use_count(), 1);
  EXPECT_EQ(elements_of(outer(1)), (Ints{2, 3}));
}

}  // namespace
}  // namespace heddle::test::host_kernel_test
