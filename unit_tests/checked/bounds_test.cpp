// What bounds checks add. This folder is always compiled with them.
#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include <heddle/core.hpp>

#include "support/death.hpp"
#include "support/errors.hpp"
#include "support/views.hpp"

namespace bounds_test {
namespace {

using namespace heddle;
using namespace heddle::test;

using Matrix = View<int* [3], HostSpace>;

TEST(BoundsCheck, PassesEveryIndexInside) {
  const Matrix view = numbered(Matrix("rho", 2));
  EXPECT_EQ((Ints{view(0, 0), view(1, 2), view.access(1, 0, 0), subview(view, 1, 1)()}), (Ints{1, 6, 4, 5}));
}

TEST(BoundsCheck, CoversAnArray) {
  Array a{1, 2};
  EXPECT_EQ(a[1], 2);
  EXPECT_TRUE(fails_with([&] { a[2] = 0; }, {"Array", "2"}));
  EXPECT_TRUE(fails_with([&] { a[-1] = 0; }, {"Array", "-1"}));
}

TEST(BoundsCheck, NamesTheLabelTheIndexTheDimensionAndTheExtent) {
  const Matrix view("rho", 2);
  EXPECT_TRUE(fails_with([&] { view(2, 0) = 1; }, {"\"rho\"", "index 2", "dimension 0", "extent is 2"}));
  EXPECT_TRUE(fails_with([&] { view(0, 3) = 1; }, {"\"rho\"", "index 3", "dimension 1", "extent is 3"}));
  EXPECT_TRUE(fails_with([&] { view(1, -1) = 1; }, {"\"rho\"", "index -1"}));
  EXPECT_TRUE(fails_with([&] { view(std::int64_t{1} << 32, 0) = 1; }, {"index 4294967296"}));
  EXPECT_EQ(elements_of(view), Ints(6, 0));
}

TEST(BoundsCheck, CoversEveryWayToAnElement) {
  const View<int*, HostSpace> view("rho", 4);
  const View<int*, HostSpace, MemoryTraits<Atomic>> atomic = view;
  EXPECT_TRUE(fails_with([&] { view[4]; }, {"\"rho\"", "index 4"}));
  EXPECT_TRUE(fails_with([&] { view.access(0, 1); }, {"\"rho\"", "index 1", "dimension 1"}));
  EXPECT_TRUE(fails_with([&] { atomic(4) += 1; }, {"\"rho\"", "index 4"}));
  EXPECT_TRUE(fails_with([&] { subview(view, pair(1, 3))(2); }, {"\"rho\"", "index 2", "extent is 2"}));
}

TEST(BoundsCheck, NoticesAViewWithNoData) {
  EXPECT_TRUE(fails_with([] { View<int[2], HostSpace>()(0); }, {"has no data"}));
  EXPECT_TRUE(fails_with([] { View<int, HostSpace>()(); }, {"has no data"}));
}

TEST(BoundsCheck, NoticesAnExtentOrStrideThatIsCutShort) {
  const View<char**, LayoutRight, HostSpace> view("rho", 0, 3'000'000'000);
  int strides[3];
  EXPECT_TRUE(fails_with([&] { view.extent_int(1); }, {"\"rho\"", "3000000000", "32 bits"}));
  EXPECT_TRUE(fails_with([&] { view.stride(strides); }, {"\"rho\"", "3000000000", "32 bits"}));
}

HEDDLE_SPACE_SUITE(BoundsDeathTest);

/// A label is in host memory, which a real GPU cannot read.
template <class Space>
std::string about_rho(const char* pattern) {
  return std::string(is_cuda<Space> ? "\": " : "\"rho\": ") + pattern;
}

HEDDLE_TEST(BoundsDeathTest, AnIndexOutsideAbortsAKernel) {
  const View<int*, TypeParam> view("rho", 100);
  const auto kernel = HEDDLE_LAMBDA(int i) { view(i + 1) = i; };
  EXPECT_DEATH(run_to_the_end(RangePolicy<TypeParam>(0, 100), kernel),
               about_rho<TypeParam>("the index 100 .* extent is 100"));
}

HEDDLE_TEST(BoundsDeathTest, ASliceOutsideAbortsAKernel) {
  const View<int*, TypeParam> view("rho", 100);
  const auto kernel = HEDDLE_LAMBDA(int i) { subview(view, pair(i, i + 2))(0) = i; };
  EXPECT_DEATH(run_to_the_end(RangePolicy<TypeParam>(0, 100), kernel), about_rho<TypeParam>("the range \\[99, 101\\)"));
}

HEDDLE_TEST(BoundsDeathTest, ANestedExtentMustFitAnInt) {
  using Policy = TeamPolicy<TypeParam>;
  const auto kernel = HEDDLE_LAMBDA(const typename Policy::member_type& team) {
    parallel_for(TeamThreadMDRange(team, (std::int64_t{1} << 32) + 3, 2), [](int, int) {});
  };
  EXPECT_DEATH(run_to_the_end(Policy(1, 1), kernel), "nested MDRange is 4294967299");
}

}  // namespace
}  // namespace bounds_test
