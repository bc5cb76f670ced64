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

/// Such a walker also works in two steps. `place(k, point)` finds an iteration's indices, or is false if it has none,
/// and `call(functor, point)` runs it. If the walker `is_plain`, `place_plainly` is a shorter way for a number below
/// 2^31.
template <class Walker>
concept PlacesPoints = requires(Walker walker) {
  walker.is_plain;
};

template <class Walker>
struct ForBody {
  ForBody(const Walker& given, std::uint64_t iterations)
      : plain_size(iterations >> 31 == 0 ? static_cast<unsigned>(iterations) : 0), walker(given), size(iterations) {
    if constexpr (PlacesPoints<Walker>) plain_size = walker.is_plain ? plain_size : 0;
  }

  template <class Functor>
  HEDDLE_FORCEINLINE_FUNCTION void operator()(const Functor& functor) const {
    if constexpr (WalksTeams<Walker>) {
      HEDDLE_DETAIL_UNROLL(1)
      for (std::uint64_t k = simt::block(); k < size; k += simt::blocks()) gpu::run_iteration(walker, functor, k);
    } else {
      // Each iteration has a thread of its own. With a loop here, the compiler would hoist the set-up of both the fast
      // and the general path, whichever is taken.
      const unsigned rank = simt::block() * simt::threads() + simt::thread();
      std::uint64_t k = rank;
      const auto count_in_full = [&]() HEDDLE_DETAIL_INLINE {
        k = (std::uint64_t{simt::layer()} * simt::blocks() + simt::block()) * simt::threads() + simt::thread();
        return k < size;
      };
      if constexpr (PlacesPoints<Walker>) {
        typename Walker::template Point<Functor> point;
        if (__builtin_expect(rank < plain_size, 1))
          walker.place_plainly(rank, point);
        else if (!count_in_full() || !walker.place(k, point))
          return;
        HEDDLE_DETAIL_ITERATION(k, walker.call(functor, point));
      } else if (rank < plain_size || count_in_full()) {
        gpu::run_iteration(walker, functor, k);
      }
    }
  }

  /// The size, or 0 if the fast path cannot be used. So one comparison checks the bound and chooses the path.
  unsigned plain_size;
  Walker walker;
  std::uint64_t size;
};

}  // namespace heddle::detail::gpu
