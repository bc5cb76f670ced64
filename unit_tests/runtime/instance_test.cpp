// Instances, and launches from several host threads.
#include <gtest/gtest.h>

#include <atomic>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include <heddle/core.hpp>

#include "runtime/sums.hpp"
#include "support/spaces.hpp"

namespace heddle::test::instance_test {
namespace {

/// How many of 30 sums on each of 4 host threads are right.
template <class Sum>
int right_sums_on_four_threads(const Sum& sum) {
  std::atomic<int> right{0};
  std::vector<std::thread> threads(4);
  for (int t = 0; t < 4; ++t) {
    threads[t] = std::thread([&, t] {
      for (int launch = 0; launch < 30; ++launch) right += sum(t) == 4950 ? 1 : 0;
    });
  }
  for (std::thread& thread : threads) thread.join();
  return right;
}

HEDDLE_SPACE_SUITE(Instance);

HEDDLE_TEST(Instance, MayBeSharedBySeveralThreads) {
  EXPECT_EQ(right_sums_on_four_threads([](int /*thread*/) { return sum_to_100<TypeParam>(); }), 120);
}

HEDDLE_TEST(Instance, MayBeOneOfManyWithAThreadEach) {
  const auto parts = Experimental::partition_space(TypeParam(), 1, 1, 1, 1);
  const auto sum = [&](int thread) {
    fence();
    return sum_to_100(parts[thread]);
  };
  EXPECT_EQ(right_sums_on_four_threads(sum), 120);
}

HEDDLE_TEST(Instance, EqualsOnlyItsCopies) {
  const auto own = new_instance<TypeParam>();
  EXPECT_TRUE(TypeParam() == TypeParam() && own != TypeParam() && own != new_instance<TypeParam>());
  EXPECT_TRUE(RangePolicy<TypeParam>(own, 0, 1).space() == own);
}

HEDDLE_TEST(Instance, IsNamedInTheConfiguration) {
  std::ostringstream all, one;
  print_configuration(all);
  TypeParam().print_configuration(one);
  EXPECT_TRUE(all.str().starts_with("Heddle ") && all.str().find(one.str()) != std::string::npos) << all.str();
  EXPECT_NE(one.str().find(TypeParam::name()), std::string::npos);
}

}  // namespace
}  // namespace heddle::test::instance_test
