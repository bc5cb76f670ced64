// What a kernel with no label is called.
#include <gmock/gmock.h>

#include <stdexcept>
#include <string>

#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace heddle::test::kernel_names_test {
namespace {

HEDDLE_SPACE_SUITE(KernelNames);

struct Fast {};
struct Push {
  HEDDLE_FUNCTION void operator()(Fast /*tag*/, int /*i*/) const {}
};

template <class Space, class Functor>
std::string error_of(const Functor& functor) {
  try {
    parallel_for(RangePolicy<Space>(9, 4), functor);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return {};
}

HEDDLE_TEST(KernelNames, AnErrorGivesTheFunctorAndTag) {
  const RangePolicy<TypeParam, Fast> backwards(9, 4);
  EXPECT_TRUE(fails_with([&] { parallel_for(backwards, Push{}); }, {"::Push/", "::Fast\": the range"}));
  EXPECT_TRUE(fails_with([&] { parallel_for("push", backwards, Push{}); }, {"parallel_for \"push\":"}));
}

HEDDLE_TEST(KernelNames, TwoLambdasOfOneFunctionDiffer) {
  const std::string first = error_of<TypeParam>(HEDDLE_LAMBDA(int /*i*/){});
  const std::string second = error_of<TypeParam>(HEDDLE_LAMBDA(int /*i*/){});
  EXPECT_NE(first, second);
  EXPECT_THAT(first, testing::Not(testing::AnyOf(testing::HasSubstr("\"\""), testing::HasSubstr("__nv"))));
}

}  // namespace
}  // namespace heddle::test::kernel_names_test
