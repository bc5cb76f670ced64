// Suites for the enabled device back end alone.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>

#include <heddle/core.hpp>

#include "support/spaces.hpp"

#define HEDDLE_DEVICE_SUITE(Suite) HEDDLE_SUITE_ON(Suite, testing::Types<heddle::DefaultExecutionSpace>)

namespace heddle::test {

/// The map x -> scale * x + shift, modulo 2^32. Composing these is associative, and shows any change of order.
struct Affine {
  std::uint32_t scale = 1, shift = 0;

  HEDDLE_FUNCTION static Affine of(std::uint64_t i) {
    return {static_cast<std::uint32_t>(2 * i + 3), static_cast<std::uint32_t>(i * i + 1)};
  }
  HEDDLE_FUNCTION Affine& operator+=(const Affine& later) {
    return *this = {scale * later.scale, shift * later.scale + later.shift};
  }
  bool operator==(const Affine&) const = default;
};

/// Larger than what a warp passes through shared memory at once.
struct Wide {
  std::int64_t at[19] = {};

  HEDDLE_FUNCTION static Wide of(std::int64_t i) {
    Wide value;
    for (int k = 0; k < 19; ++k) value.at[k] = i * (k + 1);
    return value;
  }
  HEDDLE_FUNCTION Wide& operator+=(const Wide& other) {
    for (int k = 0; k < 19; ++k) at[k] += other.at[k];
    return *this;
  }
  bool operator==(const Wide&) const = default;
};

}  // namespace heddle::test
