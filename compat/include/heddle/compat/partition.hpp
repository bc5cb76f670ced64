// In Kokkos 4, partition_space gives a std::vector however its weights are passed.
#pragma once

#include <type_traits>
#include <vector>

#include <heddle/core.hpp>

namespace heddle::Experimental {

/// More specialised than the core's overload, which gives an Array because it cannot include <vector>.
template <detail::ExecutionSpace Space, class Weight, class... Weights>
requires(std::is_arithmetic_v<Weight>&&...&& std::is_arithmetic_v<Weights>) std::vector<Space> partition_space(
    const Space& space, Weight first, Weights... rest) {
  return Experimental::partition_space(space,
                                       std::vector<double>{static_cast<double>(first), static_cast<double>(rest)...});
}

}  // namespace heddle::Experimental
