// A UniqueToken is often still in scope when a program calls finalize.
#include <gtest/gtest.h>

#include <heddle/core.hpp>

#include "lifecycle/child.hpp"
#include "support/spaces.hpp"

namespace heddle::test::tokens_test {
namespace {

TEST(Lifecycle, LetsTokensOutliveFinalize) {
  expect_in_child([] {
    initialize();
    const Experimental::UniqueToken<DefaultHostExecutionSpace> on_host(3);
    if (!why_unavailable<DefaultExecutionSpace>().empty()) return finalize(), on_host.size() == 3;
    const Experimental::UniqueToken<> anywhere(5);
    finalize();
    return on_host.size() == 3 && anywhere.size() == 5;
  });
}

}  // namespace
}  // namespace heddle::test::tokens_test
