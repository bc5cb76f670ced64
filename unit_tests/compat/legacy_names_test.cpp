// Members and names that Kokkos programs use although its manual does not offer them.
#include <Kokkos_Core.hpp>

#include <thread>

#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace {

TEST(LegacyNames, ABoxShowsItsBoundsAndTile) {
  const Kokkos::MDRangePolicy<Kokkos::Rank<2>, Kokkos::IndexType<int>> box({-1, 2}, {5, 9}, {3, 4});
  using Point = Kokkos::Array<std::int64_t, 2>;
  EXPECT_EQ(box.m_lower, (Point{-1, 2}));
  EXPECT_EQ(box.m_upper, (Point{5, 9}));
  EXPECT_EQ(box.m_tile, (Point{3, 4}));
}

TEST(LegacyNames, ThrowRuntimeExceptionKeepsTheMessage) {
  const auto raise = [] { Kokkos::Impl::throw_runtime_exception(std::string("no mesh")); };
  EXPECT_TRUE(heddle::test::fails_with(raise, {"no mesh"}));
}

TEST(LegacyNames, NoToolIsReported) { EXPECT_FALSE(Kokkos::Tools::profileLibraryLoaded()); }

TEST(LegacyNames, HwlocCountsNoMoreThanTheMachineHas) {
  namespace hwloc = Kokkos::hwloc;
  const unsigned cpus = hwloc::get_available_numa_count() * hwloc::get_available_cores_per_numa() *
                        hwloc::get_available_threads_per_core();
  EXPECT_GE(cpus, 1U);
  EXPECT_LE(cpus, hwloc::available() ? std::thread::hardware_concurrency() : 1U);
}

using Hints = Kokkos::Experimental::WorkItemProperty;
static_assert((Hints::HintLightWeight | Hints::HintRegular) != Hints::HintRegular);
static_assert(((Hints::HintLightWeight | Hints::HintRegular) & Hints::HintRegular) == Hints::HintRegular);
static_assert(Kokkos::epsilon_v<float> == FLT_EPSILON && Kokkos::finite_max<int>::value == INT_MAX);
static_assert(std::is_signed_v<Kokkos::HostSpace::index_type> &&
              std::is_signed_v<Kokkos::DefaultExecutionSpace::index_type>);
static_assert(
    std::is_same_v<Kokkos::Impl::HostMirror<Kokkos::DefaultExecutionSpace>::Space::memory_space, Kokkos::HostSpace>);
static_assert(Kokkos::layout_iterate_type_selector<Kokkos::LayoutLeft>::inner_iteration_pattern ==
              Kokkos::Iterate::Left);

using Host = Kokkos::DefaultHostExecutionSpace;

TEST(LegacyNames, HintsLeaveAPolicyItsRange) {
  namespace E = Kokkos::Experimental;
  const auto policy = E::prefer(Kokkos::RangePolicy<Host, E::MaximizeOccupancy>(2, 5), E::DesiredOccupancy(33));
  int sum = 0;
  Kokkos::parallel_reduce(
      E::require(policy, Hints::HintHeavyWeight | Hints::HintIrregular), [](int i, int& s) { s += i; }, sum);
  EXPECT_EQ(sum, 9);
  EXPECT_TRUE(heddle::test::fails_with([] { E::DesiredOccupancy(101); }, {"percentage", "101"}));
}

struct AddIndex {
  KOKKOS_FUNCTION void operator()(int i, int& sum) const { sum += i; }
};

HEDDLE_SPACE_SUITE(BatchSize);

HEDDLE_TEST(BatchSize, NeedNotDivideTheRange) {
  using Batch = Kokkos::Experimental::StaticBatchSize<4>;
  static_assert(Batch::batch_size == 4 && std::is_void_v<typename Kokkos::RangePolicy<Batch>::work_tag>);
  int sum = 0;
  Kokkos::parallel_reduce(Kokkos::RangePolicy<TypeParam, Batch>(1, 11), AddIndex(), sum);
  EXPECT_EQ(sum, 55);
}

struct Level {
  template <template <class, class> class Range, class Index, class Member>
  static Index steps(const Range<Index, Member>& range) {
    return (range.end - range.start) / range.increment;
  }
  template <class Index, class Member>
  static int of(const Kokkos::Impl::TeamThreadRangeBoundariesStruct<Index, Member>& range) {
    return range.end;
  }
  template <class Index, class Member>
  static int of(const Kokkos::Impl::ThreadVectorRangeBoundariesStruct<Index, Member>& range) {
    return -range.end;
  }
};

TEST(LegacyNames, FunctionsOverloadOnNestedRanges) {
  int sum = 0;
  Kokkos::parallel_reduce(
      Kokkos::TeamPolicy<Host>(1, 1),
      [](const Kokkos::TeamPolicy<Host>::member_type& team, int& s) {
        s += Level::of(Kokkos::TeamThreadRange(team, 10)) + Level::of(Kokkos::ThreadVectorRange(team, 3));
        s += 100 * Level::steps(Kokkos::TeamVectorRange(team, 2, 6));
      },
      sum);
  EXPECT_EQ(sum, 407);
}

TEST(LegacyNames, ContiguousViewsAreFilledAndCopiedLocally) {
  const Kokkos::View<double*, Host> first("first", 3), second("second", 3);
  Kokkos::Experimental::local_deep_copy_contiguous(first, 2);
  Kokkos::parallel_for(Kokkos::TeamPolicy<Host>(1, Kokkos::AUTO), [=](const auto& team) {
    Kokkos::Experimental::local_deep_copy_contiguous(team, second, first);
  });
  EXPECT_EQ(second(0) + second(1) + second(2), 6);
}
static_assert(std::is_empty_v<Kokkos::InvalidType>);

TEST(LegacyNames, ViewsTakeTheOlderOptions) {
  const Kokkos::View<float**, Host> narrow("narrow", 2, 3);
  const auto common = Kokkos::common_view_alloc_prop(narrow, Kokkos::View<double*, Host>());
  const Kokkos::View<decltype(common)::value_type*, Host> wide(Kokkos::view_alloc("wide", common), 2);
  static_assert(std::is_same_v<decltype(wide)::value_type, double>);
  const double source[] = {1, 2};
  Kokkos::Impl::DeepCopy<Kokkos::HostSpace, Kokkos::HostSpace>(wide.data(), source, sizeof source);
  EXPECT_EQ(Kokkos::volatile_load(&wide(1)), 2);

  const auto row = Kokkos::subview<Kokkos::MemoryUnmanaged>(narrow, 1, Kokkos::ALL);
  EXPECT_EQ(row.data(), &narrow(1, 0));
  EXPECT_EQ(narrow.use_count(), 1);
}

}  // namespace
