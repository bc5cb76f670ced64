// Allocation, partitions and older names, as Kokkos programs spell them.
#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

#include "support/errors.hpp"
#include "support/views.hpp"

namespace {

using namespace heddle::test;

constexpr std::size_t too_many = std::size_t{1} << 50;

template <class Space>
Kokkos::View<int*, Space> wrapped(void* data, int count) {
  return Kokkos::View<int*, Space>(static_cast<int*>(data), count);
}

HEDDLE_SPACE_SUITE(KokkosIndex);

HEDDLE_TEST(KokkosIndex, ARealNumberLosesItsFraction) {
  const Kokkos::View<int**, TypeParam> view("view", 2, 2);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<TypeParam>(0, 2), KOKKOS_LAMBDA(int i) { view(i + 0.75, 1.0F) = i + 1; });
  EXPECT_EQ(elements_of(view), (Ints{0, 1, 0, 2}));
}

HEDDLE_SPACE_SUITE(KokkosMalloc);

HEDDLE_TEST(KokkosMalloc, ReallocKeepsTheBytesThatBothSizesHave) {
  using Memory = typename TypeParam::memory_space;
  void* data = Kokkos::kokkos_malloc<Memory>("rho", 3 * sizeof(int));
  numbered(wrapped<TypeParam>(data, 3));
  data = Kokkos::kokkos_realloc<Memory>(data, 3 << 20);
  EXPECT_EQ(elements_of(wrapped<TypeParam>(data, 3)), (Ints{1, 2, 3}));
  data = Kokkos::kokkos_realloc<TypeParam>(data, 2 * sizeof(int));
  EXPECT_EQ(elements_of(wrapped<TypeParam>(data, 2)), (Ints{1, 2}));
  Kokkos::kokkos_free<Memory>(data);
}

HEDDLE_TEST(KokkosMalloc, FailureNamesTheLabelAndChangesNothing) {
  EXPECT_TRUE(fails_with([] { Kokkos::kokkos_malloc<TypeParam>("rho", too_many); }, {"\"rho\"", "1125899906842624"}));
  void* const data = Kokkos::kokkos_malloc<TypeParam>(std::string("rho"), sizeof(int));
  numbered(wrapped<TypeParam>(data, 1));
  EXPECT_TRUE(fails_with([&] { Kokkos::kokkos_realloc<TypeParam>(data, too_many); }, {"\"rho\"", "1125899906842624"}));
  EXPECT_EQ(elements_of(wrapped<TypeParam>(data, 1)), Ints{1});
  Kokkos::kokkos_free<TypeParam>(data);
}

HEDDLE_TEST(KokkosMalloc, NoBytesGiveNull) {
  using Memory = typename TypeParam::memory_space;
  EXPECT_EQ(Kokkos::kokkos_malloc<Memory>(0), nullptr);
  EXPECT_EQ(Kokkos::kokkos_realloc<Memory>(Kokkos::kokkos_malloc<Memory>(8), 0), nullptr);
  void* const none = Memory().allocate(0);
  EXPECT_EQ(none, nullptr);
  Memory().deallocate(none, 0);
}

HEDDLE_TEST(KokkosMalloc, RunningOutIsABadAllocThatDescribesTheRequest) {
  using Memory = typename TypeParam::memory_space;
  using Kokkos::Experimental::BadAlloc;
  EXPECT_THROW((Kokkos::View<char*, Memory>("rho", too_many)), BadAlloc);
  try {
    Kokkos::kokkos_malloc<Memory>("rho", SIZE_MAX - 1);
    ADD_FAILURE();
  } catch (const BadAlloc& error) {
    EXPECT_EQ(error.memory_space_name(), Memory::name());
    EXPECT_EQ(error.allocation_size(), SIZE_MAX - 1);
    EXPECT_EQ(error.label(), "rho");
  }
}

using KokkosRawMemory = OnDefaultSpace;

TEST_F(KokkosRawMemory, IsAlignedAndMayBeNull) {
  for (void* data : {Kokkos::kokkos_malloc<>("one", 1), Kokkos::kokkos_realloc(nullptr, 9)}) {
    EXPECT_TRUE(data != nullptr && reinterpret_cast<std::uintptr_t>(data) % 64 == 0);
    Kokkos::kokkos_free(data);
  }
  EXPECT_NO_THROW(Kokkos::kokkos_free(nullptr));
}

