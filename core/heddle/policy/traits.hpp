// The traits that a policy takes as template arguments.
#pragma once

namespace heddle {

/// For `Schedule`: each thread gets one contiguous part of the iterations. This is the default.
struct Static {};
/// For `Schedule`: a thread that is done takes iterations from the others.
struct Dynamic {};

/// A policy's trait that says how iterations are divided among threads. `Kind` is `Static` or `Dynamic`.
template <class Kind>
struct Schedule {
  using schedule_type = Schedule;
  using type = Kind;
};

/// A policy's trait that names the integer type in which the functor is given its indices.
template <class Integer>
struct IndexType {
  using index_type = IndexType;
  using type = Integer;
};

/// Limits for a GPU kernel: the most threads in a block, and the fewest blocks on a multiprocessor. 0 means unset.
template <unsigned MaxThreads = 0, unsigned MinBlocks = 0>
struct LaunchBounds {
  static_assert(MaxThreads > 0 || MinBlocks == 0, "heddle: LaunchBounds with a block count needs a thread limit too");
  using launch_bounds = LaunchBounds;
  using type = LaunchBounds;
  static constexpr unsigned maxTperB = MaxThreads;
  static constexpr unsigned minBperSM = MinBlocks;
  static constexpr bool is_set = MaxThreads > 0;
};

/// Which index runs fastest: the first (Left), the last (Right), or that of the space's default layout.
enum class Iterate { Default, Left, Right };

/// The trait that gives a multidimensional range its rank, from 1 to 8. `Outer` is the order of the tiles, and `Inner`
/// the order within a tile.
template <unsigned N, Iterate Outer = Iterate::Default, Iterate Inner = Iterate::Default>
struct Rank {
  static_assert(N >= 1 && N <= 8, "heddle: a Rank is from 1 to 8");
  using iteration_pattern = Rank;
  static constexpr int rank = N;
  static constexpr Iterate outer_direction = Outer;
  static constexpr Iterate inner_direction = Inner;
};

/// How many iterations a thread takes at a time. It never changes the result of a reduction or scan.
struct ChunkSize {
  constexpr explicit ChunkSize(int iterations) : value(iterations) {}
  int value;
};

namespace Experimental {

/// Hints about a launch, for `require`. They are accepted and have no effect.
struct WorkItemProperty {
  /// The type of one hint.
  template <unsigned Bits>
  struct Hint {
    using work_item_property = Hint;
    static constexpr unsigned value = Bits;
  };
  using None_t = Hint<0>;
  using HintLightWeight_t = Hint<1>;
  using HintHeavyWeight_t = Hint<2>;
  using HintRegular_t = Hint<4>;
  using HintIrregular_t = Hint<8>;
  static constexpr None_t None{};
  static constexpr HintLightWeight_t HintLightWeight{};
  static constexpr HintHeavyWeight_t HintHeavyWeight{};
  static constexpr HintRegular_t HintRegular{};
  static constexpr HintIrregular_t HintIrregular{};
};

/// Returns a copy of the policy. The hint has no effect.
template <class Policy, unsigned Bits>
constexpr Policy require(const Policy& policy, WorkItemProperty::Hint<Bits> /*hint*/) {
  return policy;
}

}  // namespace Experimental
}  // namespace heddle
