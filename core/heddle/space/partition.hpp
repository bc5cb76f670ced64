// Splitting an execution space into instances that can run side by side.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/array.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle::detail {

/// Fails unless the weights are finite, not negative and not all 0. A device ignores the weights, but they are checked
/// there too, so that a program that runs on one also runs on the host.
void check_weights(const double* weights, std::size_t count);

}  // namespace heddle::detail

namespace heddle::Experimental {

/// One new instance for each weight. On the host, each has that share of the space's threads, and at least one. Throws
/// `std::runtime_error` if a weight is negative or not finite, or if all are 0.
template <detail::ExecutionSpace Space, class... Weights>
requires(std::is_arithmetic_v<Weights>&&...) Array<Space, sizeof...(Weights)> partition_space(const Space& space,
                                                                                              Weights... weights) {
  const double shares[] = {static_cast<double>(weights)...};
  detail::check_weights(shares, sizeof...(Weights));
  Array<Space, sizeof...(Weights)> parts;
  detail::Backend<Space>::partition(space, shares, parts.data(), parts.size());
  return parts;
}

/// The same from a `std::vector` of weights, giving a `std::vector`.
template <detail::ExecutionSpace Space, template <class...> class Vector, class Weight, class Allocator>
Vector<Space> partition_space(const Space& space, const Vector<Weight, Allocator>& weights) {
  const Vector<double> shares(weights.begin(), weights.end());
  detail::check_weights(shares.data(), shares.size());
  Vector<Space> parts(weights.size());
  detail::Backend<Space>::partition(space, shares.data(), parts.data(), parts.size());
  return parts;
}

}  // namespace heddle::Experimental
