// Members and names that Kokkos programs use although its manual does not offer them.
#include <Kokkos_Core.hpp>

#include <thread>

#include "support/errors.hpp"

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

}  // namespace
