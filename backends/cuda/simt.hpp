// The SIMT interface on CUDA's intrinsics. gpu/simt.hpp describes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/backends/gpu/kernel.hpp>
#include <heddle/base/macros.hpp>

// The engine's functions are compiled for the host too, since a HEDDLE_LAMBDA is, but they never run there.
#ifdef __CUDA_ARCH__
#define HEDDLE_DETAIL_UNROLL(count) HEDDLE_DETAIL_PRAGMA(unroll count)
#define HEDDLE_DETAIL_BUILT_IN(variable) variable
#else
#define HEDDLE_DETAIL_UNROLL(count)
#define HEDDLE_DETAIL_BUILT_IN(variable) 1
#endif

#define HEDDLE_DETAIL_ITERATION(k, call) call

namespace heddle::detail {
namespace cuda {

#ifdef __CUDACC__
extern __shared__ __align__(128) char shared_memory[];

// With __grid_constant__ the parameters are read in place, though their addresses are taken. The kernels are static so
// that each belongs to the same source file as the `program_locks` that is set for it.
template <class Body, class Functor>
static __global__ void kernel(const __grid_constant__ Body body, const __grid_constant__ Functor functor) {
  body(functor);
}
template <unsigned Threads, class Body, class Functor>
static __global__ __launch_bounds__(Threads) void kernel_with_thread_bound(const __grid_constant__ Body body,
                                                                           const __grid_constant__ Functor functor) {
  body(functor);
}
template <unsigned Threads, unsigned Blocks, class Body, class Functor>
static __global__ __launch_bounds__(Threads,
                                    Blocks) void kernel_with_both_bounds(const __grid_constant__ Body body,
                                                                         const __grid_constant__ Functor functor) {
  body(functor);
}

// Not sizeof, which gives the host's answer even where nvcc lays a type out differently for the device.
template <class T>
static __global__ void measure(std::size_t* bytes) {
  *bytes = reinterpret_cast<char*>(reinterpret_cast<T*>(bytes) + 1) - reinterpret_cast<char*>(bytes);
}
#endif

}  // namespace cuda

namespace simt {

HEDDLE_FORCEINLINE_FUNCTION constexpr unsigned warp_size() { return 32; }
using Mask = unsigned;

HEDDLE_FORCEINLINE_FUNCTION unsigned lane() { return HEDDLE_DETAIL_BUILT_IN(threadIdx.x); }
HEDDLE_FORCEINLINE_FUNCTION unsigned lanes() { return HEDDLE_DETAIL_BUILT_IN(blockDim.x); }
HEDDLE_FORCEINLINE_FUNCTION unsigned thread() { return HEDDLE_DETAIL_BUILT_IN(threadIdx.y); }
HEDDLE_FORCEINLINE_FUNCTION unsigned threads() { return HEDDLE_DETAIL_BUILT_IN(blockDim.y); }
HEDDLE_FORCEINLINE_FUNCTION unsigned block() { return HEDDLE_DETAIL_BUILT_IN(blockIdx.x); }
HEDDLE_FORCEINLINE_FUNCTION unsigned blocks() { return HEDDLE_DETAIL_BUILT_IN(gridDim.x); }
HEDDLE_FORCEINLINE_FUNCTION unsigned layer() { return HEDDLE_DETAIL_BUILT_IN(blockIdx.y); }
#undef HEDDLE_DETAIL_BUILT_IN

HEDDLE_FORCEINLINE_FUNCTION char* shared() {
  HEDDLE_IF_ON_DEVICE((return cuda::shared_memory;))
  HEDDLE_IF_ON_HOST((__builtin_trap();))
}

HEDDLE_FORCEINLINE_FUNCTION void barrier(int /*site*/ = 0) { HEDDLE_IF_ON_DEVICE((__syncthreads();)) }
HEDDLE_FORCEINLINE_FUNCTION void pause() { HEDDLE_IF_ON_DEVICE((__nanosleep(32);)) }
HEDDLE_FORCEINLINE_FUNCTION void sync_warp([[maybe_unused]] Mask mask) { HEDDLE_IF_ON_DEVICE((__syncwarp(mask);)) }

HEDDLE_FORCEINLINE_FUNCTION std::uint32_t high_product(std::uint32_t a, std::uint32_t b) {
  HEDDLE_IF_ON_DEVICE((return __umulhi(a, b);))
  HEDDLE_IF_ON_HOST((return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);))
}

template <class T>
HEDDLE_FORCEINLINE_FUNCTION T shuffle([[maybe_unused]] Mask mask, const T& value, [[maybe_unused]] unsigned source) {
  T result = value;
#ifdef __CUDA_ARCH__
  using Word = std::conditional_t<alignof(T) >= 8 && !std::is_integral_v<T>, double, unsigned>;  // Only moved.
  constexpr std::size_t count = (sizeof(T) + sizeof(Word) - 1) / sizeof(Word);
  Word words[count] = {};
  memcpy(words, static_cast<const void*>(&value), sizeof(T));
  HEDDLE_DETAIL_UNROLL(sizeof(T) <= 256 ? count : 1)
  for (std::size_t w = 0; w < count; ++w) words[w] = __shfl_sync(mask, words[w], static_cast<int>(source));
  memcpy(static_cast<void*>(&result), words, sizeof(T));
#endif
  return result;
}

template <class T>
static gpu::SizeCheck measured() {
#ifdef __CUDACC__
  return {sizeof(T), reinterpret_cast<const void*>(cuda::measure<T>)};
#else
  return {};
#endif
}

template <class Bounds, class Body, class Functor>
static gpu::GpuKernel kernel_of() {
#if defined(__NVCC__) && !defined(__CUDACC_RELAXED_CONSTEXPR__)  // nvcc would only warn, and drop calls.
  static_assert(sizeof(Body) == 0, "heddle: nvcc needs --expt-relaxed-constexpr for a file with a kernel");
#endif
#ifdef __CUDACC__
  void (*function)(Body, Functor) = nullptr;
  if constexpr (!Bounds::is_set)
    function = cuda::kernel<Body, Functor>;
  else if constexpr (Bounds::minBperSM == 0)
    function = cuda::kernel_with_thread_bound<Bounds::maxTperB, Body, Functor>;
  else
    function = cuda::kernel_with_both_bounds<Bounds::maxTperB, Bounds::minBperSM, Body, Functor>;
#if CUDART_VERSION >= 12040
  const gpu::SizeCheck body{sizeof(Body)}, functor{sizeof(Functor)};
#else  // It cannot be asked for a parameter's size.
  const gpu::SizeCheck body = measured<Body>(), functor = measured<Functor>();
#endif
  return {reinterpret_cast<const void*>(function), &cuda::program_locks, Bounds::maxTperB, body, functor};
#elif defined(__clang_analyzer__)  // A linter reads the file as host code.
  return {};
#else
  static_assert(sizeof(Body) == 0,
                "heddle: this file has a kernel for Cuda, but is not compiled as CUDA. Link its CMake target to "
                "Heddle::heddle or Kokkos::kokkos, and set no RULE_LAUNCH_COMPILE on its directory or target");
  return {};
#endif
}

}  // namespace simt
}  // namespace heddle::detail
