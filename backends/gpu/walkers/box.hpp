// Walks an MDRangePolicy. Neighbouring threads get neighbouring points of the fastest dimension.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <heddle/backends/gpu/launch.hpp>
#include <heddle/backends/gpu/simt.hpp>
#include <heddle/policy/md_range_policy.hpp>
#include <heddle/policy/signature.hpp>

namespace heddle::detail::gpu {

/// The base of one digit of an iteration's number. A GPU has no divider, so below 2^31 it divides by multiplying.
class Radix {
 public:
  Radix() = default;
  explicit Radix(std::uint64_t base);

  /// Removes the lowest digit of `number`, and returns it.
  HEDDLE_FORCEINLINE_FUNCTION std::uint32_t take(std::uint32_t& number) const {
    const std::uint32_t rest = (simt::high_product(number, multiplier_) + number) >> shift_;
    const std::uint32_t digit = number + rest * negated_base_;
    number = rest;
    return digit;
  }
  HEDDLE_FORCEINLINE_FUNCTION std::uint64_t take(std::uint64_t& number) const {
    const std::uint64_t digit = number % base_;
    number /= base_;
    return digit;
  }
  HEDDLE_FORCEINLINE_FUNCTION std::uint64_t base() const { return base_; }

 private:
  std::uint64_t base_ = 1;
  std::uint32_t multiplier_ = 0, shift_ = 0, negated_base_ = ~0U;
};

/// With no tile given, the whole box is one.
struct BoxSide {
  std::uint64_t begin, extent;  ///< `begin` is modulo 2^64.
  Radix tile, tiles;
};

/// Fills `out`, describes the box in `launch`, and returns whether it has several tiles.
bool describe_box(const Interval* sides, const Number* tile, int rank, Iterate inner, BoxSide* out, GpuLaunch& launch);

template <class Tag, class Index, int Rank, Iterate Outer, Iterate Inner>
struct GpuBoxWalker {
  using Indices = decltype(detail::repeat<Index>(std::make_index_sequence<Rank>()));
  template <class Functor, class... More>
  using Point = PassedIndex<Index, Functor, Tag, Indices, TypeList<More...>>[Rank];

  template <class Functor, class... More>
  HEDDLE_FORCEINLINE_FUNCTION void at(const Functor& functor, std::uint64_t k, More&... more) const {
    Point<Functor, More...> point;
    if (is_plain)
      place_plainly(static_cast<std::uint32_t>(k), point);
    else if (!place(k, point))
      return;
    call(functor, point, more...);
  }

  template <class Passed>
  HEDDLE_FORCEINLINE_FUNCTION bool place(std::uint64_t k, Passed* point) const {
    return small ? locate(static_cast<std::uint32_t>(k), true, point) : locate(k, true, point);
  }
  template <class Passed>
  HEDDLE_FORCEINLINE_FUNCTION void place_plainly(std::uint32_t k, Passed* point) const {
    locate(k, false, point);
  }
  template <class Functor, class Passed, class... More>
  HEDDLE_FORCEINLINE_FUNCTION static void call(const Functor& functor, Passed (&point)[Rank], More&... more) {
    detail::invoke_at<Tag>(functor, point, std::make_index_sequence<Rank>(), more...);
  }

  /// For Check's reports.
  int point_of(std::uint64_t k, long long* indices) const {
    locate(k, true, indices);
    return Rank;
  }

  /// False for the part of a tile that sticks out of the box.
  template <class Word, class Passed>
  HEDDLE_FORCEINLINE_FUNCTION bool locate(Word k, bool tiled, Passed* point) const {
    Word offset[Rank];
    HEDDLE_DETAIL_UNROLL(Rank)
    for (int step = 0; step < Rank; ++step) {
      const int r = Inner == Iterate::Left ? step : Rank - 1 - step;
      offset[r] = step == Rank - 1 && !tiled ? k : side[r].tile.take(k);
    }
    bool inside = true;
    if (tiled) {
      HEDDLE_DETAIL_UNROLL(Rank)
      for (int step = 0; step < Rank; ++step) {
        const int r = Outer == Iterate::Left ? step : Rank - 1 - step;
        offset[r] += (step == Rank - 1 ? k : side[r].tiles.take(k)) * static_cast<Word>(side[r].tile.base());
        inside = inside && offset[r] < side[r].extent;
      }
    }
    HEDDLE_DETAIL_UNROLL(Rank)
    for (int r = 0; r < Rank; ++r) point[r] = static_cast<Passed>(side[r].begin + offset[r]);
    return inside;
  }

  BoxSide side[Rank];
  bool small, is_plain;  ///< Whether it has at most 2^31 iterations; and whether it is also one tile.
};

template <class After, class Functor, class... Traits>
auto make_walker(const MDRangePolicy<Traits...>& policy, const Functor& /*functor*/, GpuLaunch& launch) {
  using Policy = MDRangePolicy<Traits...>;
  using Tag = typename Policy::work_tag;
  const auto& box = PolicyAccess::domain(policy);
  if constexpr (takes_int<Functor, Tag, PolicyAccess::arguments<Policy>, After>) {
    for (const Interval& side : box.side) side.check_int_functor(launch.call);
  }
  GpuBoxWalker<Tag, typename Policy::index_type, Policy::rank, Policy::outer_direction, Policy::inner_direction> walker;
  const bool tiled =
      gpu::describe_box(box.side, box.tile.at, Policy::rank, Policy::inner_direction, walker.side, launch);
  walker.small = launch.size <= std::uint64_t{1} << 31;
  walker.is_plain = walker.small && !tiled;
  return walker;
}

}  // namespace heddle::detail::gpu
