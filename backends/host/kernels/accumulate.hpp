// The innermost loops of reductions and scans.
#pragma once

#include <cstddef>
#include <type_traits>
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

// Keeps GCC from vectorising a loop, or removing a branch. Clang would take it to write memory, and reload every View.
#ifdef __clang__
#define HEDDLE_DETAIL_KEEP_LOOP
#else
#define HEDDLE_DETAIL_KEEP_LOOP asm volatile("")
#endif

// Clang unrolls the lanes and packs them into vectors as wide as their next use, which in a fold is 2. A copy that it
// must store has them packed whole. It would also unroll the loop around them, to no gain.
#if defined(__clang__) && !defined(__NVCC__)
template <class T>
HEDDLE_DETAIL_INLINE inline void pack_whole(LaneValues<T>& lanes) {
  alignas(64) LaneValues<T> stored = lanes;  // A store across two cache lines would hold up the loads of the fold.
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

/// These select loop forms that only GCC needs, and are false under other compilers. `accumulate` describes the forms.
template <class Reduction>
inline constexpr bool is_sum = false;
template <class T>
inline constexpr bool is_search = false;
#if !defined(__clang__) && !defined(__NVCC__) && defined(__SSE2__)
template <class T>
inline constexpr bool is_sum<BuiltInReduction<PlainSum<T>>> = true;
template <class T>
inline constexpr bool is_sum<BuiltInReduction<SumOperation<T>>> = true;
template <class T, class Index>
inline constexpr bool is_search<ValLocScalar<T, Index>> = (sizeof(T) <= 8 && std::is_floating_point_v<T> &&
                                                           std::is_integral_v<Index>);
#endif

/// The same additions as fold_lanes. A body that does not vectorise stores its lanes one by one, and to load those as a
/// vector waits for longer than a short leaf takes.
template <int Step, class T>
HEDDLE_DETAIL_INLINE inline T add_singly(const T* lanes) {
  T sum = *lanes;
  if constexpr (Step < lane_count) sum = host::add_singly<2 * Step>(lanes) + host::add_singly<2 * Step>(lanes + Step);
#ifdef __SSE2__
  if constexpr (Step == lane_count) asm("" : "+x"(sum));
#endif
  return sum;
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
    constexpr bool flat = requires { requires At::flat; };
#ifndef __clang__  // It would no longer see that the lanes' elements are neighbours.
    // Kernels divide a flat index, which takes half the instructions if it is known not to be negative.
    if constexpr (flat && std::is_signed_v<Counter>) in_lanes = in_lanes && at.start >= 0;
#endif
    T identity;
    reduction.init(&identity);
    if (in_lanes) {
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
      T all = identity;
      if (flat && is_sum<Reduction> && count <= 2 * lane_count) {
        if constexpr (is_sum<Reduction>) all = host::add_singly<1>(lanes.values);
      } else {
        host::pack_whole(lanes);
        host::fold_lanes<lane_count / 2>(reduction, lanes);
        all = lanes.get(0);
      }
      reduction.join(value, &all);
    }
#if !defined(__clang__) && !defined(__NVCC__) && defined(__SSE2__)
    // If it knows the identity, GCC turns a term's minimum into a branch.
    if constexpr (flat && !is_sum<Reduction> && std::is_floating_point_v<T> && sizeof(T) <= 8) asm("" : "+x"(identity));
#endif
    HEDDLE_DETAIL_NO_UNROLL
    for (; k < count; ++k) {
      if constexpr (flat) {
        // Each term starts from the identity, so threads that share a short leaf can give the bits of one thread.
        T term = identity;
        reduction.feed(at, k, &term, more...);
        // With NaN out of the way, the join of a minimum is one instruction.
        if constexpr (std::is_floating_point_v<T> && !is_sum<Reduction>) {
          if (__builtin_expect(detail::is_kept_nan<Nans::keep>(term), 0)) {
            reduction.join(value, &term);
            continue;
          }
        }
        reduction.join(value, &term);
      } else {
        reduction.feed(at, k, value, more...);
      }
      HEDDLE_DETAIL_KEEP_LOOP;  // So few iterations are left that vectorising them would cost more than it saves.
    }
  } else if constexpr (MayUseLanes && !Reduction::is_array && is_search<typename Reduction::value_type>) {
    // A search becomes one chain of conditional moves. Few rounds improve its value, so a branch after each cuts that.
    Counter k = 0;
    for (; count - k >= lane_count; k += lane_count) {
      auto best = *value;
      for (int j = 0; j < lane_count; ++j) reduction.feed(at, k + static_cast<Counter>(j), &best, more...);
      if (__builtin_expect(best.loc == value->loc && __builtin_memcmp(&best.val, &value->val, sizeof best.val) == 0, 1))
        continue;
      HEDDLE_DETAIL_KEEP_LOOP;
      *value = best;
    }
    for (; k < count; ++k) reduction.feed(at, k, value, more...);
  } else {
    host::visit_row(count, at,
                    [&](const auto& body, Counter i) HEDDLE_DETAIL_INLINE { reduction.feed(body, i, value, more...); });
  }
}

#pragma GCC diagnostic pop

}  // namespace heddle::detail::host
