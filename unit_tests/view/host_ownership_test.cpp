// Reference counts, in and outside kernels on the host, and the lifetimes of elements.
#include <gtest/gtest.h>

#include <atomic>
#include <string>
#include <thread>
#include <utility>

#include <heddle/core.hpp>

#include "support/host_spaces.hpp"
#include "support/views.hpp"

namespace host_ownership_test {
namespace {

using namespace heddle;
using namespace heddle::test;

using Vector = View<int*, HostSpace>;

TEST(Owners, AreCountedThroughCopiesConversionsAndSubviews) {
  const Vector view("v", 4);
  {
    const Vector copy = view;
    const View<const int[4], LayoutLeft, HostSpace> converted = view;
    const auto part = subview(view, pair(1, 2));
    EXPECT_EQ(view.use_count(), 4);
  }
  EXPECT_EQ(view.use_count(), 1);
}

TEST(Owners, DoNotIncludeAnUnmanagedViewOrItsCopies) {
  const Vector view("v", 4);
  const View<int*, HostSpace, MemoryUnmanaged> unmanaged = view;
  const Vector managed_again = unmanaged;
  EXPECT_EQ(view.use_count(), 1);
  EXPECT_EQ(managed_again.data(), view.data());
}

TEST(Owners, RemainUsableAfterAMove) {
  Vector view = numbered(Vector("v", 2));
  {
    Vector second = std::move(view), third;
    third = std::move(second);
    EXPECT_EQ(third.use_count(), 3);
  }
  EXPECT_EQ(view.use_count(), 1);  // NOLINT(bugprone-use-after-move)
  EXPECT_EQ(elements_of(view), (Ints{1, 2}));
}

TEST(Owners, SurviveAssignmentFromThemselves) {
  Vector view = numbered(Vector("v", 3));
  const Vector& same = view;
  view = same;
  deep_copy(view, same);
  view = View<int*, HostSpace, MemoryUnmanaged>(view);
  view = subview(view, pair(1, 3));
  EXPECT_EQ(view.use_count(), 1);
  EXPECT_EQ(elements_of(view), (Ints{2, 3}));
}

TEST(Owners, AreLeftByAssignData) {
  const Vector view("v", 2);
  Vector other = view;
  int data[] = {7, 8};
  other.assign_data(data);
  EXPECT_EQ(view.use_count(), 1);
  EXPECT_EQ(elements_of(other), (Ints{7, 8}));
}

TEST(Owners, AreCountedFromSeveralThreadsAtOnce) {
  const Vector view("v", 1);
  const auto copy_often = [&] {
    for (int i = 0; i < 20000; ++i) Vector(view).data();
  };
  std::thread other(copy_often);
  copy_often();
  other.join();
  EXPECT_EQ(view.use_count(), 1);
}

struct Node {
  Node() = default;
  ~Node() { next = {}; }
  View<Node*, HostSpace> next;
};

TEST(Owners, MayBeAssignedAViewThatOnlyTheirOwnElementHolds) {
  View<Node*, HostSpace> node("head", 1);
  node(0).next = View<Node*, HostSpace>("tail", 5);
  const Node* const tail = node(0).next.data();
  node = node(0).next;
  EXPECT_EQ(node.data(), tail);
  EXPECT_EQ(node.size(), 5U);
}

TEST(Equality, MeansTheSameElementsInTheSameShape) {
  const Vector view("v", 4);
  EXPECT_TRUE(view == Vector::const_type(view));
  EXPECT_TRUE(view != Vector("v", 4));
  EXPECT_TRUE(view != subview(view, pair(0, 3)));
}

std::atomic<int> alive;

struct Counted {
  Counted() { ++alive; }
  Counted(const Counted&) = delete;
  ~Counted() { --alive; }
  int value = 7;
};

HEDDLE_HOST_SUITE(HostElements);

TYPED_TEST(HostElements, LiveUntilTheLastOwnerGoes) {
  View<Counted**, TypeParam> view("counted", 300, 7);
  auto row = subview(view, 299, ALL);
  view = {};
  EXPECT_EQ(alive, 2100);
  EXPECT_EQ(row(6).value, 7);
  row = {};
  EXPECT_EQ(alive, 0);
}

TYPED_TEST(HostElements, WithoutInitializingAreNeitherConstructedNorDestroyed) {
  View<Counted*, TypeParam> view(view_alloc("raw", WithoutInitializing), 5);
  EXPECT_EQ(alive, 0);
  view = {};
  EXPECT_EQ(alive, 0);
}

TEST(ElementsInSequence, AreConstructedInOrderOnTheCaller) {
  static int made;
  struct Numbered {
    int number = made++;
    std::thread::id maker = std::this_thread::get_id();
  };
  made = 0;
  const View<Numbered*, HostSpace> view(view_alloc("in order", SequentialHostInit), 5000);
  int right = 0;
  for (int i = 0; i < 5000; ++i) right += view(i).number == i && view(i).maker == std::this_thread::get_id();
  EXPECT_EQ(right, 5000);
}

TEST(ViewOfViews, CountsItsElementsThroughAResize) {
  const Vector in("in", 3);
  View<Vector*, HostSpace> outer(view_alloc("outer", SequentialHostInit), 4);
  for (int i = 0; i < 4; ++i) outer(i) = in;
  EXPECT_EQ(in.use_count(), 5);
  resize(view_alloc(SequentialHostInit), outer, 2);
  EXPECT_EQ(in.use_count(), 3);
  outer = {};
  EXPECT_EQ(in.use_count(), 1);
}

HEDDLE_HOST_SUITE(ViewOfViewsOn);

TYPED_TEST(ViewOfViewsOn, CountsItsElementsThroughFillCopyAndRealloc) {
  const Vector in("in", 3);
  View<Vector*, TypeParam> first("first", 5000), second("second", 5000);
  deep_copy(first, in);
  deep_copy(second, first);
  EXPECT_EQ(in.use_count(), 10001);
  realloc(first, 5000);
  EXPECT_EQ(in.use_count(), 5001);
  second = {};
  EXPECT_EQ(in.use_count(), 1);
}

HEDDLE_HOST_SUITE(InAKernel);

template <class Space, class Body>
int sum_on(int count, const Body& body) {
  int sum = 0;
  parallel_reduce(RangePolicy<Space>(0, count), body, sum);
  return sum;
}

TYPED_TEST(InAKernel, CopiesOfACapturedViewCountNoReference) {
  const Vector view("v", 100);
  const int added = sum_on<TypeParam>(100, [=](int i, int& sum) {
    const Vector copy = view;
    const Vector::const_type part = subview(copy, pair(0, i));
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
  EXPECT_EQ(alive, 39 * 40 / 2);
  outer = {};
  EXPECT_EQ(alive, 0);
}

/// Unlike a short range, which may run on its caller alone.
template <class Space, class Body>
void on_every_thread(const Body& body) {
  parallel_for(TeamPolicy<Space>(1, Space().concurrency()), [&](const auto& team) { body(team.team_rank()); });
}

TYPED_TEST(InAKernel, CopiesOfElementsOfAViewOfViewsLeaveTheirCountsAsTheyWere) {
  constexpr int rows = 300;  // More than a worker keeps spare references for.
  const View<Vector*, TypeParam> outer("outer", rows);
  for (int r = 0; r < rows; ++r) outer(r) = numbered(Vector("row", 2));
  std::atomic<int> total = 0;
  on_every_thread<TypeParam>([&](int rank) {
    for (int i = 0; i < 5 * rows; ++i) {
      const Vector row = outer((i / 2 * 7 + rank) % rows), again = row;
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
      View<Vector*, HostSpace> outer(view_alloc("outer", SequentialHostInit), 3);
      const Vector inner("inner", 1);
      for (int k = 0; k < 3; ++k) outer(k) = inner;
      wrong += View<Vector*, HostSpace>(outer).use_count() != 2;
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
  EXPECT_EQ(alive, 200);
  on_every_thread<TypeParam>([&](int rank) {
    for (int k = 0; k < 200; ++k) outer(rank, k) = {};
  });
  EXPECT_EQ(alive, 0);
}

TYPED_TEST(InAKernel, OwnersStayOwnersWhenSwappedOrNarrowed) {
  const View<Vector[2], TypeParam> outer("outer");
  outer(0) = numbered(Vector("a", 3));
  outer(1) = Vector("b", 1);
  parallel_for(RangePolicy<TypeParam>(0, 1), [&](int) {
    std::swap(outer(0), outer(1));
    outer(1) = subview(outer(1), pair(1, 3));
  });
  EXPECT_EQ(outer(0).label(), "b");
  EXPECT_EQ(outer(1).use_count(), 1);
  EXPECT_EQ(elements_of(outer(1)), (Ints{2, 3}));
}

}  // namespace
}  // namespace host_ownership_test