TEST_F(KokkosRawMemory, RefusesAPointerThatItDoesNotHold) {
  const Kokkos::View<int*> view("v", 1);
  void* const freed = Kokkos::kokkos_malloc(8);
  Kokkos::kokkos_free(freed);
  EXPECT_TRUE(fails_with([&] { Kokkos::kokkos_free(freed); }, {"freed already"}));
  EXPECT_TRUE(fails_with([&] { Kokkos::kokkos_realloc(view.data(), 8); }, {"not allocated this way"}));
}

HEDDLE_SPACE_SUITE(KokkosPartition);

HEDDLE_TEST(KokkosPartition, IsAVectorOfWorkingInstancesHoweverTheWeightsAreGiven) {
  using Kokkos::Experimental::partition_space;
  const std::vector<TypeParam> listed = partition_space(TypeParam(), 1, 2.5, 1U);
  EXPECT_EQ(listed.size(), 3U);
  EXPECT_EQ(partition_space(TypeParam(), std::vector<int>{1, 1}).size(), 2U);
  const Kokkos::View<int*, TypeParam> view("v", 2);
  Kokkos::deep_copy(listed[2], view, 4);
  EXPECT_EQ(elements_of(view), (Ints{4, 4}));
  EXPECT_TRUE(fails_with([] { partition_space(TypeParam(), 1, -1); }, {"partition_space", "-1"}));
}

#if KOKKOS_VERSION >= 40700
HEDDLE_TEST(KokkosPartition, IsAnArrayThatBindsToNames) {
  const auto [first, second] = Kokkos::Experimental::partition_space(TypeParam(), 1, 3);
  EXPECT_TRUE(first != second && first != TypeParam());
  const std::array<TypeParam, 3> three = Kokkos::Experimental::partition_space(TypeParam(), 1, 1, 1);
  EXPECT_TRUE(std::get<0>(three) != std::get<2>(three));
}
#endif

static_assert(std::is_same_v<const Kokkos::Impl::ALL_t, decltype(Kokkos::ALL)>);
static_assert(std::is_same_v<const Kokkos::Impl::WithoutInitializing_t, decltype(Kokkos::WithoutInitializing)>);
static_assert(std::is_same_v<const Kokkos::Impl::AllowPadding_t, decltype(Kokkos::AllowPadding)>);
static_assert(std::is_same_v<Kokkos::Impl::PerTeamValue, decltype(Kokkos::PerTeam(1))>);
static_assert(std::is_same_v<Kokkos::Experimental::half_t, float> == KOKKOS_HALF_T_IS_FLOAT);
static_assert(Kokkos::Impl::MemorySpaceAccess<Kokkos::HostSpace, Kokkos::SharedSpace>::accessible);

using KokkosWrapper = OnDefaultSpace;

TEST_F(KokkosWrapper, MayPassAllEightExtents) {
  constexpr std::size_t none = KOKKOS_IMPL_CTOR_DEFAULT_ARG;
  Kokkos::View<int** [2]> view("v", 1, 1, none, none, none, none, none, none);
  Kokkos::resize(view, 3, 4, none, none, none, none, none, none);
  EXPECT_EQ(extents_of(view), (Sizes{3, 4, 2}));
}

using KokkosSwap = OnDefaultSpace;

TEST_F(KokkosSwap, ExchangesValuesArraysAndViews) {
  int a[2][1] = {{1}, {2}}, b[2][1] = {{3}, {4}};
  Kokkos::Array<int, 2> c{5, 6}, d{7, 8};
  Kokkos::View<int*> first("first", 1), second("second", 2);
  Kokkos::kokkos_swap(a, b);
  Kokkos::kokkos_swap(c, d);
  Kokkos::kokkos_swap(first, second);
  EXPECT_EQ((Ints{a[1][0], b[0][0], c[0], d[1], first.extent_int(0), first.use_count()}), (Ints{4, 1, 7, 6, 2, 1}));
}

TEST(KokkosOldAtomics, ActAsTheNewOnes) {
  int value = 0;
  Kokkos::atomic_assign(&value, 5);
  Kokkos::atomic_increment(&value);
  Kokkos::atomic_increment(&value);
  Kokkos::atomic_decrement(&value);
  EXPECT_FALSE(Kokkos::atomic_compare_exchange_strong(&value, 5, 1));
  EXPECT_TRUE(Kokkos::atomic_compare_exchange_strong(&value, 6, 2));
  EXPECT_EQ(value, 2);
}

}  // namespace
