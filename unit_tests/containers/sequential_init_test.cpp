// Containers whose elements hold Views, made with SequentialHostInit. The use counts show who owns what.
#include <gtest/gtest.h>

#include <heddle/containers/dual_view.hpp>
#include <heddle/containers/dyn_rank_view.hpp>
#include <heddle/containers/unordered_map.hpp>

#include "support/spaces.hpp"

namespace heddle::test::sequential_init_test {

template <class Space>
struct Patch {
  View<int*, Space> cells;
  int weight = 1;
};

/// Only the host can make one.
template <class Space>
struct List {
  List() : entries("entries", 2) {}
  DualView<int*, Space> entries;
};

namespace {

template <class Space>
using Shared = std::conditional_t<is_gpu<Space>, SharedSpace, Space>;
template <class Space>
using Pinned = std::conditional_t<is_gpu<Space>, Device<Space, SharedHostPinnedSpace>, Space>;

/// As a kernel sees them.
template <class V>
int weighted_cells(const V& patches) {
  int sum = 0;
  parallel_reduce(
      RangePolicy<typename V::execution_space>(0, patches.extent(0)),
      HEDDLE_LAMBDA(int p, int& own) { own += patches(p).weight * patches(p).cells.extent_int(0); }, sum);
  return sum;
}

template <class V>
void double_weights(const V& patches) {
  parallel_for(
      RangePolicy<typename V::execution_space>(0, patches.extent(0)), HEDDLE_LAMBDA(int p) { patches(p).weight *= 2; });
}

template <class V>
int sum_of_entries(const V& lists) {
  int sum = 0;
  parallel_reduce(
      RangePolicy<typename V::execution_space>(0, lists.extent(0)),
      HEDDLE_LAMBDA(int i, int& own) { own += lists(i).entries.view_device()(1); }, sum);
  return sum;
}

template <class Space, class Where>
void grow_shrink_and_realloc() {
  const View<int*, Space> five("five", 5), two("two", 2);
  {
    DualView<Patch<Space>*, Where> patches(view_alloc(SequentialHostInit, "patches"), 1);
    patches.view_host()(0).cells = five;
    patches.modify_host();
    patches.resize(view_alloc(SequentialHostInit), 3);
    patches.view_host()(2).cells = two;
    patches.modify_host();
    patches.sync_device();
    EXPECT_EQ(weighted_cells(patches.view_device()), 7);

    double_weights(patches.write(Space()));
    resize(view_alloc(Space(), SequentialHostInit), patches, 4);
    EXPECT_EQ(weighted_cells(patches.read(Space())), 14);
    double_weights(patches.write(Space()));
    EXPECT_EQ(patches.read(HostSpace())(0).weight, 4);
    EXPECT_EQ(patches.read(HostSpace())(3).weight, 2);
    EXPECT_EQ(five.use_count(), 2);
    EXPECT_EQ(two.use_count(), 2);

    resize(SequentialHostInit, patches, 2);
    EXPECT_EQ(weighted_cells(patches.read(Space())), 20);
    EXPECT_EQ(two.use_count(), 1);

    for (const int size : {2, 3}) {
      patches.write(HostSpace())(1).cells = five;
      patches.sync_device();
      realloc(view_alloc(SequentialHostInit), patches, size);
      EXPECT_EQ(five.use_count(), 1);
      EXPECT_EQ(weighted_cells(patches.view_device()), 0);
      double_weights(patches.write(Space()));
      EXPECT_EQ(patches.read(HostSpace())(size - 1).weight, 2);
    }
    patches.write(HostSpace())(0).cells = two;
    patches.sync_device();
  }
  EXPECT_EQ(two.use_count(), 1);
}

HEDDLE_SPACE_SUITE(SequentialInit);

HEDDLE_TEST(SequentialInit, DualViewOwnsItsElementsOnce) { grow_shrink_and_realloc<TypeParam, TypeParam>(); }
HEDDLE_TEST(SequentialInit, DualViewInSharedMemory) { grow_shrink_and_realloc<TypeParam, Shared<TypeParam>>(); }
HEDDLE_TEST(SequentialInit, DualViewInPinnedMemory) { grow_shrink_and_realloc<TypeParam, Pinned<TypeParam>>(); }

HEDDLE_TEST(SequentialInit, DualViewOfDualViewsGrowsFromNothing) {
  DualView<List<TypeParam>*, TypeParam> lists;
  for (int n = 1; n <= 3; ++n) {
    lists.resize(view_alloc(SequentialHostInit), n);
    const auto& entries = lists.view_host()(n - 1).entries;
    entries.write(HostSpace())(1) = n;
    entries.sync_device();
    lists.modify_host();
    lists.sync_device();
  }
  EXPECT_EQ(sum_of_entries(lists.view_device()), 6);
  const auto last = lists.view_host()(2).entries.view_device();
  lists.resize(view_alloc(SequentialHostInit), 2);
  EXPECT_EQ(sum_of_entries(lists.view_device()), 3);
  EXPECT_EQ(last.use_count(), 1);
}

HEDDLE_TEST(SequentialInit, DualViewKeepsToItInCopiesAndPlainResizes) {
  const View<int*, TypeParam> five("five", 5);
  {
    DualView<Patch<TypeParam>*, TypeParam> from(view_alloc("from", SequentialHostInit), 1);
    const decltype(from) to(view_alloc("to", SequentialHostInit), 2);
    from.write(HostSpace())(0).cells = five;
    from.sync_device();
    resize(from, 2);
    double_weights(from.write(TypeParam()));
    deep_copy(to, from);
    EXPECT_EQ(weighted_cells(to.read(TypeParam())), 10);
    EXPECT_EQ(to.read(HostSpace())(0).weight, 2);
    EXPECT_EQ(five.use_count(), 3);
  }
  EXPECT_EQ(five.use_count(), 1);
}

HEDDLE_TEST(SequentialInit, DualViewOfNumbersKeepsEachSidesValues) {
  DualView<int*, TypeParam> dual(view_alloc("dual", SequentialHostInit), 1);
  deep_copy(dual.write(TypeParam()), 4);
  resize(SequentialHostInit, dual, 2);
  EXPECT_EQ(dual.need_sync_host(), is_gpu<TypeParam>);
  EXPECT_EQ(dual.read(HostSpace())(0), 4);
  EXPECT_EQ(dual.read(HostSpace())(1), 0);
  realloc(SequentialHostInit, dual, 3);
  EXPECT_EQ(on_host(dual.view_device())(0), 0);
}

HEDDLE_TEST(SequentialInit, AMirrorOfBytesOwnsNothing) {
  const View<int*, TypeParam> five("five", 5);
  const View<Patch<TypeParam>*, HostSpace> host(view_alloc("host", SequentialHostInit), 2);
  host(1).cells = five;
  {
    const auto device =
        create_mirror_view_and_copy(view_alloc(typename TypeParam::memory_space(), SequentialHostInit), host);
    EXPECT_EQ(weighted_cells(device), 5);
    const auto back = create_mirror_view_and_copy(view_alloc(HostSpace(), SequentialHostInit), device);
    EXPECT_EQ(back(1).cells.data(), five.data());
  }
  EXPECT_EQ(five.use_count(), 2);
}

template <class V, class Cells>
void resize_and_realloc(const Cells& cells) {
  V patches(view_alloc("patches", SequentialHostInit), 2, 2);
  patches(1, 1).cells = cells;
  resize(SequentialHostInit, patches, 3, 4);
  EXPECT_EQ(patches(1, 1).cells.data(), cells.data());
  EXPECT_EQ(cells.use_count(), 2);
  realloc(SequentialHostInit, patches, 3, 4);
  EXPECT_EQ(cells.use_count(), 1);
}

HEDDLE_TEST(SequentialInit, ViewsInSharedMemoryKeepOwningTheirElements) {
  const View<int*, TypeParam> five("five", 5);
  resize_and_realloc<View<Patch<TypeParam>**, Shared<TypeParam>>>(five);
  resize_and_realloc<DynRankView<Patch<TypeParam>, Shared<TypeParam>>>(five);
}

HEDDLE_TEST(SequentialInit, AMapInSharedMemoryKeepsOwningItsValues) {
  const View<int*, TypeParam> five("five", 5);
  UnorderedMap<int, View<int*, TypeParam>, Shared<TypeParam>> map(view_alloc(SequentialHostInit), 1), copy;
  map.insert(1, five);
  for (const int room : {200, 300}) {
    map.rehash(room);
    EXPECT_EQ(five.use_count(), 2);
  }
  copy.create_copy_view(map);
  EXPECT_EQ(five.use_count(), 3);
  map.clear();
  EXPECT_EQ(five.use_count(), 2);
  EXPECT_EQ(copy.value_at(copy.find(1)).data(), five.data());
}

}  // namespace
}  // namespace heddle::test::sequential_init_test
