// Walks an MDRangePolicy, as a series of plain loop nests.
#pragma once

#include <cstdint>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/walkers/range.hpp>
#include <heddle/policy/md_range_policy.hpp>

namespace heddle::detail::host {

/// A box with its dimensions in loop order, outermost first. Its iterations are its points, or its tiles if it has any.
class BoxShape {
 public:
  /// One loop of a nest. `first` is modulo 2^64.
  struct Loop {
    std::uint64_t first, count;
  };

  /// Describes the box in `launch`.
  BoxShape(const Interval* sides, const Number* tile, int rank, Iterate outer, Iterate inner, Launch& launch);

  struct Step {
    std::uint64_t next;   ///< The iteration after the nest.
    std::uint64_t nests;  ///< Above 1, the loops are the first of a line of equal tiles.
  };

  /// Fills `loops` with the largest nest that starts at iteration `first` and does not pass `last`. If `loops` holds
  /// the last nest before it, `follows` saves the divisions that find its corner.
  Step next_nest(std::uint64_t first, std::uint64_t last, Loop* loops, bool follows) const;

  int rank() const { return rank_; }
  std::uint64_t row() const { return dimensions_[rank_ - 1].extent; }
  /// The box of a nest, in tiles unless `tile` is null. `size` receives the number of its iterations.
  BoxShape part(const Loop* loops, const std::uint64_t* tile, std::uint64_t& size) const;

 private:
  struct Dimension {
    std::uint64_t begin, extent, tile, tiles;
  };
  int rank_;
  bool tiled_ = false;
  bool tiles_reversed_;  ///< Tiles follow each other in the opposite order to the points in them.
  Dimension dimensions_[max_rank];
};

template <class Tag, class Index, class Counter, int Rank, Iterate Inner, Iterate Tiles = Inner>
struct BoxWalker {
  static constexpr bool vectorises = true;

  template <class Functor, class Row>
  HEDDLE_DETAIL_INLINE void walk(const Functor& functor, std::uint64_t first, std::uint64_t last,
                                 const MemberState* /*member*/, const Row& row) const {
    BoxShape::Loop loops[Rank];
    for (bool follows = false; first < last; follows = true) {
      const BoxShape::Step step = shape.next_nest(first, last, loops, follows);
      first = step.next;
      Counter start[Rank], count[Rank];  // Copies that no store of the functor can reach.
      for (int r = 0; r < Rank; ++r) {
        start[r] = static_cast<Counter>(loops[r].first);
        count[r] = static_cast<Counter>(loops[r].count);
      }
      constexpr int along = Tiles == Inner ? Rank - 1 : 0;
      loops[along].count *= step.nests;
      for (std::uint64_t left = step.nests;; start[along] += count[along]) {
        nest(functor, start, count, row);
        if (--left == 0) break;
      }
    }
  }

  /// Runs the loops inside those that gave `outer`, which is in the functor's order.
  template <class Functor, class Row, class... Outer>
  HEDDLE_DETAIL_INLINE static void nest(const Functor& functor, const Counter* start, const Counter* count,
                                        const Row& row, Outer... outer) {
    constexpr int level = sizeof...(Outer);
    if constexpr (level == Rank - 1) {
      row(count[level], host::indexed_from(start[level], [&](Counter i, auto&... more) HEDDLE_DETAIL_INLINE {
            if constexpr (Inner == Iterate::Left) {
              Counted<Tag, Index>::invoke(functor, i, Outer(outer)..., more...);
            } else {
              Counted<Tag, Index, Outer...>::invoke(functor, outer..., i, more...);
            }
          }));
    } else {
      // Clang would make several copies of the row, and short rows pay for setting up each.
      HEDDLE_DETAIL_NO_UNROLL
      for (Counter k = 0; k < count[level]; ++k) {
        const auto index = static_cast<Index>(start[level] + k);
        if constexpr (Inner == Iterate::Left)
          nest(functor, start, count, row, index, outer...);
        else
          nest(functor, start, count, row, outer..., index);
      }
    }
  }

  BoxShape shape;
};

template <class After, class Functor, class... Traits>
HEDDLE_DETAIL_INLINE inline auto make_walker(const MDRangePolicy<Traits...>& policy, const Functor& /*functor*/,
                                             Launch& launch) {
  using Policy = MDRangePolicy<Traits...>;
  using Index = typename Policy::index_type;
  constexpr bool narrows = takes_int<Functor, typename Policy::work_tag, PolicyAccess::arguments<Policy>, After>;
  const auto& box = PolicyAccess::domain(policy);
  if constexpr (narrows) {
    for (const Interval& side : box.side) side.check_int_functor(launch.call);
  }
  using Passed = PassedIndex<Index, Functor, typename Policy::work_tag, PolicyAccess::arguments<Policy>, After>;
  return BoxWalker<typename Policy::work_tag, Passed, CounterFor<Index, narrows>, Policy::rank, Policy::inner_direction,
                   Policy::outer_direction>{
      {box.side, box.tile.at, Policy::rank, Policy::outer_direction, Policy::inner_direction, launch}};
}

}  // namespace heddle::detail::host
