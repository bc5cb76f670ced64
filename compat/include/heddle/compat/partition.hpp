// What partition_space gives for a list of weights: a std::vector before Kokkos 4.7, and since then a std::array.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <vector>

#include <Kokkos_Macros.hpp>

#include <heddle/core.hpp>

namespace heddle::detail::exposed {
/// Converts to a std::vector too, for programs that were written before 4.7.
template <class Space, std::size_t Count>
struct SpacePartition : std::array<Space, Count> {
  operator std::vector<Space>() const { return {this->begin(), this->end()}; }
};
}  // namespace heddle::detail::exposed

template <class Space, std::size_t Count>
struct std::tuple_size<heddle::detail::exposed::SpacePartition<Space, Count>>
    : std::integral_constant<std::size_t, Count> {};
template <std::size_t I, class Space, std::size_t Count>
struct std::tuple_element<I, heddle::detail::exposed::SpacePartition<Space, Count>> : std::type_identity<Space> {};

namespace heddle::Experimental {

/// More specialised than the core's overload, which gives an Array because it includes no container.
template <detail::ExecutionSpace Space, class Weight, class... Weights>
requires(std::is_arithmetic_v<Weight>&&...&& std::is_arithmetic_v<Weights>) auto partition_space(const Space& space,
                                                                                                 Weight first,
                                                                                                 Weights... rest) {
  std::vector<Space> parts = Experimental::partition_space(
      space, std::vector<double>{static_cast<double>(first), static_cast<double>(rest)...});
#if KOKKOS_VERSION < 40700
  return parts;
#else
  detail::exposed::SpacePartition<Space, 1 + sizeof...(rest)> result;
  for (std::size_t i = 0; i < parts.size(); ++i) result[i] = parts[i];
  return result;
#endif
}

}  // namespace heddle::Experimental
