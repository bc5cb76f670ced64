// The function that holds a user's functor, for any pattern on any walker.
//
// A walker numbers a policy's iterations from 0. Its walk(functor, first, last, member, row) covers [first, last) in
// order with calls of row(count, at), where at(k, more...) calls the functor for the k-th iteration of that row.
//
// Every space, schedule and thread runs the same copy of that function. That keeps compile times down, and it is
// part of the same-bits promise: a compiler may fuse multiplications and additions differently in each copy.
#pragma once

#include <cstdint>
#include <new>
#include <type_traits>

#include <heddle/backends/host/kernels/accumulate.hpp>
#include <heddle/backends/host/kernels/exact_batch.hpp>
#include <heddle/backends/host/kernels/values.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/walkers/box.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/worker.hpp>

#if __has_attribute(noipa)
#define HEDDLE_DETAIL_ONE_COPY __attribute__((noipa))
#else
#define HEDDLE_DETAIL_ONE_COPY __attribute__((noinline))
#endif

// A loop of a few instructions takes half as long again if it straddles two cache lines. Before version 12, GCC would
// drop the command line's other options for this one.
#if __GNUC__ >= 12 && !defined(__clang__) && !defined(__NVCC__) && defined(__x86_64__) && defined(__OPTIMIZE__) && \
    !defined(HEDDLE_DETAIL_WATCHED)
#define HEDDLE_DETAIL_LOOP_OPTIONS(...) __attribute__((optimize("align-loops=32" __VA_OPT__(, ) __VA_ARGS__)))
#else
#define HEDDLE_DETAIL_LOOP_OPTIONS(...)
#endif

namespace heddle::detail::host {

/// Runs Loop on a piece. The functor is not __restrict: it may point into itself, or change a `mutable` member. It is
/// a reference, from which Clang knows that it may read any member ahead of a loop.
template <class Loop, class Walker, class Functor>
HEDDLE_DETAIL_ONE_COPY HEDDLE_DETAIL_LOOP_OPTIONS() void run_loop(const Functor& functor,
                                                                  const Walker& __restrict walker,
                                                                  const WorkPiece& piece) {
  look_up_worker();
  Loop::run(walker, functor, piece);
}

#if !defined(__AVX512F__) && !defined(__NO_TRAPPING_MATH__)
/// Without masks GCC cannot vectorise arithmetic under a branch, and its elimination of partial redundancies moves
/// some there, as after a limiter. Other kernels keep that pass, which lifts their loads over calls that are seldom
/// made.
template <class Loop, class Walker, class Functor>
requires std::is_same_v<decltype(Walker::shape), BoxShape> HEDDLE_DETAIL_ONE_COPY
    HEDDLE_DETAIL_LOOP_OPTIONS("no-tree-pre")
void run_loop(const Functor& functor, const Walker& __restrict walker, const WorkPiece& piece) {
  look_up_worker();
  Loop::run(walker, functor, piece);
}
#endif

/// The same as a PieceFunction.
template <class Loop, class Walker, class Functor>
void run_piece(const void* functor, const void* walker, const WorkPiece& piece) {
  host::run_loop<Loop>(*static_cast<const Functor*>(functor), *static_cast<const Walker*>(walker), piece);
}

struct ForLoop {
  template <class Walker, class Functor>
  HEDDLE_DETAIL_INLINE static void run(const Walker& walker, const Functor& functor, const WorkPiece& piece) {
    walker.walk(functor, piece.first, piece.last, piece.member, PlainRow());
  }
};

/// What a LeafLoop does. For scan_either, `WorkPiece::final` says at run time whether the pass is the final one.
enum class Pass { reduce, scan_sum, scan_final, scan_either };

/// A search seldom improves its value, so a branch is the quickest update. Unless the value's place is hidden from it,
/// Clang makes a long chain of conditional moves instead.
template <class T>
inline constexpr bool wants_branches = false;
#if defined(__clang__) && !defined(__NVCC__)
template <class T, class Index>
inline constexpr bool wants_branches<ValLocScalar<T, Index>> = true;
#endif

/// Accumulates each leaf of the piece into its slot: from the identity, or from what the slot holds.
template <Pass Kind, class Reduction>
struct LeafLoop {
  using Slot = ValuesOf<Reduction>;
  using T = typename Reduction::value_type;

  template <class Walker, class Functor>
  HEDDLE_DETAIL_INLINE static void run(const Walker& walker, const Functor& functor, const WorkPiece piece) {
    const Reduction reduction = Slot::typed(piece.reduction);
    constexpr bool may_resume =
        Kind == Pass::scan_either || (Kind == Pass::reduce && Reduction::algebra != Algebra::exact);
    const bool resumes = Kind == Pass::scan_final || (may_resume && piece.resumes);
    char* slot = piece.slots;
    for (std::uint64_t first = piece.first, last = 0; first < piece.last; first = last, slot += piece.slot_step) {
      last = piece.last - first < piece.leaf ? piece.last : first + piece.leaf;
      auto local = std::conditional_t<Slot::local, T, char>();
      T* value = nullptr;
      if constexpr (Slot::local) {
        value = &local;
        if constexpr (wants_branches<T>) asm("" : "+r"(value));
        if (resumes) local = *Slot::value_in(slot);
      } else {
        value = resumes ? Slot::value_in(slot) : Slot::fresh(&reduction, slot);
      }
      if (!resumes) reduction.init(value);

      if constexpr (Kind == Pass::reduce && is_batched<T> && !Reduction::is_array) {
        host::accumulate_in_batches(reduction, value, [&](const auto& row) HEDDLE_DETAIL_INLINE {
          walker.walk(functor, first, last, piece.member, row);
        });
      } else {
        walker.walk(functor, first, last, piece.member, [&](auto count, const auto& at) HEDDLE_DETAIL_INLINE {
          if constexpr (Kind == Pass::reduce) {
            host::accumulate<Walker::vectorises>(reduction, value, count, at, piece.lanes && count >= lane_count);
          } else if constexpr (Kind == Pass::scan_either) {
            // Given a loop for each pass, a compiler could fuse an addition in one and not in the other.
            int final = piece.final ? 1 : 0;
            host::visit_row(count, at, [&](const auto& body, auto i) HEDDLE_DETAIL_INLINE {
              asm("" : "+r"(final));
              reduction.feed(body, i, value, final != 0);
            });
          } else {
            host::accumulate<false>(reduction, value, count, at, false, Kind == Pass::scan_final);
          }
        });
      }
      if constexpr (Slot::local) new (slot) T(local);
    }
  }
};

/// What the kernel has cost. Its address is a constant, so finding it takes no lookup.
template <PieceFunction>
inline constinit CostHistory history_of = {};

}  // namespace heddle::detail::host
