// Typed suites for behaviour that only kernels on the host have.
#pragma once

#include <gtest/gtest.h>

#include <heddle/core.hpp>

#include "support/spaces.hpp"

namespace heddle::test {

#if defined(HEDDLE_ENABLE_OPENMP) && defined(HEDDLE_ENABLE_SERIAL)
using HostSpaces = testing::Types<OpenMP, Serial>;
#else
using HostSpaces = testing::Types<DefaultHostExecutionSpace>;
#endif

}  // namespace heddle::test

#define HEDDLE_HOST_SUITE(Suite)         \
  template <class Space>                 \
  class Suite : public testing::Test {}; \
  TYPED_TEST_SUITE(Suite, heddle::test::HostSpaces, heddle::test::SpaceName)
