// The tracker and the mapping that frameworks read from a View.
#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace {

using namespace heddle::test;
using Kokkos::Impl::SharedAllocationTracker, Kokkos::Impl::ViewMapping;

using Plain = Kokkos::ViewTraits<int*>;
using Constant = Kokkos::ViewTraits<const int*>;
static_assert(ViewMapping<Constant, Plain, void>::is_assignable && !ViewMapping<Plain, Constant, void>::is_assignable);
static_assert(std::is_same_v<decltype(Kokkos::View<int*>().impl_map()), ViewMapping<Plain, void>>);

/// Fixes the middle index and keeps the layout, by changing the stride of a smaller View.
template <class Result, class V>
KOKKOS_FUNCTION Result middle_slice(const V& view, int j) {
  auto map = Result(&view.impl_map().reference(0, j, 0, 0), view.extent(0), view.extent(2), view.extent(3)).impl_map();
  map.m_impl_offset.m_stride = view.impl_map().stride_0();
  return Result(view.impl_track(), map);
}

template <class V, class... Parts>
V allocate_three(const Kokkos::Impl::ViewCtorProp<Parts...>& options) {
  return V(options, 3);
}
template <class V>
V allocate_three(const std::string& label) {
  return V(label + " alone", 3);
}

HEDDLE_SPACE_SUITE(ViewParts);

HEDDLE_TEST(ViewParts, AFunctionPassesOnTheResultOfViewAlloc) {
  using V = Kokkos::View<int*, TypeParam>;
  const V zeros = allocate_three<V>(Kokkos::view_alloc(TypeParam(), "zeros", typename TypeParam::memory_space()));
  EXPECT_EQ(zeros.label(), "zeros");
  EXPECT_EQ(elements_of(zeros), (Ints{0, 0, 0}));
  EXPECT_EQ(allocate_three<V>(Kokkos::view_alloc()).size(), 3U);
  EXPECT_EQ(allocate_three<V>(Kokkos::ViewAllocateWithoutInitializing("raw")).label(), "raw");
  EXPECT_EQ(allocate_three<V>("label").label(), "label alone");
}

HEDDLE_TEST(ViewParts, ATrackerCountsOnlyWhenItIsCopied) {
  using Memory = typename TypeParam::memory_space;
  auto view = numbered(Kokkos::View<int*, TypeParam>("rho", 3));
  EXPECT_EQ(view.impl_track().use_count(), 1);
  SharedAllocationTracker keep = view.impl_track();
  const auto map = view.impl_map();
  view = {};
  EXPECT_FALSE(view.impl_track().has_record());
  EXPECT_EQ(view.impl_track().template get_record<Memory>(), nullptr);
  EXPECT_EQ(keep.get_label<Memory>(), "rho");

  const Kokkos::View<const int*, TypeParam> again(keep, map);
  keep.clear();
  EXPECT_EQ(again.use_count(), 1);
  EXPECT_EQ(again.label(), "rho");
  EXPECT_EQ(elements_of(again), (Ints{1, 2, 3}));
  EXPECT_EQ((Kokkos::View<int*, TypeParam, Kokkos::MemoryUnmanaged>(again.impl_track(), map).use_count()), 0);
}

HEDDLE_TEST(ViewParts, ARecordDescribesTheAllocationAndCanHoldIt) {
  using Record = Kokkos::Impl::SharedAllocationRecord<typename TypeParam::memory_space>;
  Kokkos::View<int*, TypeParam> view("rho", 5);
  Record* const record = view.impl_track().template get_record<typename TypeParam::memory_space>();
  EXPECT_EQ(record->data(), view.data());
  EXPECT_EQ(record->size(), 5 * sizeof(int));
  Record::increment(record);
  Record::increment(record);
  view = {};
  EXPECT_EQ(Record::decrement(record), record);
  EXPECT_EQ(record->use_count(), 1);
  EXPECT_EQ(record->get_label(), "rho");
  EXPECT_EQ(Record::decrement(record), nullptr);
}

HEDDLE_TEST(ViewParts, AMappingAgreesWithItsView) {
  const Kokkos::View<int***, Kokkos::LayoutLeft, TypeParam> whole("whole", 4, 3, 5);
  const auto check = [](const auto& view) {
    const auto map = view.impl_map();
    EXPECT_EQ(map.data(), view.data());
    EXPECT_EQ(map.span(), view.span());
    EXPECT_EQ(map.span_is_contiguous(), view.span_is_contiguous());
    EXPECT_EQ((Sizes{map.dimension_0(), map.dimension_1(), map.stride_0(), map.stride_1()}),
              (Sizes{view.extent(0), view.extent(1), view.stride(0), view.stride(1)}));
    EXPECT_EQ(map.m_impl_offset(1, 2), view.stride(0) + 2 * view.stride(1));
    EXPECT_EQ(map.m_impl_offset(1, 0, 0), view.stride(0));
    EXPECT_EQ(std::remove_cvref_t<decltype(view)>(view.impl_track(), map), view);
  };
  check(Kokkos::subview(whole, Kokkos::pair(1, 3), 1, Kokkos::ALL));
  check(Kokkos::subview(whole, 2, Kokkos::ALL, Kokkos::ALL));
  check(Kokkos::View<int* [3], Kokkos::LayoutRight, TypeParam>("rows", 2));
}

HEDDLE_TEST(ViewParts, AChangedStrideGivesTheElementsOfASubview) {
  using Slice = Kokkos::View<int***, Kokkos::LayoutRight, TypeParam>;
  SeededRandom draw(20);
  for (int round = 0; round < 8; ++round) {
    const auto length = [&] { return draw(2, 4); };
    const auto whole = numbered(
        Kokkos::View<int****, Kokkos::LayoutRight, TypeParam>("whole", length(), length(), length(), length()));
    const auto expected = Kokkos::subview(whole, Kokkos::ALL, 1, Kokkos::ALL, Kokkos::ALL);
    const Kokkos::View<const int***, Kokkos::LayoutRight, TypeParam> slice = middle_slice<Slice>(whole, 1);
    EXPECT_EQ(elements_of(slice), elements_of(expected));
    EXPECT_EQ(elements_of(Kokkos::subview(slice, 1, Kokkos::ALL, Kokkos::ALL)),
              elements_of(Kokkos::subview(expected, 1, Kokkos::ALL, Kokkos::ALL)));

    const Kokkos::View<int***, Kokkos::LayoutRight, TypeParam> copy("copy", slice.extent(0), slice.extent(1),
                                                                    slice.extent(2));
    Kokkos::parallel_for(
        Kokkos::MDRangePolicy<TypeParam, Kokkos::Rank<3>>({0, 0, 0}, {copy.extent(0), copy.extent(1), copy.extent(2)}),
        KOKKOS_LAMBDA(int i, int j, int k) { copy(i, j, k) = middle_slice<Slice>(whole, 1)(i, j, k); });
    EXPECT_EQ(elements_of(copy), elements_of(expected));
  }
}

HEDDLE_TEST(ViewParts, AStrideThatTheTypeCannotKeepIsAnError) {
  const Kokkos::View<int** [3], Kokkos::LayoutRight, TypeParam> rows("rows", 2, 2);
  auto map = rows.impl_map();
  map.m_impl_offset.m_stride = 7;
  EXPECT_TRUE(fails_with([&] { decltype(rows)(rows.impl_track(), map); }, {"\"rows\"", "7"}));
}

}  // namespace
