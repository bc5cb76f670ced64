// How wide a simd is, and what holds its lanes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <heddle/base/macros.hpp>
#include <heddle/memory/host_space.hpp>

namespace heddle {
namespace detail {

/// The Ts in one register of the processor that this file is compiled for. A GPU's threads are its lanes.
template <class T>
inline constexpr int native_lanes = has_device ? 1 :
#if defined(__AVX512F__)
                                               64 / sizeof(T);
#elif defined(__AVX__)
                                               32 / sizeof(T);
#else
                                               16 / sizeof(T);
#endif

// Kokkos' versions differ in these two, and compat/ specialises them.
template <class T>
inline constexpr int default_lanes = native_lanes<T>;
template <class Abi>
inline constexpr bool lanes_are_references = true;

/// Whether N lanes are a vector of the compiler's. nvcc has none in kernels.
template <int N>
inline constexpr bool is_vector =
#ifdef __CUDACC__
    false;
#else
    N > 1 && (N & (N - 1)) == 0;
#endif

template <class T, int N, bool = is_vector<N>>
struct Lanes {
  T at[N];
};
template <class T, int N>
struct Lanes<T, N, true> {
  using Vector [[gnu::vector_size(N * sizeof(T))]] = T;
  Vector at;
};

template <class T, class Generator, std::size_t... I>
HEDDLE_FORCEINLINE_FUNCTION Lanes<T, sizeof...(I)> generate_lanes(Generator& generator, std::index_sequence<I...>) {
  Lanes<T, sizeof...(I)> lanes = {};
  ((lanes.at[I] = static_cast<T>(generator(std::integral_constant<std::size_t, I>()))), ...);
  return lanes;
}

template <class Generator, class T>
concept GeneratesLanes = std::is_invocable_r_v<T, Generator&, std::integral_constant<std::size_t, 0>>;

}  // namespace detail

namespace Experimental {

/// The type of a number of lanes.
using simd_size_t = int;

namespace simd_abi {
/// The ABI tag for `N` lanes.
template <int N>
struct fixed_size {
  static_assert(N > 0, "heddle: a simd has at least one lane");
  static constexpr int lanes = N;
};
/// The ABI tag for one lane.
using scalar = fixed_size<1>;
/// As wide for every type as for double, so that values, indices and masks match lane for lane.
template <class T = double>
using native = fixed_size<detail::native_lanes<double>>;
}  // namespace simd_abi

template <class T, class Abi>
class basic_simd;
template <class T, class Abi>
class basic_simd_mask;

/// A vector of `N` lanes of `T`, or with `N = 0` of as many as a register holds.
template <class T, int N = 0>
using simd = basic_simd<T, simd_abi::fixed_size<N == 0 ? detail::default_lanes<T> : N>>;
/// The mask of a `simd<T, N>`.
template <class T, int N = 0>
using simd_mask = basic_simd_mask<T, simd_abi::fixed_size<N == 0 ? detail::default_lanes<T> : N>>;

/// What a load or store may assume of its address. Heddle ignores it, since unaligned accesses are as fast.
template <class... Promises>
struct simd_flags {};
/// The promise that an address is aligned to the whole vector.
struct simd_alignment_vector_aligned {};
/// Promises nothing about an address.
inline constexpr simd_flags<> simd_flag_default{};
/// Promises that an address is aligned to the whole vector.
inline constexpr simd_flags<simd_alignment_vector_aligned> simd_flag_aligned{};

}  // namespace Experimental
}  // namespace heddle

/// The body of an operator. Returns a Result made from `whole`, an expression of vectors, or else from `lane`, an
/// expression in i.
#define HEDDLE_DETAIL_LANEWISE(Result, whole, lane)                                 \
  if constexpr (detail::is_vector<Abi::lanes>) {                                    \
    Result result;                                                                  \
    result.impl_lanes.at = reinterpret_cast<decltype(result.impl_lanes.at)>(whole); \
    return result;                                                                  \
  } else {                                                                          \
    return Result([&](std::size_t i) { return lane; });                             \
  }
