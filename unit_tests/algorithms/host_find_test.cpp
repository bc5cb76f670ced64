// A search goes through a long View in stretches, whose lengths depend on the threads.
#include <gtest/gtest.h>

#include <heddle/algorithms/standard.hpp>

#include "support/host_spaces.hpp"
#include "support/views.hpp"

namespace heddle::test::host_find_test {
namespace {

HEDDLE_HOST_SUITE(LongSearch);

TYPED_TEST(LongSearch, FindsTheFirstMatchInAnyStretch) {
  SeededRandom draw(8);
  for (const std::size_t size : {4097, 90'000, 500'000}) {
    const View<char*, TypeParam> marks("marks", size);
    const auto found = [&] {
      return static_cast<std::size_t>(Experimental::find(TypeParam(), marks, 1) - Experimental::begin(marks));
    };
    EXPECT_EQ(found(), size);
    for (std::size_t at = size - 1; at > 0; at = at * draw(30, 90) / 100) {
      marks(at) = 1;
      ASSERT_EQ(found(), at);
    }
  }
}

}  // namespace
}  // namespace heddle::test::host_find_test
