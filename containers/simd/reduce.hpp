// Reductions across the lanes of a simd.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/minmax.hpp>
#include <heddle/containers/simd/vector.hpp>

namespace heddle {
namespace detail {
struct AddLanes {
  template <class T>
  HEDDLE_FUNCTION T operator()(T a, T b) const {
    return static_cast<T>(a + b);
  }
};
}  // namespace detail

namespace Experimental {

/// Combines the lanes with `join`, from the first to the last. The default is their sum.
template <class T, class Abi, class Join = detail::AddLanes>
requires std::is_invocable_v<Join&, T, T> HEDDLE_FORCEINLINE_FUNCTION T reduce(const basic_simd<T, Abi>& x,
                                                                               Join join = {}) {
  T result = x[0];
  for (std::size_t i = 1; i != x.size(); ++i) result = join(result, x[i]);
  return result;
}
/// Combines the lanes that the mask selects. With none, it returns `identity`.
template <class T, class Abi, class Join = detail::AddLanes>
HEDDLE_FORCEINLINE_FUNCTION T reduce(const basic_simd<T, Abi>& x, const typename basic_simd<T, Abi>::mask_type& mask,
                                     std::type_identity_t<T> identity = T(), Join join = {}) {
  std::size_t i = 0;
  while (i != x.size() && !mask[i]) ++i;
  if (i == x.size()) return identity;
  T result = x[i];
  while (++i != x.size()) {
    if (mask[i]) result = join(result, x[i]);
  }
  return result;
}
template <class T, class Abi, class Join>
requires std::is_invocable_v<Join&, T, T> HEDDLE_FORCEINLINE_FUNCTION T
reduce(const basic_simd<T, Abi>& x, const typename basic_simd<T, Abi>::mask_type& mask, Join join,
       std::type_identity_t<T> identity) {
  return Experimental::reduce(x, mask, identity, join);
}

/// The least lane. With a mask it is the least of those selected, or `reduction_identity<T>::min()` if none is.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION T reduce_min(const basic_simd<T, Abi>& x) {
  return Experimental::reduce(x, [](T a, T b) { return heddle::min(a, b); });
}
/// The greatest lane. With a mask it is the greatest of those selected, or `reduction_identity<T>::max()` if none is.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION T reduce_max(const basic_simd<T, Abi>& x) {
  return Experimental::reduce(x, [](T a, T b) { return heddle::max(a, b); });
}

template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION T reduce_min(const basic_simd<T, Abi>& x,
                                         const typename basic_simd<T, Abi>::mask_type& mask) {
  return Experimental::reduce(x, mask, reduction_identity<T>::min(), [](T a, T b) { return heddle::min(a, b); });
}
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION T reduce_max(const basic_simd<T, Abi>& x,
                                         const typename basic_simd<T, Abi>::mask_type& mask) {
  return Experimental::reduce(x, mask, reduction_identity<T>::max(), [](T a, T b) { return heddle::max(a, b); });
}

}  // namespace Experimental
}  // namespace heddle
