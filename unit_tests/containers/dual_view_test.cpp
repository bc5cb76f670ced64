#include <heddle/containers/dual_view.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <vector>

#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace heddle::test::dual_view_test {
namespace {

using testing::Each;
using testing::ElementsAre;

template <class V>
std::vector<int> values(const V& view) {
  const View<int*, HostSpace> host("values", view.extent(0));
  deep_copy(host, view);
  return {host.data(), host.data() + host.size()};
}

/// With no fence, so that on a GPU the change is still pending afterwards.
template <class V>
void add_on_device(const V& view, int amount) {
  parallel_for(
      RangePolicy<typename V::execution_space>(0, view.extent(0)), HEDDLE_LAMBDA(int i) { view(i) += amount; });
}

template <class V>
void add_on_host(const V& view, int amount) {
  for (std::size_t i = 0; i < view.extent(0); ++i) view(i) += amount;
}

HEDDLE_SPACE_SUITE(Dual);

HEDDLE_TEST(Dual, SidesAreOneAllocationWhereTheHostCanUseIt) {
  const DualView<int* [3], TypeParam> dual("dual", 4);
  EXPECT_EQ(dual.h_view.data() != dual.d_view.data(), is_gpu<TypeParam>);
  EXPECT_EQ(dual.view_device().label(), "dual");
  EXPECT_EQ(dual.extent(0) * dual.extent(1), dual.span());
  EXPECT_EQ(dual.template view<TypeParam>().data(), dual.d_view.data());
  EXPECT_EQ(dual.template view<HostSpace>().data(), dual.h_view.data());
  dual.template modify<HostSpace>();
  EXPECT_EQ(dual.need_sync_device(), is_gpu<TypeParam>);
  EXPECT_FALSE(dual.need_sync_host());
  dual.template sync<typename TypeParam::memory_space>();
  EXPECT_FALSE(dual.template need_sync<TypeParam>());
  static_assert(is_dual_view_v<decltype(dual)> && !is_dual_view<int>::value);
  static_assert(std::is_const_v<typename decltype(dual.read(HostSpace()))::value_type>);
}

HEDDLE_TEST(Dual, SyncingASubviewKeepsTheParentsChange) {
  const DualView<int*, TypeParam> dual("dual", 8);
  add_on_host(dual.h_view, 1);
  dual.modify_host();
  subview(dual, pair(0, 3)).sync_device();
  dual.sync_device();
  EXPECT_THAT(values(dual.d_view), Each(1));
}

HEDDLE_TEST(Dual, SyncingASubviewKeepsASiblingsChange) {
  const DualView<int*, TypeParam> dual("dual", 8);
  const auto low = subview(dual, pair(0, 4)), high = subview(dual, pair(4, 8));
  add_on_host(low.h_view, 2);
  add_on_host(high.h_view, 3);
  low.modify_host();
  high.modify_host();
  low.sync_device();
  high.sync_device();
  EXPECT_THAT(values(dual.d_view), ElementsAre(2, 2, 2, 2, 3, 3, 3, 3));
}

HEDDLE_TEST(Dual, SyncingASubviewCopiesNoMoreThanWasMarked) {
  const DualView<int*, TypeParam> dual("dual", 4);
  add_on_host(dual.h_view, 1);
  const auto middle = subview(dual, pair(1, 3));
  middle.modify_host();
  middle.sync_device();
  const int outside = is_gpu<TypeParam> ? 0 : 1;
  EXPECT_THAT(values(dual.d_view), ElementsAre(outside, 1, 1, outside));
}

HEDDLE_TEST(Dual, SyncLeavesTheGapsOfGivenViewsAlone) {
  const View<int**, LayoutLeft, TypeParam> device("device", 3, 2);
  const auto host = create_mirror_view(device);
  const DualView<int**, LayoutLeft, TypeParam> rows(subview(device, pair(0, 2), ALL), subview(host, pair(0, 2), ALL));
  deep_copy(device, 7);
  deep_copy(rows.overwrite(HostSpace()), 1);
  subview(rows, 0, ALL).sync_device();
  EXPECT_THAT(values(subview(device, ALL, 0)), ElementsAre(1, 1, 7));
  EXPECT_THAT(values(subview(device, ALL, 1)), ElementsAre(1, 1, 7));
}

HEDDLE_TEST(Dual, ModifyingBothSidesIsAnErrorThatKeepsBoth) {
  const DualView<int*, TypeParam> rho("rho", 2);
  add_on_host(rho.h_view, 1);
  rho.modify_host();
  add_on_device(rho.d_view, 10);
  if constexpr (is_gpu<TypeParam>) {
    EXPECT_TRUE(fails_with([&] { rho.modify_device(); }, {"\"rho\"", "modified on both sides"}));
    EXPECT_THAT(values(rho.h_view), Each(1));
    EXPECT_THAT(values(rho.d_view), Each(10));
    rho.clear_sync_state();
  }
  rho.modify_device();
  EXPECT_THAT(values(rho.read(HostSpace())), Each(is_gpu<TypeParam> ? 10 : 11));
}

HEDDLE_TEST(Dual, EmptyAndConstOnesSync) {
  for (const auto& dual : {DualView<int*, TypeParam>(), DualView<int*, TypeParam>("empty", 0)}) {
    dual.modify_host();
    dual.sync_device();
    EXPECT_FALSE(dual.need_sync_device());
    EXPECT_EQ((DualView<const int*, TypeParam>(dual).view_host().size()), 0U);
  }
  const DualView<int*, TypeParam> dual("dual", 2);
  const DualView<const int*, TypeParam> reader = dual;
  add_on_device(dual.write(TypeParam()), 5);
  EXPECT_THAT(values(reader.read(HostSpace())), Each(5));
  EXPECT_FALSE(dual.need_sync_host());
}

HEDDLE_TEST(Dual, MismatchedViewsAreRefused) {
  using D = DualView<int*, TypeParam>;
  const typename D::t_dev device("device", 3);
  EXPECT_TRUE(fails_with([&] { D(device, typename D::t_host("host", 4)); }, {"\"device\" (3)", "\"host\" (4)"}));
  if constexpr (!is_gpu<TypeParam>) {
    EXPECT_TRUE(fails_with([&] { D(device, create_mirror(device)); }, {"\"device\"", "the same View"}));
  }
}

HEDDLE_TEST(Dual, ReallocZeroesBothSidesAndABadOneKeepsThem) {
  DualView<int*, TypeParam> dual(view_alloc("dual", TypeParam()), 3);
  add_on_device(dual.write(TypeParam()), 4);
  EXPECT_TRUE(fails_with([&] { realloc(dual, -1); }, {"\"dual\"", "-1"}));
  EXPECT_TRUE(fails_with([&] { resize(dual, -1); }, {"\"dual\"", "-1"}));
  EXPECT_THAT(values(dual.read(HostSpace())), ElementsAre(4, 4, 4));
  for (const int size : {3, 5}) {
    add_on_host(dual.write(HostSpace()), 1);
    realloc(dual, size);
    EXPECT_FALSE(dual.need_sync_device());
    EXPECT_EQ(values(dual.h_view), std::vector<int>(size));
    EXPECT_EQ(values(dual.d_view), std::vector<int>(size));
  }
  realloc(WithoutInitializing, dual, 7);
  EXPECT_EQ(dual.h_view.extent(0), 7U);
}

HEDDLE_TEST(Dual, ReadWaitsForASyncOnAnotherInstance) {
  const TypeParam space, other = new_instance<TypeParam>();
  const DualView<int*, TypeParam> dual("dual", 2);
  const View<int*, TypeParam> seen("seen", 2);
  add_on_host(dual.write(HostSpace()), 3);
  dual.sync_device(other);
  deep_copy(space, seen, dual.read(space));
  space.fence();
  EXPECT_THAT(values(seen), ElementsAre(3, 3));
}

HEDDLE_TEST(Dual, SharedMemoryAsTheHostsSpaceWaitsForTheDevice) {
  using D = DualView<int*, std::conditional_t<is_gpu<TypeParam>, SharedSpace, TypeParam>>;
  const D dual("dual", 1);
  add_on_device(dual.d_view, 3);
  dual.template modify<typename D::t_dev::memory_space>();
  dual.template sync<typename D::t_host::memory_space>();
  EXPECT_EQ(dual.h_view(0), 3);
}

HEDDLE_TEST(Dual, ResizeMarksTheDeviceIfNeitherSideIsMarked) {
  DualView<int*, TypeParam> dual("dual", 2);
  resize(dual, 2);
  EXPECT_FALSE(dual.need_sync_host());
  resize(dual, 3);
  add_on_device(dual.d_view, 4);
  heddle::fence();
  dual.sync_host();
  EXPECT_THAT(values(dual.h_view), ElementsAre(4, 4, 4));
}

HEDDLE_TEST(Dual, TheMarkOfAResizeGivesWayToTheHost) {
  DualView<int*, TypeParam> dual("dual", 1);
  resize(dual, 2);
  resize(dual, 3);
  add_on_host(dual.h_view, 5);
  dual.modify_host();
  EXPECT_THAT(values(dual.read(TypeParam())), ElementsAre(5, 5, 5));

  resize(dual, 2);
  dual.modify_device();
  resize(dual, 1);
  if constexpr (is_gpu<TypeParam>) {
    EXPECT_TRUE(fails_with([&] { dual.modify_host(); }, {"both sides"}));
  }
}

HEDDLE_TEST(Dual, RandomOperationsMatchOneArray) {
  const TypeParam space;
  for (unsigned seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](std::size_t n) { return static_cast<int>(random() % n); };
    DualView<int*, TypeParam> dual("dual", 12);
    std::vector<int> model(12);
    for (int step = 0; step < 150; ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      const bool whole = below(3) == 0;
      const int size = static_cast<int>(model.size()), first = whole ? 0 : below(size + 1);
      const int last = whole ? size : first + below(size - first + 1), amount = below(100);
      const auto part = subview(dual, pair(first, last));
      const auto begin = model.begin() + first, end = model.begin() + last;
      const auto add = [&] { std::for_each(begin, end, [&](int& x) { x += amount; }); };
      switch (below(11)) {
        case 0:
          add_on_host(part.write(HostSpace()), amount), add();
          break;
        case 1:
          add_on_device(part.write(space), amount), add();
          break;
        case 2:
          deep_copy(part.overwrite(HostSpace()), amount), std::fill(begin, end, amount);
          break;
        case 3:
          deep_copy(space, part.overwrite(space), amount), std::fill(begin, end, amount);
          break;
        case 4:
          part.sync_device(space), add_on_device(part.d_view, amount), part.modify_device(), add();
          break;
        case 5:
          part.sync_host(space);
          break;
        case 6:
          part.sync_device(space);
          break;
        case 7: {
          const auto host = part.read(HostSpace());
          ASSERT_TRUE(std::equal(begin, end, host.data()));
          break;
        }
        case 8:
          ASSERT_EQ(values(part.read(space)), std::vector<int>(begin, end));
          break;
        case 9:
          model.resize(1 + below(20)), resize(dual, model.size());
          break;
        default: {
          const DualView<int*, TypeParam> source("source", last - first);
          if (amount % 2 == 0)
            add_on_host(source.write(HostSpace()), amount);
          else
            add_on_device(source.write(space), amount);
          deep_copy(part, source);
          std::fill(begin, end, amount);
        }
      }
    }
    EXPECT_EQ(values(dual.read(HostSpace())), model);
    EXPECT_EQ(values(dual.read(space)), model);
  }
}

