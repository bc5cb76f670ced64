// The kernel of parallel_reduce. It makes one pass: each block joins its threads' values into its slot, and the last
// block to arrive joins the slots. The order of the joins depends on the grid alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#include <heddle/backends/gpu/kernels/for.hpp>
#include <heddle/backends/gpu/kernels/results.hpp>
#include <heddle/backends/gpu/teams/groups.hpp>
#include <heddle/base/atomic.hpp>

namespace heddle::detail::gpu {

/// A thread's value in a variable.
template <class Reduction, bool IsArray = Reduction::is_array>
struct ThreadValue {
  using T = typename Reduction::value_type;
  HEDDLE_FORCEINLINE_FUNCTION ThreadValue(const Reduction& /*reduction*/, const ReducePlan& /*plan*/) {}
  HEDDLE_FORCEINLINE_FUNCTION T* get() { return &value; }
  /// Gives the block's first thread the join of all first lanes' values.
  HEDDLE_FORCEINLINE_FUNCTION void fold(const Reduction& reduction) { Block<false>::fold(reduction, value); }

  T value = T();
};

/// An array, whose length is known only at run time, stays in memory.
template <class Reduction>
struct ThreadValue<Reduction, true> {
  using T = typename Reduction::value_type;
  HEDDLE_FORCEINLINE_FUNCTION ThreadValue(const Reduction& reduction, const ReducePlan& plan)
      : stride(plan.stride),
        own((plan.values != nullptr ? plan.values + stride * simt::block() * flat_size()
                                    : simt::shared() + plan.offset) +
            stride * flat_rank()) {
    for (std::size_t i = 0, n = reduction.count(); i < n; ++i) ::new (get() + i) T;
  }
  HEDDLE_FORCEINLINE_FUNCTION T* get() { return reinterpret_cast<T*>(own); }
  HEDDLE_FORCEINLINE_FUNCTION void fold(const Reduction& reduction) {
    const unsigned rank = flat_rank(), size = flat_size();
    for (unsigned step = simt::lanes(); step < size; step *= 2) {
      simt::barrier();
      if (rank % (2 * step) == 0 && rank + step < size)
        reduction.join(get(), reinterpret_cast<T*>(own + stride * step));
    }
    simt::barrier();
  }

  std::size_t stride;
  char* own;
};

template <class Walker, class Reduction, class Functor>
struct ReduceBody {
  using T = typename Reduction::value_type;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(const Functor& functor) const {
    const Reduction reduction = carried.bound(functor);
    ThreadValue<Reduction> value(reduction, plan);
    reduction.init(value.get());

    // A counted loop, which the compiler unrolls if the functor is small, so that several loads are in flight.
    constexpr bool consecutive = Reduction::algebra == Algebra::consecutive;
    const std::uint64_t rank = gpu::first_iteration<Walker>();
    std::uint64_t k = consecutive ? rank * plan.rounds + (rank < plan.rest ? rank : plan.rest) : rank;
    const auto at = [&](std::uint64_t index, auto&... more)
                        HEDDLE_DETAIL_INLINE { gpu::run_iteration(walker, functor, index, more...); };
    for (std::uint64_t left = plan.rounds + (rank < plan.rest ? 1 : 0); left > 0; --left) {
      reduction.feed(at, k, value.get());
      k += consecutive ? 1 : gpu::iteration_step<Walker>();
    }
    value.fold(reduction);

    if (simt::blocks() > 1) {
      if (!arrive(value.get(), reduction.count())) return;
      reduction.init(value.get());
      gpu::visit_share<Reduction>(
          simt::blocks(), simt::thread(), simt::threads(), [&](unsigned block) HEDDLE_DETAIL_INLINE {
            reduction.join(value.get(), static_cast<const T*>(plan.slots) + block * reduction.count());
          });
      value.fold(reduction);
    }
    if (flat_rank() != 0) return;
    gpu::finish_on_device(reduction, value.get(), plan.mailbox);
  }

  /// Fills the block's slot, and tells all of its threads whether it was the last. The counter ends as zero again.
  HEDDLE_FORCEINLINE_FUNCTION bool arrive(const T* value, std::size_t count) const {
    bool last = false;
    if (flat_rank() == 0) {
      for (std::size_t i = 0; i < count; ++i)
        ::new (static_cast<T*>(plan.slots) + simt::block() * count + i) T(value[i]);
      store_fence();
      last = heddle::atomic_fetch_inc(plan.arrived) == simt::blocks() - 1;
      if (last) {
        load_fence();
        heddle::atomic_store(plan.arrived, 0);
      }
    }
    Block<true>::broadcast(last, 0);
    return last;
  }

  Walker walker;
  Carried<Reduction, Functor> carried;
  ReducePlan plan = {};
};

}  // namespace heddle::detail::gpu
