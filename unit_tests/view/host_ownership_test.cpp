// Reference counts outside kernels, and the lifetimes of elements.
#include <gtest/gtest.h>

#include <thread>
#include <utility>

#include <heddle/core.hpp>

#include "support/host_spaces.hpp"
#include "support/views.hpp"
#include "view/counted.hpp"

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

TEST(Owners, AreNotKnownToAnUnmanagedViewWhichMayOutliveThem) {
  Vector view("v", 4);
  const View<int*, HostSpace, MemoryUnmanaged> unmanaged = view;
  const Vector managed_again = unmanaged;
  EXPECT_EQ(unmanaged.use_count(), 0);
  view = {};
  EXPECT_EQ(unmanaged.use_count() + subview(managed_again, pair(1, 2)).use_count(), 0);
  EXPECT_EQ(unmanaged.label() + managed_again.label(), "");
}

TEST(Owners, HandOverTheirReferenceInAMove) {
  Vector view = numbered(Vector("v", 2));
  const Vector replaced("replaced", 1);
  Vector second = std::move(view), third = replaced;
  third = std::move(second);
  Vector& same = third;
  third = std::move(same);
  EXPECT_EQ(third.use_count(), 1);
  EXPECT_EQ(replaced.use_count(), 1);
  EXPECT_EQ(view.use_count(), 0);  // NOLINT(bugprone-use-after-move)
  EXPECT_EQ(view.label(), "");
  EXPECT_EQ(elements_of(view), (Ints{1, 2}));
}

TEST(Owners, SurviveAssignmentFromThemselves) {
  Vector view = numbered(Vector("v", 3));
  const Vector& same = view;
  view = same;
  deep_copy(view, same);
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

HEDDLE_HOST_SUITE(HostElements);

TYPED_TEST(HostElements, LiveUntilTheLastOwnerGoes) {
  View<Counted**, TypeParam> view("counted", 300, 7);
  auto row = subview(view, 299, ALL);
  view = {};
  EXPECT_EQ(Counted::alive, 2100);
  EXPECT_EQ(row(6).value, 7);
  row = {};
  EXPECT_EQ(Counted::alive, 0);
}

TYPED_TEST(HostElements, WithoutInitializingAreNeitherConstructedNorDestroyed) {
  View<Counted*, TypeParam> view(view_alloc("raw", WithoutInitializing), 5);
  EXPECT_EQ(Counted::alive, 0);
  view = {};
  EXPECT_EQ(Counted::alive, 0);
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

}  // namespace
}  // namespace host_ownership_test
