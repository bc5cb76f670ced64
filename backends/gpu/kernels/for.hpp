// The kernel of parallel_for.
//
// A walker numbers a policy's iterations from 0, and `walker.at(functor, k, more...)` runs one of them. They are dealt
// out to the threads of the grid, or to its blocks if the walker has a team `shape`.
#pragma once

#include <cstdint>

#include <heddle/backends/gpu/simt.hpp>
#include <heddle/base/macros.hpp>

namespace heddle::detail::gpu {

template <class Walker>
concept WalksTeams = requires(Walker walker) {
  walker.shape;
};

/// The calling thread's or block's first iteration, and the step to its next.
template <class Walker>
HEDDLE_FORCEINLINE_FUNCTION std::uint64_t first_iteration() {
  return WalksTeams<Walker> ? simt::block() : std::uint64_t{simt::block()} * simt::threads() + simt::thread();
}
template <class Walker>
HEDDLE_FORCEINLINE_FUNCTION std::uint64_t iteration_step() {
  return WalksTeams<Walker> ? simt::blocks() : std::uint64_t{simt::blocks()} * simt::threads();
}

template <class Walker, class Functor, class... More>
HEDDLE_FORCEINLINE_FUNCTION void run_iteration(const Walker& walker, const Functor& functor, std::uint64_t k,
                                               More&... more) {
  HEDDLE_DETAIL_ITERATION(k, walker.at(functor, k, more...));
}

template <class Walker>
struct ForBody {
  template <class Functor>
  HEDDLE_FORCEINLINE_FUNCTION void operator()(const Functor& functor) const {
    // The loop goes round again only past the limits of the grid.
    HEDDLE_DETAIL_UNROLL(1)
    for (std::uint64_t k = gpu::first_iteration<Walker>(); k < size; k += gpu::iteration_step<Walker>())
      gpu::run_iteration(walker, functor, k);
  }

  Walker walker;
  std::uint64_t size;
};

}  // namespace heddle::detail::gpu
