#include <heddle/containers/dyn_rank_view.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace heddle::test::dyn_rank_view_test {
namespace {

/// Element (i, j, k) of 2 x 3 x 4 is 100 i + 10 j + k.
template <class Space>
DynRankView<int, Space> numbered() {
  DynRankView<int, Space> box("box", 2, 3, 4);
  parallel_for(
      RangePolicy<Space>(0, 6), HEDDLE_LAMBDA(int e) {
        const auto row = subview(box, e / 3, e % 3, ALL);
        for (int k = 0; k < 4; ++k) row(k) = 100 * (e / 3) + 10 * (e % 3) + k;
      });
  return box;
}

HEDDLE_SPACE_SUITE(DynRank);

HEDDLE_TEST(DynRank, TheRankIsTheNumberOfExtents) {
  using D = DynRankView<int, TypeParam>;
  EXPECT_EQ(D().rank() + D().size(), 0U);
  EXPECT_EQ(D("scalar").size(), 1U);
  EXPECT_EQ(D("empty", 3, 0, 2).rank(), 3U);
  EXPECT_EQ(D("marked", 3, 2, ~std::size_t{0}).rank(), 2U);
  EXPECT_EQ(rank(D(view_alloc("seven", WithoutInitializing), 1, 2, 1, 2, 1, 2, 1)), 7U);
  EXPECT_EQ(D("same", numbered<TypeParam>().layout()).rank(), 3U);
  EXPECT_EQ(D::required_allocation_size(3, 4), 48U);
  EXPECT_TRUE(fails_with([] { D("bad", 3, -1); }, {"\"bad\"", "-1"}));
  EXPECT_TRUE(fails_with([] { D("bad", 1, 1, 1, 1, 1, 1, 1, 2); }, {"\"bad\"", "at most 7"}));
}

HEDDLE_TEST(DynRank, EveryWayToIndexAgrees) {
  const auto box = numbered<TypeParam>();
  const typename DynRankView<int, TypeParam>::HostMirror host = create_mirror(box);
  deep_copy(host, box);
  EXPECT_EQ(host.rank(), 3U);
  EXPECT_EQ(host(1, 2, 3), 123);
  EXPECT_EQ(host(1, 0, 2, 0, 0, 0, 0), 102);
  EXPECT_EQ(host.access(1, 2), 120);
  EXPECT_EQ(host[23], 123);
  EXPECT_EQ(subview(host, 1, ALL, 3)[2], 123);
}

HEDDLE_TEST(DynRank, SubviewsDropIndexedAndSurplusDimensions) {
  const auto host = on_host(numbered<TypeParam>());
  const auto plane = subdynrankview(host, ALL, 1, pair(1, 3), ALL, 0);
  EXPECT_EQ(plane.rank(), 2U);
  EXPECT_EQ(plane.extent(1), 2U);
  EXPECT_EQ(plane(1, 1), 112);
  int value = 0;
  deep_copy(value, subview(plane, 1, 0));
  EXPECT_EQ(value, 111);
  EXPECT_TRUE(fails_with([&] { deep_copy(value, plane); }, {"\"box\"", "rank 2"}));
  EXPECT_TRUE(fails_with([&] { subview(host, 0, ALL); }, {"\"box\"", "rank 3", "2 slices"}));
  EXPECT_TRUE(fails_with([&] { subview(host, 2, ALL, ALL); }, {"\"box\"", "2"}));
}

HEDDLE_TEST(DynRank, ViewsConvertAndCopyBothWays) {
  const View<int* [3][4], TypeParam> plain("plain", 2);
  deep_copy(plain, numbered<TypeParam>());
  const DynRankView<const int, TypeParam> shared = plain;
  EXPECT_EQ(shared.data(), plain.data());
  EXPECT_EQ(on_host(shared)(1, 2, 3), 123);

  const DynRankView<int, LayoutLeft, TypeParam> left("left", 2, 3, 4);
  deep_copy(TypeParam(), left, plain);
  EXPECT_EQ(on_host(left)(0, 2, 1), 21);
  deep_copy(left, 9);
  EXPECT_EQ(on_host(left)(0, 2, 1), 9);
  EXPECT_TRUE(fails_with([&] { deep_copy(subview(left, 0, ALL, ALL), plain); }, {"\"left\"", "\"plain\"", "extents"}));
}

HEDDLE_TEST(DynRank, ResizeMayChangeTheRank) {
  auto box = numbered<TypeParam>();
  resize(box, 3, 2);
  EXPECT_EQ(box.rank(), 2U);
  const auto host = on_host(box);
  EXPECT_EQ(host(1, 1), 110);
  EXPECT_EQ(host(2, 1), 0);
  realloc(WithoutInitializing, box, 5);
  EXPECT_EQ(box.rank(), 1U);
  EXPECT_EQ(box.label(), "box");
}

HEDDLE_TEST(DynRank, ScratchHoldsOne) {
  using Tile = DynRankView<int, typename TypeParam::scratch_memory_space, MemoryUnmanaged>;
  using Policy = TeamPolicy<TypeParam>;
  int sum = 0;
  parallel_reduce(
      Policy(3, 1).set_scratch_size(0, PerTeam(Tile::shmem_size(2, 5))),
      HEDDLE_LAMBDA(const typename Policy::member_type& team, int& partial) {
        const Tile tile(team.team_scratch(0), 2, 5);
        tile(1, 4) = team.league_rank();
        partial += tile[9];
      },
      sum);
  EXPECT_EQ(sum, 3);
}

TEST(DynRankOnHost, LayoutsConvertWhereTheStridesAllow) {
  int data[] = {0, 1, 2, 3, 4, 5};
  const DynRankView<int, LayoutRight, HostSpace> matrix(data, 2, 3);
  const DynRankView<int, LayoutLeft, HostSpace> row(matrix, 1, ALL);
  EXPECT_EQ(row(2), 5);
  EXPECT_EQ(create_mirror(row).size(), 3U);
  const DynRankView<int, LayoutRight, HostSpace> block = subview(matrix, ALL, pair(1, 3));
  EXPECT_EQ(block(1, 0), 4);
  EXPECT_TRUE(block != matrix);
  EXPECT_TRUE(fails_with([&] { DynRankView<int, LayoutLeft, HostSpace>{matrix}; }, {"stride"}));
  EXPECT_TRUE(fails_with([&] { DynRankView<int, LayoutRight, HostSpace>(matrix, ALL, 1); }, {"stride"}));
}

TEST(UnmanagedDynRankView, MayOutliveItsOwner) {
  View<int**, LayoutStride, HostSpace> owner("owner", LayoutStride(2, 3, 3, 1));
  const DynRankView<int, LayoutStride, HostSpace, MemoryUnmanaged> alias = owner;
  EXPECT_EQ(alias.use_count(), 0);
  owner = {};
  EXPECT_EQ(alias.label(), "");
}

TEST(MovedDynRankView, StaysAnOwner) {
  DynRankView<int, HostSpace> view("view", 3);
  const auto other = std::move(view);  // NOLINT(performance-move-const-arg)
  EXPECT_EQ(other.use_count(), 2);
}

HEDDLE_TEST(DynRank, KeepsTheGapsBetweenRowsAtAnyRank) {
  LayoutRight layout(2, 2, 3);
  layout.stride = 4;
  const DynRankView<int, LayoutRight, TypeParam> padded =
      test::numbered(View<int***, LayoutRight, TypeParam>("v", layout));
  EXPECT_EQ(padded.layout().stride, 4U);
  const DynRankView<int, LayoutRight, TypeParam> wrapped(padded.data(), padded.layout());
  const auto host = create_mirror(wrapped);
  deep_copy(host, wrapped);
  EXPECT_EQ((Ints{host(0, 1, 0), host(1, 1, 2)}), (Ints{4, 12}));
}

HEDDLE_TEST(DynRank, TakesAViewOfRankSevenWithARank) {
  using Dynamic = DynRankView<int, TypeParam>;
  const typename Dynamic::view_type seven("seven", 2, 3, 1, 1, 1, 1, 1);
  EXPECT_EQ(Dynamic(seven, 2).rank(), 2U);
  EXPECT_TRUE(fails_with([&] { Dynamic(seven, 1); }, {"\"seven\"", "rank 1", "extent 3"}));
}

HEDDLE_TEST(DynRank, TheLayoutOfADenseOneMayChangeItsRank) {
  using Dynamic = DynRankView<int, LayoutRight, TypeParam>;
  LayoutRight layout = Dynamic("matrix", 4, 8).layout();
  layout.dimension[2] = 3;
  EXPECT_EQ(Dynamic("box", layout).span(), 96U);
  static_assert(std::is_same_v<decltype(create_mirror(Dynamic())), typename Dynamic::host_mirror_type>);
}

struct Growing : DynRankView<int, HostSpace> {
  void resize(int count) { heddle::resize(*this, count); }
};

TEST(DerivedContainer, MayResizeItselfThroughTheFreeFunction) {
  Growing growing;
  growing.resize(5);
  EXPECT_EQ(growing.size(), 5U);
}

}  // namespace
}  // namespace heddle::test::dyn_rank_view_test
