// CUDA's thread indices, barriers, fences, shuffles and votes, on Check.
#pragma once

#include <bit>
#include <type_traits>

#include <heddle/backends/check/cuda/types.hpp>
#include <heddle/backends/gpu/simt.hpp>
#include <heddle/base/atomic.hpp>
#include <heddle/base/error.hpp>

namespace heddle::detail::check {

/// A place in a warp that is cut into parts of `width` threads.
struct WarpPlace {
  [[gnu::always_inline]] explicit WarpPlace(int given_width)
      : own((simt::thread() * simt::lanes() + simt::lane()) % simt::warp_size()),
        width(static_cast<unsigned>(given_width)),
        first(own & ~(width - 1)) {
    if (!std::has_single_bit(width) || width > simt::warp_size())
      fail({"the width of a shuffle must be a power of 2, and at most warpSize"});
  }

  unsigned at(int lane) const { return first + (static_cast<unsigned>(lane) & (width - 1)); }
  unsigned up(unsigned step) const { return own - first >= step ? own - step : own; }
  unsigned down(unsigned step) const { return step < first + width - own ? own + step : own; }
  unsigned across(int bits) const {
    const unsigned other = own ^ (static_cast<unsigned>(bits) % simt::warp_size());
    return other < first + width ? other : own;
  }

  unsigned own, width, first;
};

/// The result of a shuffle. CUDA has no overloads for types narrower than `int`, so those are promoted.
template <class T>
using Shuffled = decltype(+T());

template <class T>
[[gnu::always_inline]] inline T shuffle_from(Mask mask, T value, unsigned source) {
  T result = value;
  meet({Collective::shuffle, mask, false, &value, &result, sizeof(T), source});
  return result;
}

[[gnu::always_inline]] inline Votes vote(Mask mask, int yes) { return meet({Collective::vote, mask, yes != 0}); }

}  // namespace heddle::detail::check

// NOLINTBEGIN: the names are CUDA's.

/// The running thread's place. A team is a block, with its vector lanes along x and its threads along y.
inline constexpr const heddle::detail::check::Triple &threadIdx = heddle::detail::check::here.thread,
                                                     &blockDim = heddle::detail::check::here.threads,
                                                     &blockIdx = heddle::detail::check::here.block,
                                                     &gridDim = heddle::detail::check::here.blocks;
/// 32, or 64 with `--heddle-check-warp=64`. It is not a constant expression.
inline constexpr const int& warpSize = heddle::detail::check::warp_width;

// The source line identifies a barrier, and a collective with no mask. Masks have 64 bits, for warps of 64.

__forceinline__ int __syncthreads_count(int vote, int line = __builtin_LINE()) {
  return static_cast<int>(heddle::detail::check::count_at_barrier(vote != 0, line));
}
__forceinline__ void __syncthreads(int line = __builtin_LINE()) { __syncthreads_count(0, line); }
__forceinline__ int __syncthreads_or(int vote, int line = __builtin_LINE()) {
  return __syncthreads_count(vote, line) != 0;
}
__forceinline__ int __syncthreads_and(int vote, int line = __builtin_LINE()) { return !__syncthreads_or(!vote, line); }

__forceinline__ void __threadfence() { heddle::memory_fence(); }
__forceinline__ void __threadfence_block() { heddle::memory_fence(); }
__forceinline__ void __threadfence_system() { heddle::memory_fence(); }
__forceinline__ void __nanosleep(unsigned /*nanoseconds*/) { heddle::detail::simt::pause(); }

__forceinline__ void __syncwarp(unsigned long long mask = ~0ULL) {
  heddle::detail::check::meet({heddle::detail::check::Collective::sync, mask});
}
__forceinline__ unsigned __activemask(int line = __builtin_LINE()) {
  return heddle::detail::check::narrow_mask(heddle::detail::check::active_lanes(line));
}
__forceinline__ unsigned __ballot_sync(unsigned long long mask, int vote) {
  return heddle::detail::check::narrow_mask(heddle::detail::check::vote(mask, vote).yes);
}
__forceinline__ int __any_sync(unsigned long long mask, int vote) {
  return heddle::detail::check::vote(mask, vote).yes != 0;
}
__forceinline__ int __all_sync(unsigned long long mask, int vote) { return !__any_sync(mask, !vote); }

template <class T>
__forceinline__ heddle::detail::check::Shuffled<T> __shfl_sync(unsigned long long mask, T value, int lane,
                                                               int width = warpSize) {
  return heddle::detail::check::shuffle_from(mask, +value, heddle::detail::check::WarpPlace(width).at(lane));
}
template <class T>
__forceinline__ heddle::detail::check::Shuffled<T> __shfl_up_sync(unsigned long long mask, T value, unsigned step,
                                                                  int width = warpSize) {
  return heddle::detail::check::shuffle_from(mask, +value, heddle::detail::check::WarpPlace(width).up(step));
}
template <class T>
__forceinline__ heddle::detail::check::Shuffled<T> __shfl_down_sync(unsigned long long mask, T value, unsigned step,
                                                                    int width = warpSize) {
  return heddle::detail::check::shuffle_from(mask, +value, heddle::detail::check::WarpPlace(width).down(step));
}
template <class T>
__forceinline__ heddle::detail::check::Shuffled<T> __shfl_xor_sync(unsigned long long mask, T value, int bits,
                                                                   int width = warpSize) {
  return heddle::detail::check::shuffle_from(mask, +value, heddle::detail::check::WarpPlace(width).across(bits));
}

// The forms with no mask, which AMD's GPUs use, are for the threads that are active.

__forceinline__ unsigned long long __ballot(int vote, int line = __builtin_LINE()) {
  return heddle::detail::check::vote(heddle::detail::check::active_lanes(line), vote).yes;
}
__forceinline__ int __any(int vote, int line = __builtin_LINE()) { return __ballot(vote, line) != 0; }
__forceinline__ int __all(int vote, int line = __builtin_LINE()) { return __ballot(!vote, line) == 0; }

template <class T>
__forceinline__ auto __shfl(T value, int lane, int width = warpSize, int line = __builtin_LINE()) {
  return __shfl_sync(heddle::detail::check::active_lanes(line), value, lane, width);
}
template <class T>
__forceinline__ auto __shfl_up(T value, unsigned step, int width = warpSize, int line = __builtin_LINE()) {
  return __shfl_up_sync(heddle::detail::check::active_lanes(line), value, step, width);
}
template <class T>
__forceinline__ auto __shfl_down(T value, unsigned step, int width = warpSize, int line = __builtin_LINE()) {
  return __shfl_down_sync(heddle::detail::check::active_lanes(line), value, step, width);
}
template <class T>
__forceinline__ auto __shfl_xor(T value, int bits, int width = warpSize, int line = __builtin_LINE()) {
  return __shfl_xor_sync(heddle::detail::check::active_lanes(line), value, bits, width);
}

// NOLINTEND
