// Memory that is freed and allocated again.
#include <gtest/gtest.h>

#include <algorithm>

#include <heddle/core.hpp>

#include "support/views.hpp"

namespace allocator_test {
namespace {

using namespace heddle;
using namespace heddle::test;

constexpr std::size_t mib = std::size_t{1} << 20;

template <class V>
std::size_t count_of(const V& view, char value) {
  const auto host = on_host(view);
  return std::count(host.data(), host.data() + host.size(), value);
}

HEDDLE_SPACE_SUITE(RecycledMemory);

HEDDLE_TEST(RecycledMemory, IsZeroedAgain) {
  for (const std::size_t bytes : Sizes{1, 4097, 100'003, 3 * mib + 5}) {
    for (int round = 0; round < 3; ++round) {
      const View<char*, TypeParam> view("v", bytes);
      EXPECT_EQ(count_of(view, 0), bytes);
      deep_copy(view, 1);
    }
  }
}

HEDDLE_TEST(RecycledMemory, IsZeroedAgainForComplexElements) {
  for (int round = 0; round < 3; ++round) {
    const View<complex<double>*, TypeParam> view("v", 200'003);
    const auto found = on_host(view);
    EXPECT_EQ(std::count(found.data(), found.data() + found.size(), complex<double>(0, 0)), 200'003);
    deep_copy(view, complex<double>(1, 2));
  }
}

template <class Space>
void start_writing(const Space& instance, const View<char*, Space>& view) {
  parallel_for(
      RangePolicy(instance, 0, view.size()), HEDDLE_LAMBDA(int i) { view(i) = 1; });
}

HEDDLE_TEST(RecycledMemory, IsNotWrittenByAKernelOfAnotherInstance) {
  const auto instances = Experimental::partition_space(TypeParam(), 1, 1);
  start_writing(instances[0], View<char*, TypeParam>("a", 3 * mib));
  const View<char*, TypeParam> b(view_alloc(instances[1], "b"), 3 * mib);
  EXPECT_EQ(count_of(b, 0), 3 * mib);
}

}  // namespace
}  // namespace allocator_test
