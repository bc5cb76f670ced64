// Loads, stores, gathers and scatters of a simd. None touches the address of a lane that its mask leaves out.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/containers/simd/vector.hpp>

namespace heddle {
namespace detail {

/// The simd that a call names, or else one of T with the lanes of Abi.
template <class Named, class T, class Abi = Experimental::simd_abi::fixed_size<default_lanes<T>>>
using SimdOr = std::conditional_t<std::is_void_v<Named>, Experimental::basic_simd<std::remove_cvref_t<T>, Abi>, Named>;

/// The lanes of `mask` whose index is inside a container or an array.
template <class Range, class Mask, class Indices>
HEDDLE_FORCEINLINE_FUNCTION Mask inside(const Range& range, const Mask& mask, const Indices& indices) {
  std::size_t size = std::extent_v<Range>;
  if constexpr (!std::is_array_v<Range>) size = range.size();
  return Mask([&](std::size_t i) { return mask[i] && static_cast<std::size_t>(indices[i]) < size; });
}

}  // namespace detail

namespace Experimental {

/// Loads consecutive values into a `Simd`, by default a `simd<U>`. A lane that a mask leaves out is 0, and is not read.
template <class Simd = void, class U, class... Flags>
HEDDLE_FORCEINLINE_FUNCTION auto simd_unchecked_load(const U* from, simd_flags<Flags...> flags = {}) {
  return detail::SimdOr<Simd, U>(from, flags);
}
template <class Simd = void, class U, class M, class Abi, class... Flags>
HEDDLE_FORCEINLINE_FUNCTION auto simd_unchecked_load(const U* from, const basic_simd_mask<M, Abi>& mask,
                                                     simd_flags<Flags...> flags = {}) {
  return detail::SimdOr<Simd, U, Abi>(from, mask, flags);
}
/// Stores the lanes to consecutive elements. An element that a mask leaves out is not written.
template <class T, class Abi, class U, class... Flags>
HEDDLE_FORCEINLINE_FUNCTION void simd_unchecked_store(const basic_simd<T, Abi>& x, U* to,
                                                      simd_flags<Flags...> flags = {}) {
  x.copy_to(to, flags);
}
template <class T, class Abi, class U, class M, class... Flags>
HEDDLE_FORCEINLINE_FUNCTION void simd_unchecked_store(const basic_simd<T, Abi>& x, U* to,
                                                      const basic_simd_mask<M, Abi>& mask,
                                                      simd_flags<Flags...> /*flags*/ = {}) {
  for (std::size_t i = 0; i != x.size(); ++i)
    if (mask[i]) to[i] = static_cast<U>(x[i]);
}

/// The same as `simd_unchecked_load`, since a pointer has no end to check.
template <class Simd = void, class U, class... MaskAndFlags>
HEDDLE_FORCEINLINE_FUNCTION auto simd_partial_load(const U* from, MaskAndFlags... rest) {
  return Experimental::simd_unchecked_load<Simd>(from, rest...);
}
/// The same as `simd_unchecked_store`, since a pointer has no end to check.
template <class T, class Abi, class U, class... MaskAndFlags>
HEDDLE_FORCEINLINE_FUNCTION void simd_partial_store(const basic_simd<T, Abi>& x, U* to, MaskAndFlags... rest) {
  Experimental::simd_unchecked_store(x, to, rest...);
}

/// Returns a simd whose lane `i` is `from[indices[i]]`, or 0 where a mask leaves it out.
template <class Simd = void, class Range, class M, class Index, class Abi, class... Flags>
HEDDLE_FORCEINLINE_FUNCTION auto unchecked_gather_from(const Range& from, const basic_simd_mask<M, Abi>& mask,
                                                       const basic_simd<Index, Abi>& indices,
                                                       simd_flags<Flags...> /*flags*/ = {}) {
  using Result = detail::SimdOr<Simd, decltype(from[0]), Abi>;
  using T = typename Result::value_type;
  return Result([&](std::size_t i) { return mask[i] ? static_cast<T>(from[indices[i]]) : T(); });
}
/// Assigns lane `i` to `to[indices[i]]`, unless a mask leaves it out. Of lanes with the same index, the last wins.
template <class T, class Abi, class Range, class M, class Index, class... Flags>
HEDDLE_FORCEINLINE_FUNCTION void unchecked_scatter_to(const basic_simd<T, Abi>& x, Range&& to,
                                                      const basic_simd_mask<M, Abi>& mask,
                                                      const basic_simd<Index, Abi>& indices,
                                                      simd_flags<Flags...> /*flags*/ = {}) {
  for (std::size_t i = 0; i != x.size(); ++i)
    if (mask[i]) to[indices[i]] = x[i];
}

/// Like `unchecked_gather_from`, but a lane whose index is outside the range is 0.
template <class Simd = void, class Range, class M, class Index, class Abi, class... Flags>
HEDDLE_FORCEINLINE_FUNCTION auto partial_gather_from(const Range& from, const basic_simd_mask<M, Abi>& mask,
                                                     const basic_simd<Index, Abi>& indices,
                                                     simd_flags<Flags...> /*flags*/ = {}) {
  return Experimental::unchecked_gather_from<Simd>(from, detail::inside(from, mask, indices), indices);
}
/// Like `unchecked_scatter_to`, but skips the lanes whose index is outside the range.
template <class T, class Abi, class Range, class M, class Index, class... Flags>
HEDDLE_FORCEINLINE_FUNCTION void partial_scatter_to(const basic_simd<T, Abi>& x, Range&& to,
                                                    const basic_simd_mask<M, Abi>& mask,
                                                    const basic_simd<Index, Abi>& indices,
                                                    simd_flags<Flags...> /*flags*/ = {}) {
  Experimental::unchecked_scatter_to(x, to, detail::inside(to, mask, indices), indices);
}

// With no mask, every lane is selected.
template <class Simd = void, class Range, class Index, class Abi, class... Flags>
HEDDLE_FORCEINLINE_FUNCTION auto unchecked_gather_from(const Range& from, const basic_simd<Index, Abi>& indices,
                                                       simd_flags<Flags...> /*flags*/ = {}) {
  return Experimental::unchecked_gather_from<Simd>(from, basic_simd_mask<Index, Abi>(true), indices);
}
template <class T, class Abi, class Range, class Index, class... Flags>
HEDDLE_FORCEINLINE_FUNCTION void unchecked_scatter_to(const basic_simd<T, Abi>& x, Range&& to,
                                                      const basic_simd<Index, Abi>& indices,
                                                      simd_flags<Flags...> /*flags*/ = {}) {
  Experimental::unchecked_scatter_to(x, to, basic_simd_mask<Index, Abi>(true), indices);
}
template <class Simd = void, class Range, class Index, class Abi, class... Flags>
HEDDLE_FORCEINLINE_FUNCTION auto partial_gather_from(const Range& from, const basic_simd<Index, Abi>& indices,
                                                     simd_flags<Flags...> /*flags*/ = {}) {
  return Experimental::partial_gather_from<Simd>(from, basic_simd_mask<Index, Abi>(true), indices);
}
template <class T, class Abi, class Range, class Index, class... Flags>
HEDDLE_FORCEINLINE_FUNCTION void partial_scatter_to(const basic_simd<T, Abi>& x, Range&& to,
                                                    const basic_simd<Index, Abi>& indices,
                                                    simd_flags<Flags...> /*flags*/ = {}) {
  Experimental::partial_scatter_to(x, to, basic_simd_mask<Index, Abi>(true), indices);
}

}  // namespace Experimental
}  // namespace heddle
