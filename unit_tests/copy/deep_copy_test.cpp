// deep_copy and local_deep_copy on small cases.
#include <gtest/gtest.h>

#include <cstring>

#include <string>
#include <vector>

#include <heddle/core.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace deep_copy_test {
namespace {

using namespace heddle;
using namespace heddle::test;

HEDDLE_SPACE_SUITE(DeepCopy);

HEDDLE_TEST(DeepCopy, ConvertsLayoutAndElementType) {
  const auto from = numbered(View<int* [3], LayoutRight, TypeParam>("from", 2));
  const View<double**, LayoutLeft, TypeParam> to("to", 2, 3);
  deep_copy(to, View<const int**, LayoutRight, TypeParam>(from));
  EXPECT_EQ(elements_of(to), (std::vector<double>{1, 2, 3, 4, 5, 6}));
}

HEDDLE_TEST(DeepCopy, RunsOnTheInstanceGiven) {
  const auto instance = Experimental::partition_space(TypeParam(), 1, 1)[1];
  const View<int*, TypeParam> from("from", 3), to("to", 3);
  int last = 0;
  deep_copy(instance, from, 5);
  deep_copy(instance, to, from);
  deep_copy(instance, last, subview(to, 2));
  instance.fence();
  EXPECT_EQ(last, 5);
}

HEDDLE_TEST(DeepCopy, MovesAValueIntoAndOutOfRankZero) {
  const View<double, TypeParam> view("v");
  double value = 0;
  deep_copy(view, 3);
  deep_copy(value, View<const double, TypeParam>(view));
  EXPECT_EQ(value, 3);
}

HEDDLE_TEST(DeepCopy, FillsOnlyTheSliceGiven) {
  const View<int**, TypeParam> view("v", 3, 3);
  deep_copy(subview(view, pair(1, 3), pair(0, 2)), 7);
  EXPECT_EQ(elements_of(view), (Ints{0, 0, 0, 7, 7, 0, 7, 7, 0}));
}

HEDDLE_TEST(DeepCopy, GoesBetweenInterleavedColumns) {
  const auto view = numbered(View<int**, LayoutRight, TypeParam>("v", 3, 2));
  deep_copy(subview(view, ALL, 1), subview(view, ALL, 0));
  EXPECT_EQ(elements_of(view), (Ints{1, 1, 3, 3, 5, 5}));
}

HEDDLE_TEST(DeepCopy, BringsAStridedColumnToTheHost) {
  const View<int*, HostSpace> column("column", 3);
  deep_copy(column, subview(numbered(View<int**, LayoutRight, TypeParam>("v", 3, 2)), ALL, 1));
  EXPECT_EQ(elements_of(column), (Ints{2, 4, 6}));
}

HEDDLE_TEST(DeepCopy, AcceptsEmptyAndDefaultViews) {
  using V = View<int**, TypeParam>;
  const V to("to", 0, 5);
  EXPECT_NO_THROW((deep_copy(to, V("from", 0, 5)), deep_copy(to, 1), deep_copy(V(), V()), deep_copy(V(), 1)));
}

HEDDLE_TEST(DeepCopy, OfUnequalExtentsNamesBothAndChangesNothing) {
  const auto a = numbered(View<int*, TypeParam>("a", 4));
  const View<int*, TypeParam> b("b", 6);
  EXPECT_TRUE(fails_with([&] { deep_copy(a, b); }, {"from \"b\" (6)", "to \"a\" (4)"}));
  EXPECT_EQ(elements_of(a), (Ints{1, 2, 3, 4}));
}

HEDDLE_TEST(DeepCopy, BetweenOverlappingSlicesFailsAndChangesNothing) {
  const auto view = numbered(View<int*, TypeParam>("rho", 8));
  EXPECT_TRUE(
      fails_with([&] { deep_copy(subview(view, pair(2, 8)), subview(view, pair(0, 6))); }, {"\"rho\"", "overlap"}));
  EXPECT_EQ(elements_of(view), (Ints{1, 2, 3, 4, 5, 6, 7, 8}));
}

HEDDLE_TEST(DeepCopy, BetweenAnAllocatedViewAndOneThatIsNotIsAnError) {
  const View<double[3], TypeParam> made("rho"), missing;
  EXPECT_TRUE(fails_with([&] { deep_copy(made, missing); }, {"\"rho\"", "the source is not allocated"}));
  EXPECT_TRUE(fails_with([&] { deep_copy(missing, made); }, {"\"rho\"", "the destination is not allocated"}));
}

using Matrix = View<int**, LayoutRight, HostSpace>;

TEST(HostCopy, NeedsEqualExtentsEvenWhereTheSizesAgree) {
  EXPECT_TRUE(fails_with([] { deep_copy(Matrix("a", 2, 3), Matrix("b", 3, 2)); }, {"2 x 3", "3 x 2", "dimension 0"}));
  EXPECT_TRUE(fails_with([] { deep_copy(Matrix("a", 0, 3), Matrix("b", 0, 2)); }, {"0 x 3", "0 x 2", "dimension 1"}));
  EXPECT_TRUE(fails_with([] { deep_copy(Matrix(), Matrix("b", 3, 2)); }, {"0 x 0", "3 x 2"}));
}

TEST(HostCopy, RefusesATransposeInPlace) {
  const Matrix view("rho", 3, 3);
  const View<int**, LayoutLeft, HostSpace> transposed(view.data(), 3, 3);
  EXPECT_TRUE(fails_with([&] { deep_copy(view, transposed); }, {"\"rho\"", "overlap"}));
}

TEST(HostCopy, ConvertsInPlaceBetweenTypesOfOneSize) {
  const auto integers = numbered(View<int*, HostSpace>("v", 3));
  const View<float*, HostSpace> reals(static_cast<float*>(static_cast<void*>(integers.data())), 3);
  deep_copy(reals, integers);
  EXPECT_EQ(elements_of(reals), (std::vector<float>{1, 2, 3}));
}

TEST(HostCopy, MakesComplexNumbersOfRealOnes) {
  const View<complex<double>*, HostSpace> to("to", 2);
  deep_copy(to, numbered(View<double*, HostSpace>("from", 2)));
  EXPECT_TRUE(to(1) == complex<double>(2, 0));
}

TEST(HostCopy, AssignsElementsThatOwnMemory) {
  const View<std::string*, HostSpace> from("from", 3000), to("to", 3000);
  deep_copy(from, std::string(40, 'x'));
  deep_copy(to, from);
  from(2999)[0] = 'y';
  EXPECT_EQ(elements_of(to), std::vector(3000, std::string(40, 'x')));
}

TEST(HostCopy, FillsWithOneOfTheViewsOwnElements) {
  const auto view = numbered(View<int*, HostSpace>("v", 50'000));
  deep_copy(view, view(30'000));
  EXPECT_EQ(elements_of(view), Ints(50'000, 30'001));
}

HEDDLE_SPACE_SUITE(LocalCopy);

template <class Space>
void copy_and_fill_rows(const View<int**, LayoutLeft, Space>& to, const View<int**, LayoutRight, Space>& from) {
  parallel_for(
      RangePolicy<Space>(0, to.extent(0)), HEDDLE_LAMBDA(int i) {
        Experimental::local_deep_copy(subview(to, i, ALL), subview(from, i, ALL));
        Experimental::local_deep_copy(subview(from, i, pair(1, 3)), -i);
      });
}

HEDDLE_TEST(LocalCopy, CopiesAndFillsOnOneThread) {
  const auto from = numbered(View<int**, LayoutRight, TypeParam>("from", 2, 3));
  const View<int**, LayoutLeft, TypeParam> to("to", 2, 3);
  copy_and_fill_rows(to, from);
  EXPECT_EQ(elements_of(to), (Ints{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(elements_of(from), (Ints{1, 0, 0, 4, -1, -1}));
}

template <class Space>
void move_through_scratch(const View<int***, Space>& to, const View<int***, Space>& from) {
  using Scratch = View<int**, LayoutLeft, typename Space::scratch_memory_space, MemoryUnmanaged>;
  using Member = typename TeamPolicy<Space>::member_type;
  parallel_for(
      TeamPolicy<Space>(2, 3).set_scratch_size(0, PerTeam(Scratch::shmem_size(2, 4))),
      HEDDLE_LAMBDA(const Member& team) {
        const Scratch scratch(team.team_scratch(0), 2, 4);
        const auto source = subview(from, team.league_rank(), ALL, ALL);
        Experimental::local_deep_copy(team, scratch, source);
        Experimental::local_deep_copy(team, source, 9);
        Experimental::local_deep_copy(team, subview(to, team.league_rank(), ALL, ALL), scratch);
      });
}

HEDDLE_TEST(LocalCopy, CopiesAndFillsAsATeam) {
  const auto from = numbered(View<int***, TypeParam>("from", 2, 2, 4));
  const View<int***, TypeParam> to("to", 2, 2, 4);
  const Ints before = elements_of(from);
  move_through_scratch(to, from);
  EXPECT_EQ(elements_of(to), before);
  EXPECT_EQ(elements_of(from), Ints(16, 9));
}

TEST(HostLocalCopy, OfUnequalExtentsNamesBoth) {
  EXPECT_TRUE(fails_with([] { Experimental::local_deep_copy(Matrix("a", 2, 3), Matrix("b", 2, 5)); },
                         {"\"a\"", "\"b\"", "5 and 3", "dimension 1"}));
}

TEST(HostDeepCopy, GivesElementsThatWereNeverConstructedOnlyTheBytes) {
  using Inner = View<int*, HostSpace>;
  const Inner inner("inner", 3);
  const View<Inner*, HostSpace> from(view_alloc("from", SequentialHostInit), 2);
  from(1) = inner;
  const auto raw = create_mirror(WithoutInitializing, from);
  deep_copy(raw, from);
  EXPECT_EQ(raw(1).data(), inner.data());
  EXPECT_EQ(inner.use_count(), 2);
  const View<Inner*, HostSpace> made(view_alloc("made", SequentialHostInit), 2);
  deep_copy(made, from);
  EXPECT_EQ(inner.use_count(), 3);
}

TEST(HostDeepCopy, KnowsWrappedMemoryThatWasNeverConstructedByItsAddress) {
  using Inner = View<int*, HostSpace>;
  using Outer = View<Inner*, HostSpace>;
  Inner inner("inner", 3);
  const auto copy_to = [&](Inner* place) {
    deep_copy(Outer(place, 1), Outer(&inner, 1));
    EXPECT_EQ(place->data(), inner.data());
    return inner.use_count();
  };
  void* const bytes = HostSpace().allocate(2 * sizeof(Inner));
  std::memset(bytes, 0xFE, 2 * sizeof(Inner));
  EXPECT_EQ(copy_to(static_cast<Inner*>(bytes) + 1), 1);
  HostSpace().deallocate(bytes, 2 * sizeof(Inner));
  EXPECT_EQ(copy_to(Outer(view_alloc("raw", WithoutInitializing), 2).data() + 1), 1);

  // These may have the addresses of the two above.
  EXPECT_EQ(copy_to(Outer(view_alloc("made", SequentialHostInit), 2).data() + 1), 2);
  std::vector<Inner> own(2);
  EXPECT_EQ(copy_to(&own[1]), 2);
}

}  // namespace
}  // namespace deep_copy_test
