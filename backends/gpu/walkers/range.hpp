// Walks a RangePolicy. kernels/for.hpp says what a walker is.
#pragma once

#include <cstdint>
#include <type_traits>

#include <heddle/backends/gpu/launch.hpp>
#include <heddle/policy/range_policy.hpp>
#include <heddle/policy/signature.hpp>

namespace heddle::detail::gpu {

template <class Tag, class Index>
struct GpuRangeWalker {
  template <class Functor, class... More>
  using Point = PassedIndex<Index, Functor, Tag, TypeList<Index>, TypeList<More...>>;
  static constexpr bool is_plain = true;

  template <class Functor, class... More>
  HEDDLE_FORCEINLINE_FUNCTION void at(const Functor& functor, std::uint64_t k, More&... more) const {
    after(functor, k, 0, more...);
  }
  /// The same as iteration k + step. In a signed type the sum cannot wrap, so constant steps become constant offsets.
  template <class Functor, class... More>
  HEDDLE_FORCEINLINE_FUNCTION void after(const Functor& functor, std::uint64_t k, int step, More&... more) const {
    using Passed = Point<Functor, More...>;
    std::conditional_t<takes_int<Functor, Tag, TypeList<Index>, TypeList<More...>>, int, Passed> index = 0;
    place(k, index);
    call(functor, static_cast<Passed>(index + step), more...);
  }

  template <class Passed>
  HEDDLE_FORCEINLINE_FUNCTION bool place(std::uint64_t k, Passed& index) const {
    index = static_cast<Passed>(sizeof(Passed) > 4 ? begin + k : low_begin + static_cast<std::uint32_t>(k));
    return true;
  }
  template <class Passed>
  HEDDLE_FORCEINLINE_FUNCTION void place_plainly(std::uint32_t k, Passed& index) const {
    place(k, index);
  }
  template <class Functor, class Passed, class... More>
  HEDDLE_FORCEINLINE_FUNCTION static void call(const Functor& functor, Passed index, More&... more) {
    detail::invoke_tagged<Tag>(functor, static_cast<Passed>(index), more...);
  }
  /// For Check's reports.
  int point_of(std::uint64_t k, long long* point) const {
    point[0] = static_cast<long long>(begin + k);
    return 1;
  }

  std::uint64_t begin;  ///< Modulo 2^64.
  /// Apart from `begin`, or the compiler would add in 64 bits and then cut the sum.
  std::uint32_t low_begin = static_cast<std::uint32_t>(begin);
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
