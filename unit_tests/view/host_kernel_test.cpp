// Which Views count references inside a host kernel: all but those that the functor holds by value.
#include <vector>

#include "support/host_spaces.hpp"

namespace heddle::test::host_kernel_test {
namespace {

using Row = View<int*, HostSpace>;
using Rows = View<Row*, HostSpace>;

HEDDLE_HOST_SUITE(ViewsInKernels);

TYPED_TEST(ViewsInKernels, ElementsSwappedThroughACopyKeepTheirData) {
  const Rows rows("rows", 2);
  rows(0) = Row("first", 1000);
  rows(1) = Row("second", 1000);
  rows(0)(0) = 7;
  rows(1)(0) = 8;
  parallel_for(RangePolicy<TypeParam>(0, 1), [=](int) {
    const Row held = rows(0);
    rows(0) = rows(1);
    rows(1) = held;
  });
  EXPECT_EQ(rows(0)(0), 8);
  EXPECT_EQ(rows(1)(0), 7);
  EXPECT_EQ(rows(0).use_count(), 1);
  EXPECT_EQ(rows(1).use_count(), 1);
}

TYPED_TEST(ViewsInKernels, CopiesOfAViewCapturedByReferenceAreOwners) {
  const Row row("row", 3);
  std::vector<Row> kept(50);
  parallel_for(RangePolicy<TypeParam>(0, 50), [&](int i) { kept[i] = row; });
  EXPECT_EQ(row.use_count(), 51);
}

/// The owners of `row` that a kernel sees while it holds a subview. The functor also holds `ballast`.
template <class Space, class Ballast>
int owners_seen(const Row& row, const Ballast& ballast) {
  int most = 0;
  const auto look = [row, ballast](int i, int& seen) {
    const auto part = subview(row, pair(0, i % 2));
    seen = max(seen, ballast.empty() ? -1 : part.use_count());
  };
  parallel_reduce(RangePolicy<Space>(0, 100), look, Max<int>(most));
  return most;
}

TYPED_TEST(ViewsInKernels, SubviewsOfCapturedViewsCountNothingWhateverTheFunctor) {
  const Row row("row", 3);
  EXPECT_EQ(owners_seen<TypeParam>(row, Array<int, 1>{}), 2);
  EXPECT_EQ(owners_seen<TypeParam>(row, Array<int, 5000>{}), 2);
  EXPECT_EQ(owners_seen<TypeParam>(row, std::vector<int>(3)), 2);
  EXPECT_EQ(row.use_count(), 1);
}

}  // namespace
}  // namespace heddle::test::host_kernel_test
