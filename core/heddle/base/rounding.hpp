// Integer division and rounding, both upwards.
#pragma once

#include <cstddef>

#include <heddle/base/macros.hpp>

namespace heddle::detail {

HEDDLE_FUNCTION constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

HEDDLE_FUNCTION constexpr std::size_t divide_up(std::size_t count, std::size_t unit) {
  return count == 0 ? 0 : (count - 1) / unit + 1;
}

}  // namespace heddle::detail
