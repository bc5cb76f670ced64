// The nested patterns on the host. A thread's vector lanes are one loop, and each thread takes one run of a range.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/backends/host/kernels/accumulate.hpp>
#include <heddle/backends/host/kernels/exact_batch.hpp>
#include <heddle/backends/host/kernels/values.hpp>
#include <heddle/backends/host/teams/member.hpp>
#include <heddle/backends/host/walkers/box.hpp>
#include <heddle/policy/nested_range.hpp>
#include <heddle/policy/signature.hpp>

namespace heddle::detail::host {

/// One thread's value in a nested reduction or scan.
template <class Reduction, bool IsArray = Reduction::is_array>
struct NestedValue {
  using T = typename Reduction::value_type;
  HEDDLE_DETAIL_INLINE explicit NestedValue(const Reduction& /*reduction*/) {}
  HEDDLE_DETAIL_INLINE T* get() { return &value; }
  T value = T();
};
template <class Reduction>
struct NestedValue<Reduction, true> {
  using T = typename Reduction::value_type;
  static_assert(std::is_trivially_destructible_v<T>,
                "heddle: a nested array reduction needs elements with no destructor");
  explicit NestedValue(const Reduction& reduction) : memory(sizeof(T) * reduction.count(), alignof(T)) {
    ValuesOf<Reduction>::construct(&reduction, memory.data());
  }
  T* get() { return reinterpret_cast<T*>(memory.data()); }
  Scratch memory;
};

struct HostNested {
  template <class Range, class Functor>
  HEDDLE_FORCEINLINE_FUNCTION static void for_each(const Range& range, const Functor& functor) {
    HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((walk<TypeList<>>(range, functor, PlainRow());))
  }
  template <class Range, class Functor, class Reduction>
  HEDDLE_FORCEINLINE_FUNCTION static void reduce(const Range& range, const Functor& functor,
                                                 const Reduction& reduction) {
    HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((run_reduce(range, functor, reduction);))
  }
  template <class Range, class Functor, class Reduction>
  HEDDLE_FORCEINLINE_FUNCTION static void scan(const Range& range, const Functor& functor, const Reduction& reduction) {
    HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((run_scan(range, functor, reduction);))
  }

  template <Sharers Level, class Member, class Functor, class... Value>
  HEDDLE_FORCEINLINE_FUNCTION static void single(const Single<Level, Member>& scope, const Functor& functor,
                                                 Value&... value) {
    if (Level == Sharers::lanes || scope.member.rank_ == 0) functor(value...);
    if constexpr (Level != Sharers::lanes) (scope.member.team_broadcast(value, 0), ...);
  }

 private:
  template <class Range, class Functor, class Reduction>
  HEDDLE_DETAIL_INLINE static void run_reduce(const Range& range, const Functor& functor, const Reduction& reduction) {
    NestedValue<Reduction> value(reduction);
    reduction.init(value.get());
    if constexpr (is_batched<typename Reduction::value_type> && !Reduction::is_array) {
      host::accumulate_in_batches(reduction, value.get(), [&](const auto& row) HEDDLE_DETAIL_INLINE {
        walk<typename Reduction::Arguments>(range, functor, row);
      });
    } else {
      walk<typename Reduction::Arguments>(range, functor, [&](auto count, const auto& at) HEDDLE_DETAIL_INLINE {
        host::accumulate<true>(reduction, value.get(), count, at, count >= lanes_from);
      });
    }
    if (is_shared(range)) {
      const auto join_all = [&](auto values, int count) {
        for (int rank = 1; rank < count; ++rank) reduction.join(&values(0), &values(rank));
        for (int rank = 1; rank < count; ++rank) ValuesOf<Reduction>::copy(reduction, &values(rank), &values(0));
      };
      if constexpr (Reduction::is_array)
        range.member.collect_at(value.get(), join_all);
      else
        range.member.collect(*value.get(), join_all);
    }
    reduction.finish(value.get());
  }

