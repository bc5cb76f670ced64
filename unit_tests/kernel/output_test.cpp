// printf and abort inside kernels.
#include <gtest/gtest.h>

#include <heddle/core.hpp>

#include "support/death.hpp"
#include "support/spaces.hpp"

namespace heddle::test::output_test {
namespace {

HEDDLE_SPACE_SUITE(KernelOutput);
HEDDLE_SPACE_SUITE(KernelDeathTest);

HEDDLE_TEST(KernelOutput, PrintfIsCompleteAfterAFence) {
  testing::internal::CaptureStdout();
  parallel_for(
      RangePolicy<TypeParam>(0, 100), HEDDLE_LAMBDA(int i) {
        if (i != 42) return;
        heddle::printf("%s %d, %lld, %.2f, ", "cell", i, 1LL << i, 0.25F * static_cast<float>(i));
        heddle::printf("100%%\n");
      });
  fence();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "cell 42, 4398046511104, 10.50, 100%\n");
}

HEDDLE_TEST(KernelDeathTest, AbortPrintsItsMessage) {
  const auto kernel = HEDDLE_LAMBDA(int i) {
    if (i == 42) heddle::abort("a negative density");
  };
  EXPECT_DEATH(run_to_the_end(RangePolicy<TypeParam>(0, 100), kernel), "a negative density");
}

HEDDLE_TEST(KernelDeathTest, AnErrorOfTheLibraryInEveryThreadGivesItsNumbers) {
  using Policy = TeamPolicy<TypeParam>;
  const auto kernel = HEDDLE_LAMBDA(const typename Policy::member_type& team) {
    int value = 0;
    team.team_broadcast(value, -7);
  };
  EXPECT_DEATH(run_to_the_end(Policy(3, 40), kernel), "heddle: .*team_broadcast from rank -7 in a team of 40");
}

}  // namespace
}  // namespace heddle::test::output_test
