// The nested patterns on a device. Neighbouring threads or lanes take neighbouring indices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <heddle/backends/gpu/kernels/results.hpp>
#include <heddle/backends/gpu/teams/groups.hpp>
#include <heddle/policy/nested_range.hpp>
#include <heddle/policy/signature.hpp>

namespace heddle::detail::gpu {

struct GpuNested {
  template <class Range, class Functor>
  HEDDLE_FORCEINLINE_FUNCTION static void for_each(const Range& range, const Functor& functor) {
    const auto group = group_of(range);
    using Counter = decltype(count_of(range));
    const Counter count = count_of(range);
    for (Counter k = group.rank(); k < count; k += group.size()) call(range, functor, k);
    // Programs are written as if the lanes of a thread ran in step.
    if constexpr (requires { group.sync(); }) group.sync();
  }

  template <class Range, class Functor, class Reduction>
  HEDDLE_FORCEINLINE_FUNCTION static void reduce(const Range& range, const Functor& functor, const Reduction& given) {
    gpu::require_single_value({"parallel_reduce", "nested"}, given);
    const auto reduction = gpu::as_single_value(given);
    const auto group = group_of(range);
    const auto at = [&](auto k, auto&... more) HEDDLE_DETAIL_INLINE { call(range, functor, k, more...); };
    auto value = gpu::identity_of(reduction);
    gpu::visit_share<Reduction>(count_of(range), group.rank(), group.size(),
                                [&](auto k) HEDDLE_DETAIL_INLINE { reduction.feed(at, k, &value); });
    if constexpr (requires { group.sync(); }) group.sync();
    group.reduce(reduction, value);
    given.finish(reinterpret_cast<typename Reduction::value_type*>(&value));
  }

  template <class Range, class Functor, class Reduction>
  HEDDLE_FORCEINLINE_FUNCTION static void scan(const Range& range, const Functor& functor, const Reduction& reduction) {
    const auto group = group_of(range);
    using Counter = decltype(count_of(range));
    const Counter count = count_of(range);
    const auto at = [&](auto k, auto&... more) HEDDLE_DETAIL_INLINE { call(range, functor, k, more...); };
    auto carry = gpu::identity_of(reduction);
    for (Counter first = 0; first < count; first += group.size()) {
      const auto k = first + group.rank();
      auto in_round = gpu::identity_of(reduction), total = in_round, value = carry;
      if (k < count) reduction.feed(at, k, &in_round, false);
      group.scan(reduction, in_round, total);
      reduction.join(&value, &in_round);
      if (k < count) reduction.feed(at, k, &value, true);
      reduction.join(&carry, &total);
    }
    if constexpr (requires { group.sync(); }) group.sync();
    reduction.finish(&carry);
  }

  template <Sharers Level, class Member, class Functor, class... Value>
  HEDDLE_FORCEINLINE_FUNCTION static void single(const Single<Level, Member>& /*scope*/, const Functor& functor,
                                                 Value&... value) {
    const auto group = group_at<Level>();
    WarpPart::lanes().sync();
    if (group.rank() == 0 && simt::lane() == 0) functor(value...);
    WarpPart::lanes().sync();
    (group.broadcast(value, 0), ...);
  }

 private:
  template <Sharers Level>
  HEDDLE_FORCEINLINE_FUNCTION static auto group_at() {
    if constexpr (Level == Sharers::lanes)
      return WarpPart::lanes();
    else
      return Block<Level == Sharers::threads_and_lanes>();
  }
  template <Sharers Level, class Member, class Index>
  HEDDLE_FORCEINLINE_FUNCTION static auto group_of(const NestedRange<Level, Member, Index>& /*range*/) {
    return group_at<Level>();
  }
  template <Sharers Level, class Pattern, class Member>
  HEDDLE_FORCEINLINE_FUNCTION static auto group_of(const NestedBox<Level, Pattern, Member>& /*box*/) {
    return group_at<Level>();
  }

  /// In a type that cannot wrap around when a group steps past the end.
  template <Sharers Level, class Member, class Index>
  HEDDLE_FORCEINLINE_FUNCTION static auto count_of(const NestedRange<Level, Member, Index>& range) {
    using Counter = std::conditional_t<(sizeof(Index) < 4 || std::is_same_v<Index, int>), unsigned, std::uint64_t>;
    return range.start < range.end ? static_cast<Counter>(range.end) - static_cast<Counter>(range.start) : Counter{0};
  }
  template <Sharers Level, class Pattern, class Member>
  HEDDLE_FORCEINLINE_FUNCTION static std::uint64_t count_of(const NestedBox<Level, Pattern, Member>& box) {
    std::uint64_t count = 1;
    for (const int extent : box.extent) count *= extent > 0 ? static_cast<unsigned>(extent) : 0;
    return count;
  }

  template <Sharers Level, class Member, class Index, class Functor, class Counter, class... More>
  HEDDLE_FORCEINLINE_FUNCTION static void call(const NestedRange<Level, Member, Index>& range, const Functor& functor,
                                               Counter k, More&... more) {
    detail::invoke_tagged<void>(functor, static_cast<Index>(static_cast<Counter>(range.start) + k), more...);
  }
  template <Sharers Level, class Pattern, class Member, class Functor, class... More>
  HEDDLE_FORCEINLINE_FUNCTION static void call(const NestedBox<Level, Pattern, Member>& box, const Functor& functor,
                                               std::uint64_t k, More&... more) {
    constexpr int rank = Pattern::rank;
    int point[rank];
    HEDDLE_DETAIL_UNROLL(rank)
    for (int step = 0; step < rank; ++step) {
      const int r = NestedBox<Level, Pattern, Member>::direction == Iterate::Left ? step : rank - 1 - step;
      const auto extent = static_cast<unsigned>(box.extent[r]);
      point[r] = static_cast<int>(step == rank - 1 ? k : k % extent);
      k /= extent;
    }
    detail::invoke_at<void>(functor, point, std::make_index_sequence<rank>(), more...);
  }
};

}  // namespace heddle::detail::gpu
