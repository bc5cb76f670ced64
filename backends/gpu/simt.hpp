// The SIMT interface on which the engine's kernels are written. The enabled device back end defines it, in namespace
// `heddle::detail::simt`:
//
// - `warp_size()`, `Mask`: the threads of a warp, which the host can ask too, and a type with a bit for each.
// - `lane()`, `lanes()`, `thread()`, `threads()`: a block is `threads()` rows of `lanes()` threads, and `lanes()` is a
//   power of two up to `warp_size()`.
// - `block()`, `blocks()`, `layer()`: a grid is layers of `blocks()` blocks; nearly always one layer.
// - `barrier(site)`: waits for all threads of the block, and orders memory. All give the same site: a user's line, 0
//   for the end of a team, or by default the caller's line, negated.
// - `sync_warp(mask)`: the same for some threads of a warp, which all give the same mask.
// - `shuffle(mask, value, source)`: the bytes of the value that thread `source` of the warp gave.
// - `shared()`: the block's shared memory, aligned to 128 bytes.
// - `pause()`: for the body of every loop that waits for another thread.
// - `high_product(a, b)`: the high half of the product of two 32-bit numbers.
// - `kernel_of<Bounds, Body, Functor>()`: a `GpuKernel` in which every thread calls `body(functor)`.
// - `measured<T>()`: a `SizeCheck` for a type that is not a parameter of its kernel.
// - `HEDDLE_DETAIL_UNROLL(count)`: asks for the next loop to be unrolled that many times.
// - `HEDDLE_DETAIL_ITERATION(k, call)`: makes the call, which is the whole of iteration `k` for this thread.
//
// Atomics and fences are the public ones. No loop of the engine waits for another thread of its own warp, so a warp may
// run in lock step.
#pragma once

#include <cstddef>

#include <heddle/base/macros.hpp>

#include HEDDLE_DETAIL_SIMT_HEADER

namespace heddle::detail::gpu {

using simt::warp_size;

/// Shared memory starts with this much for each warp, through which a block's collectives pass their values.
inline constexpr unsigned staging_per_warp = 32;
inline std::size_t staging_bytes(unsigned threads) {
  return std::size_t{(threads + warp_size() - 1) / warp_size()} * staging_per_warp;
}

}  // namespace heddle::detail::gpu
