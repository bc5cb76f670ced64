// The innermost loops of reductions and scans.
#pragma once

#include <cstddef>
#include <utility>

#include <heddle/backends/host/walkers/range.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/reduce/reduction.hpp>
#include <heddle/reduce/search_reducers.hpp>

namespace heddle::detail::host {

/// Independent accumulators break the chain of additions, and let the loop vectorise without -ffast-math.
inline constexpr int lane_count = 16;

/// One value for each lane. Those of a struct are kept member by member, as vector registers want them.
template <class T>
struct LaneValues {
  HEDDLE_DETAIL_INLINE T get(int lane) const { return values[lane]; }
  HEDDLE_DETAIL_INLINE void set(int lane, const T& value) { values[lane] = value; }
  T values[lane_count];
};
template <class T>
struct LaneValues<MinMaxScalar<T>> {
  HEDDLE_DETAIL_INLINE MinMaxScalar<T> get(int lane) const { return {least[lane], most[lane]}; }
  HEDDLE_DETAIL_INLINE void set(int lane, const MinMaxScalar<T>& value) {
    least[lane] = value.min_val;
    most[lane] = value.max_val;
  }
  T least[lane_count], most[lane_count];
};
template <std::size_t... I, class... T>
struct LaneValues<Pack<std::index_sequence<I...>, T...>> {
  using Value = Pack<std::index_sequence<I...>, T...>;
  HEDDLE_DETAIL_INLINE Value get(int lane) const { return {{detail::part<I>(parts).get(lane)}...}; }
  HEDDLE_DETAIL_INLINE void set(int lane, const Value& value) {
    (detail::part<I>(parts).set(lane, detail::part<I>(value)), ...);
  }
  Pack<std::index_sequence<I...>, LaneValues<T>...> parts;
};

/// Integers need no lanes: the compiler may regroup those itself.
template <class Reduction>
inline constexpr bool has_lanes =
    Reduction::algebra == Algebra::commutative && !Reduction::is_array && sizeof(typename Reduction::value_type) <= 64;

// Left to itself GCC unrolls a loop over lanes first, and then fails to vectorise it. A limit below the trip count
// has it vectorise first and unroll after.
#if defined(__clang__) || defined(__NVCC__)
#define HEDDLE_DETAIL_UNROLL_AT_MOST(times)
#else
#define HEDDLE_DETAIL_UNROLL_AT_MOST(times) HEDDLE_DETAIL_PRAGMA(GCC unroll times)
#endif

// Clang unrolls the lanes and packs them into vectors as wide as their next use, which in a fold is 2. A copy that it
// must store has them packed whole. It would also unroll the loop around them, to no gain.
#if defined(__clang__) && !defined(__NVCC__)
template <class T>
HEDDLE_DETAIL_INLINE inline void pack_whole(LaneValues<T>& lanes) {
  LaneValues<T> stored = lanes;
  asm("" : "+m"(stored));
  lanes = stored;
}
#else
template <class T>
HEDDLE_DETAIL_INLINE inline void pack_whole(LaneValues<T>& /*lanes*/) {}
#endif

template <int Width, class Reduction, class T>
HEDDLE_DETAIL_INLINE inline void fold_lanes(const Reduction& reduction, LaneValues<T>& lanes) {
  HEDDLE_DETAIL_UNROLL_AT_MOST(2)
  for (int lane = 0; lane < Width; ++lane) {
    T low = lanes.get(lane);
    const T high = lanes.get(lane + Width);
    reduction.join(&low, &high);
    lanes.set(lane, low);
  }
  if constexpr (Width > 1) host::fold_lanes<Width / 2>(reduction, lanes);
}

// For a functor that indexes an array shorter than the lanes, GCC warns of a loop that is then never entered.
#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Waggressive-loop-optimizations"
#endif

/// Feeds at(0) to at(count - 1) into `value`, in lanes if both MayUseLanes and `in_lanes`.
template <bool MayUseLanes, class Reduction, class Counter, class At, class... More>
HEDDLE_DETAIL_INLINE inline void accumulate(const Reduction& reduction, typename Reduction::value_type* value,
                                            Counter count, const At& at, [[maybe_unused]] bool in_lanes, More... more) {
  if constexpr (MayUseLanes && has_lanes<Reduction>) {
    Counter k = 0;
    using T = typename Reduction::value_type;
    if (in_lanes) {
      T identity;
      reduction.init(&identity);
      LaneValues<T> lanes;
      for (int lane = 0; lane < lane_count; ++lane) lanes.set(lane, identity);
      HEDDLE_DETAIL_NO_UNROLL
      for (const Counter whole = count - count % lane_count; k < whole; k += lane_count) {
        HEDDLE_DETAIL_UNROLL_AT_MOST(4)
        for (int lane = 0; lane < lane_count; ++lane) {
          T mine = lanes.get(lane);
          reduction.feed(at, k + static_cast<Counter>(lane), &mine, more...);
          lanes.set(lane, mine);
        }
      }
      host::pack_whole(lanes);
      host::fold_lanes<lane_count / 2>(reduction, lanes);
      const T all = lanes.get(0);
      reduction.join(value, &all);
    }
    for (; k < count; ++k) {
      reduction.feed(at, k, value, more...);
      asm volatile("");  // So few iterations are left that vectorising them would cost more than it saves.
    }
  } else {
    host::visit_row(count, at,
                    [&](const auto& body, Counter i) HEDDLE_DETAIL_INLINE { reduction.feed(body, i, value, more...); });
  }
}

#pragma GCC diagnostic pop

}  // namespace heddle::detail::host
