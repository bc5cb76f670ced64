// Typed suites and checks for behaviour that only kernels on the host have.
#pragma once

#include <gtest/gtest.h>

#include <bit>
#include <cstdint>

#include <heddle/core.hpp>

#include "support/spaces.hpp"

namespace heddle::test {

#if defined(HEDDLE_ENABLE_OPENMP) && defined(HEDDLE_ENABLE_SERIAL)
using HostSpaces = testing::Types<OpenMP, Serial>;
#else
using HostSpaces = testing::Types<DefaultHostExecutionSpace>;
#endif

/// Expects the float that sum(space, schedule) gives to be near `exact`, and to have the same bits on every host space,
/// thread count and schedule.
template <class Sum>
void expect_reproducible_sum(double exact, const Sum& sum) {
  const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
  const float first = sum(DefaultHostExecutionSpace(), Schedule<Static>());
  EXPECT_NEAR(first, exact, 1e-5 * exact);
#ifdef HEDDLE_ENABLE_SERIAL
  EXPECT_EQ(bits(sum(Serial(), Schedule<Static>())), bits(first));
#endif
#ifdef HEDDLE_ENABLE_OPENMP
  for (const int threads : {1, 2, 3, 7}) {
    EXPECT_EQ(bits(sum(OpenMP(threads), Schedule<Static>())), bits(first)) << threads << " threads";
    EXPECT_EQ(bits(sum(OpenMP(threads), Schedule<Dynamic>())), bits(first)) << threads << " threads";
  }
#endif
}

}  // namespace heddle::test

#define HEDDLE_HOST_SUITE(Suite) HEDDLE_SUITE_ON(Suite, heddle::test::HostSpaces)
