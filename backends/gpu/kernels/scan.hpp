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

  HEDDLE_FORCEINLINE_FUNCTION void operator()(const Functor& functor) const {
    const Reduction given = carried.bound(functor);
    const Single reduction = gpu::as_single_value(given);
    const auto finish = [&](T& total) HEDDLE_DETAIL_INLINE {
      gpu::finish_on_device(given, reinterpret_cast<typename Reduction::value_type*>(&total), plan.mailbox);
    };
    const auto at = [&](std::uint64_t k, auto&... more)
                        HEDDLE_DETAIL_INLINE { gpu::run_iteration(walker, functor, k, more...); };
    const unsigned rank = simt::thread(), threads = simt::threads(), full = threads * plan.items;
    T* const cells = reinterpret_cast<T*>(simt::shared() + plan.offset);

    T carry = gpu::identity_of(reduction);
    if (plan.size == 0 && rank == 0) finish(carry);
    for (unsigned round = 0;; ++round) {
      const std::uint64_t ticket = simt::blocks() > 1 ? take_ticket() : round;
      const auto tile = static_cast<unsigned>(ticket), epoch = static_cast<unsigned>(ticket >> 32) + 1;
      if (tile >= plan.tiles) return;
      const std::uint64_t first = std::uint64_t{tile} * full;
      const unsigned count = plan.size - first < full ? static_cast<unsigned>(plan.size - first) : full;

      gather(reduction, at, first, count, cells);
      simt::barrier();
      make_prefixes(reduction, tile, epoch, count, cells, carry);
      simt::barrier();
      HEDDLE_DETAIL_UNROLL(1)
      for (unsigned j = rank; j < count; j += threads) {
        T value = cells[j];
        reduction.feed(at, first + j, &value, true);
        if (first + j + 1 == plan.size) finish(value);
      }
    }
  }

  /// Tiles are taken in order, since blocks start in any. Each block draws one ticket too many, and the last of those
  /// leaves the counter ready for the next launch.
  HEDDLE_FORCEINLINE_FUNCTION std::uint64_t take_ticket() const {
    std::uint64_t ticket = 0;
    if (simt::thread() == 0) {
      ticket = heddle::atomic_fetch_inc(plan.ticket);
      if (static_cast<unsigned>(ticket) == plan.tiles + simt::blocks() - 1)
        heddle::atomic_store(plan.ticket, ((ticket >> 32) + 1) << 32);
    }
    Block<true>::broadcast(ticket, 0);
    return ticket;
  }

  /// Neighbouring threads take neighbouring indices. Small values go in batches, so that several loads are in flight.
  template <class At>
  HEDDLE_FORCEINLINE_FUNCTION static void gather(const Single& reduction, const At& at, std::uint64_t first,
                                                 unsigned count, T* cells) {
    const unsigned threads = simt::threads();
    const auto contribution = [&](unsigned j) HEDDLE_DETAIL_INLINE {
      T value = gpu::identity_of(reduction);
      reduction.feed(at, first + j, &value, false);
      return value;
    };
    unsigned j = simt::thread();
    if constexpr (sizeof(T) <= 8) {
      constexpr unsigned batch = 5;
      HEDDLE_DETAIL_UNROLL(1)
      for (; j + (batch - 1) * threads < count; j += batch * threads) {
        T values[batch];
        HEDDLE_DETAIL_UNROLL(batch)
        for (unsigned b = 0; b < batch; ++b) values[b] = contribution(j + b * threads);
        HEDDLE_DETAIL_UNROLL(batch)
        for (unsigned b = 0; b < batch; ++b) ::new (cells + j + b * threads) T(values[b]);
      }
    }
    HEDDLE_DETAIL_UNROLL(1)
    for (; j < count; j += threads) ::new (cells + j) T(contribution(j));
  }

  /// Replaces each cell by the join of all before it. Here each thread takes consecutive cells. A grid of one block
  /// keeps the total of its earlier tiles in `carry`.
  HEDDLE_FORCEINLINE_FUNCTION void make_prefixes(const Single& reduction, unsigned tile, unsigned epoch, unsigned count,
                                                 T* cells, T& carry) const {
    const unsigned begin = simt::thread() * plan.items, end = begin + plan.items < count ? begin + plan.items : count;
    T in_tile = gpu::identity_of(reduction), total = in_tile;
    for (unsigned j = begin; j < end; ++j) reduction.join(&in_tile, cells + j);
    Block<true>::scan(reduction, in_tile, total);

    T prefix = carry;
    if (simt::blocks() > 1) {
      if (simt::thread() < warp_size) prefix = gpu::look_back(reduction, plan, tile, epoch, total);
      Block<true>::broadcast(prefix, 0);
    } else {
      reduction.join(&carry, &total);
    }
    reduction.join(&prefix, &in_tile);
    for (unsigned j = begin; j < end; ++j) {
      const T own = cells[j];
      cells[j] = prefix;
      reduction.join(&prefix, &own);
    }
  }

  Walker walker;
  Carried<Reduction, Functor> carried;
  ScanPlan plan = {};
};

}  // namespace heddle::detail::gpu