  template <class Range, class Functor, class Reduction>
  HEDDLE_DETAIL_INLINE static void run_scan(const Range& range, const Functor& functor, const Reduction& reduction) {
    using T = typename Reduction::value_type;
    const auto pass = [&](T* value, bool final) HEDDLE_DETAIL_INLINE {
      walk<TypeList<T, bool>>(range, functor, [&](auto count, const auto& at) HEDDLE_DETAIL_INLINE {
        host::accumulate<false>(reduction, value, count, at, false, final);
      });
    };
    T value = T();
    reduction.init(&value);
    if constexpr (scans_in_order<Reduction>) {
      // Each member goes on from the value that the one before it left.
      T handed = value;
      if (is_shared(range)) {
        range.member.await_rank(handed);
        value = handed;
      }
      pass(&value, true);
      if (is_shared(range)) {
        handed = value;
        range.member.next_rank(handed);
        value = handed;
      }
    } else {
      if (is_shared(range)) {
        const T identity = value;
        pass(&value, false);
        range.member.collect(value, [&reduction, identity](auto values, int count) {
          T sum = identity;
          for (int rank = 0; rank < count; ++rank) {
            const T own = values(rank);
            values(rank) = sum;
            reduction.join(&sum, &own);
          }
        });
      }
      pass(&value, true);
      if (is_shared(range) && reduction.result != nullptr) range.member.team_broadcast(value, range.member.size_ - 1);
    }
    reduction.finish(&value);
  }

  /// Nested ranges are often short and of changing length, where lanes would add a branch that is hard to predict.
  static constexpr int lanes_from = 2 * lane_count;

  template <Sharers Level, class Member, class Index>
  HEDDLE_DETAIL_INLINE static bool is_shared(const NestedRange<Level, Member, Index>& range) {
    return Level != Sharers::lanes && !range.member.alone();
  }
  template <Sharers Level, class Pattern, class Member>
  HEDDLE_DETAIL_INLINE static bool is_shared(const NestedBox<Level, Pattern, Member>& box) {
    return Level != Sharers::lanes && !box.member.alone();
  }

  /// Narrows [start, start + count) to this thread's run.
  template <class Range, class Counter>
  HEDDLE_DETAIL_INLINE static void take_share(const Range& range, Counter& start, Counter& count) {
    if (!is_shared(range) || count <= 0) return;
    const auto rank = static_cast<Counter>(range.member.rank_), size = static_cast<Counter>(range.member.size_);
    const Counter each = count / size, extra = count % size;
    const Counter skipped = rank * each + (rank < extra ? rank : extra), taken = each + (rank < extra ? 1 : 0);
    // What the compiler knew of the whole range, such as that no index is negative, then holds for the run.
    if (!(0 < skipped + 1 && skipped <= count && taken <= count)) __builtin_unreachable();
    start += skipped;
    count = taken;
  }

  template <class After, Sharers Level, class Member, class Index, class Functor, class Row>
  HEDDLE_DETAIL_INLINE static void walk(const NestedRange<Level, Member, Index>& range, const Functor& functor,
                                        const Row& row) {
    using Counter = CounterFor<Index, takes_int<Functor, void, TypeList<Index>, After>>;
    auto start = static_cast<Counter>(range.start);
    auto count = range.end <= range.start ? Counter{0} : static_cast<Counter>(range.end - range.start);
    take_share(range, start, count);
    row(count, host::indexed_from(start, [&](Counter i, auto&... more) HEDDLE_DETAIL_INLINE {
          Counted<void, Index>::invoke(functor, i, more...);
        }));
  }

  /// Threads share the outermost loop.
  template <class After, Sharers Level, class Pattern, class Member, class Functor, class Row>
  HEDDLE_DETAIL_INLINE static void walk(const NestedBox<Level, Pattern, Member>& box, const Functor& functor,
                                        const Row& row) {
    constexpr int rank = Pattern::rank;
    constexpr Iterate direction = NestedBox<Level, Pattern, Member>::direction;
    int start[rank] = {}, count[rank];
    for (int level = 0; level < rank; ++level)
      count[level] = box.extent[direction == Iterate::Left ? rank - 1 - level : level];
    take_share(box, start[0], count[0]);
    BoxWalker<void, int, int, rank, direction>::nest(functor, start, count, row);
  }
};

}  // namespace heddle::detail::host
