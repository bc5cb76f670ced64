// Walks a RangePolicy. kernels/for.hpp says what a walker is.
#pragma once

#include <cstdint>

#include <heddle/backends/gpu/launch.hpp>
#include <heddle/policy/range_policy.hpp>
#include <heddle/policy/signature.hpp>

namespace heddle::detail::gpu {

template <class Tag, class Index>
struct GpuRangeWalker {
  template <class Functor, class... More>
  HEDDLE_FORCEINLINE_FUNCTION void at(const Functor& functor, std::uint64_t k, More&... more) const {
    using Passed = PassedIndex<Index, Functor, Tag, TypeList<Index>, TypeList<More...>>;
    detail::invoke_tagged<Tag>(functor, static_cast<Passed>(begin + k), more...);
  }
  /// For Check's reports.
  int point_of(std::uint64_t k, long long* point) const {
    point[0] = static_cast<long long>(begin + k);
    return 1;
  }

  std::uint64_t begin;  ///< Modulo 2^64.
};

/// Describes the policy in `launch`, and gives its walker. After is what the functor takes after its indices.
template <class After, class Functor, class... Traits>
auto make_walker(const RangePolicy<Traits...>& policy, const Functor& /*functor*/, GpuLaunch& launch) {
  using Tag = typename RangePolicy<Traits...>::work_tag;
  using Index = typename RangePolicy<Traits...>::index_type;
  const Interval& range = PolicyAccess::domain(policy);
  if constexpr (takes_int<Functor, Tag, TypeList<Index>, After>) range.check_int_functor(launch.call);
  launch.size = range.size();
  return GpuRangeWalker<Tag, Index>{range.begin.as()};
}

}  // namespace heddle::detail::gpu