HEDDLE_TEST(Dual, ASubviewDropsOnlyTheMarksOnItsOwnElements) {
  const DualView<int*, TypeParam> whole("whole", 5);
  add_on_host(whole.write(HostSpace()), 1);
  const auto part = subview(whole, pair(1, 3));
  deep_copy(part.d_view, 7);
  part.clear_sync_state();
  part.modify_device();
  EXPECT_THAT(values(whole.read(TypeParam())), ElementsAre(1, 7, 7, 1, 1));
  EXPECT_THAT(values(whole.read(HostSpace())), ElementsAre(1, 7, 7, 1, 1));
}

HEDDLE_TEST(Dual, TheGreaterOfItsFlagsIsAhead) {
  const DualView<int*, TypeParam> dual("dual", 2);
  add_on_host(dual.h_view, 3);
  dual.modified_flags(1) = 1;
  dual.modified_flags(0) = 2;
  EXPECT_EQ(dual.need_sync_device(), is_gpu<TypeParam>);
  dual.sync_device();
  EXPECT_THAT(values(dual.d_view), Each(3));
  EXPECT_FALSE(dual.need_sync_host());
  dual.clear_sync_state();
  dual.modify_device();
  EXPECT_EQ(dual.modified_flags(1) > dual.modified_flags(0), is_gpu<TypeParam>);
}

}  // namespace
}  // namespace heddle::test::dual_view_test
