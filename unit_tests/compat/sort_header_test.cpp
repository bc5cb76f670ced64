// What programs get from Kokkos_Sort.hpp alone.
#include <Kokkos_Sort.hpp>

#include <gmock/gmock.h>

#include <algorithm>

namespace {

TEST(SortHeader, GivesIteratorsForTheStandardSort) {
  int keys[] = {3, 1, 2};
  const Kokkos::View<int*, Kokkos::HostSpace> view(keys, 3);
  std::sort(Kokkos::Experimental::begin(view), Kokkos::Experimental::end(view));
  EXPECT_THAT(keys, testing::ElementsAre(1, 2, 3));
}

}  // namespace
