// Typed suites over every enabled execution space.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include <heddle/core.hpp>

namespace heddle::test {

using Spaces = testing::Types<HEDDLE_DETAIL_EXECUTION_SPACES>;

struct SpaceName {
  template <class Space>
  static std::string GetName(int /*index*/) {
    return Space::name();
  }
};

/// A View's elements where the test can read them.
template <class V>
auto on_host(const V& view) {
  return create_mirror_view_and_copy(HostSpace(), view);
}

}  // namespace heddle::test

/// Declares a suite for TYPED_TEST, in which TypeParam is the execution space.
#define HEDDLE_SPACE_SUITE(Suite)        \
  template <class Space>                 \
  class Suite : public testing::Test {}; \
  TYPED_TEST_SUITE(Suite, heddle::test::Spaces, heddle::test::SpaceName)
