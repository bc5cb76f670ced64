// The kernel of parallel_scan. It makes one pass over memory: a block gathers a tile's contributions in shared memory,
// turns them into prefixes, and runs the final calls while the tile's data is still in cache.
#pragma once

#include <cstdint>
#include <new>

#include <heddle/backends/gpu/kernels/for.hpp>
#include <heddle/backends/gpu/kernels/look_back.hpp>
#include <heddle/backends/gpu/kernels/results.hpp>
#include <heddle/backends/gpu/teams/groups.hpp>
#include <heddle/base/atomic.hpp>

namespace heddle::detail::gpu {

template <class Walker, class Reduction, class Functor>
struct ScanBody {
  using Single = decltype(gpu::as_single_value(std::declval<const Reduction&>()));
  using T = typename Single::value_type;
  static constexpr int most_items = gpu::most_scan_items(sizeof(T));

  HEDDLE_FORCEINLINE_FUNCTION void operator()(const Functor& functor) const {
    const Reduction given = carried.bound(functor);
    const Single reduction = gpu::as_single_value(given);
    const auto finish = [&](T& total) HEDDLE_DETAIL_INLINE {
      gpu::finish_on_device(given, reinterpret_cast<typename Reduction::value_type*>(&total), plan.mailbox);
    };
    const unsigned rank = simt::thread(), threads = simt::threads();
    T* const cells = reinterpret_cast<T*>(simt::shared() + plan.offset);

    T carry = gpu::identity_of(reduction);
    if (plan.size == 0 && rank == 0) finish(carry);
    for (unsigned round = 0;; ++round) {
      const std::uint64_t ticket = take_ticket(round);
      const auto tile = static_cast<unsigned>(ticket), epoch = static_cast<unsigned>(ticket >> 32) + 1;
      if (tile >= plan.tiles) return;
      const unsigned full = threads * plan.items;
      const std::uint64_t first = std::uint64_t{tile} * full;
      const unsigned count = plan.size - first < full ? static_cast<unsigned>(plan.size - first) : full;

      // Neighbouring threads take neighbouring indices. In a regular tile each warp keeps to its own threads' cells,
      // and every trip count and step is a constant: the compiler unrolls small functors, so many loads are in flight.
      const bool regular = tile < plan.regular_tiles;
      const unsigned start = regular ? rank / warp_size() * warp_size() * most_items + rank % warp_size() : rank;
      const auto at = [&](int step, auto&... more) HEDDLE_DETAIL_INLINE {
        HEDDLE_DETAIL_ITERATION(first + start + step, walker.after(functor, first + start, step, more...));
      };
      T* const own = cells + start;
      const auto gather = [&](int step) HEDDLE_DETAIL_INLINE {
        T value = gpu::identity_of(reduction);
        reduction.feed(at, step, &value, false);
        ::new (own + step) T(value);
      };
      const auto conclude = [&](int step) HEDDLE_DETAIL_INLINE {
        T value = own[step];
        reduction.feed(at, step, &value, true);
        return value;
      };

      const int stride = static_cast<int>(threads);
      int steps = 0;
      if (regular) {
        for (int s = 0; s < most_items; ++s) gather(s * static_cast<int>(warp_size()));
      } else {
        steps = static_cast<int>((count + threads - 1 - rank) / threads);
        for (int s = 0; s < steps; ++s) gather(s * stride);
      }
      simt::barrier();
      make_prefixes(reduction, tile, epoch, regular, count, cells, carry);
      simt::barrier();
      if (regular) {
        // Nothing uses the value, so what a functor reads only to add it to that is not read again.
        for (int s = 0; s < most_items; ++s) conclude(s * static_cast<int>(warp_size()));
      } else {
        HEDDLE_DETAIL_UNROLL(1)
        for (int s = 0; s < steps; ++s) {
          T value = conclude(s * stride);
          if (first + rank + s * stride + 1 == plan.size) finish(value);
        }
      }
    }
  }

  /// Draws the block's next tile from a counter, since blocks may start in any order. Each block draws one ticket past
  /// the last tile, and the last block to do so resets the counter for the next launch. It is also a barrier.
  HEDDLE_FORCEINLINE_FUNCTION std::uint64_t take_ticket(unsigned round) const {
    if (simt::blocks() == 1) return simt::barrier(), round;
    std::uint64_t ticket = 0;
    if (simt::thread() == 0) {
      ticket = heddle::atomic_fetch_inc(plan.ticket);
      if (static_cast<unsigned>(ticket) == plan.tiles + simt::blocks() - 1)
        heddle::atomic_store(plan.ticket, ((ticket >> 32) + 1) << 32);
    }
    Block<true>::broadcast(ticket, 0);
    return ticket;
  }

  /// Replaces each cell by the join of all before it. Here each thread takes consecutive cells. A grid of one block
  /// keeps the total of its earlier tiles in its first thread's `carry`.
  HEDDLE_FORCEINLINE_FUNCTION void make_prefixes(const Single& reduction, unsigned tile, unsigned epoch, bool regular,
                                                 unsigned count, T* cells, T& carry) const {
    const unsigned begin = simt::thread() * plan.items, end = begin + plan.items < count ? begin + plan.items : count;
    const auto each_cell = [&](const auto& visit) HEDDLE_DETAIL_INLINE {
      if (regular) {
        for (int j = 0; j < most_items; ++j) visit((cells + begin)[j]);
      } else {
        HEDDLE_DETAIL_UNROLL(1)
        for (unsigned j = begin; j < end; ++j) visit(cells[j]);
      }
    };
    T prefix = gpu::identity_of(reduction);
    each_cell([&](const T& cell) HEDDLE_DETAIL_INLINE { reduction.join(&prefix, &cell); });
    Block<true>::scan_after(reduction, prefix, regular, [&](const T& total) HEDDLE_DETAIL_INLINE {
      if (simt::blocks() > 1) return gpu::look_back(reduction, plan, tile, epoch, total);
      T before = carry;
      if (simt::thread() == 0) reduction.join(&carry, &total);
      return before;
    });
    each_cell([&](T& cell) HEDDLE_DETAIL_INLINE {
      const T own = cell;
      cell = prefix;
      reduction.join(&prefix, &own);
    });
  }

  Walker walker;
  Carried<Reduction, Functor> carried;
  ScanPlan plan = {};
};

}  // namespace heddle::detail::gpu
