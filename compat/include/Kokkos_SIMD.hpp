// simd under Kokkos' name, with the spellings that Kokkos 5 deprecates.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Core.hpp>

#include <functional>

#include <heddle/containers/simd.hpp>

namespace heddle::detail {
#if KOKKOS_VERSION < 50000
template <Arithmetic T>
inline constexpr int default_lanes<T> = native_lanes<double>;
using NativeSimdAbi = Experimental::simd_abi::native<>;
#else
// In Kokkos 5, indexing a simd gives a value and not a reference. Programs that assign to lanes are older and use
// native_simd, so that has an ABI of its own, whose lanes stay references.
template <int N>
inline constexpr bool lanes_are_references<Experimental::simd_abi::fixed_size<N>> = false;
namespace exposed {
struct NativeSimdAbi : Experimental::simd_abi::native<> {};
}  // namespace exposed
using exposed::NativeSimdAbi;
#endif
}  // namespace heddle::detail

namespace heddle::Experimental {

/// Kokkos 4's simd of the machine's width. Its lanes can be assigned.
template <class T>
using native_simd = basic_simd<T, detail::NativeSimdAbi>;
/// The mask of a `native_simd`.
template <class T>
using native_simd_mask = basic_simd_mask<T, detail::NativeSimdAbi>;
/// Says that an address is aligned only for one element.
using element_aligned_tag = simd_flags<>;
/// Says that an address is aligned for a whole simd.
using vector_aligned_tag = simd_flags<simd_alignment_vector_aligned>;

/// The nearest whole number, with ties going to the even one.
template <detail::Arithmetic T>
HEDDLE_FUNCTION auto round_half_to_nearest_even(T x) {
  return detail::round_to_even(x);
}

/// A masked reduction by one of the standard's operations, whose identity is known.
template <class T, class Abi, template <class> class Join, class U>
HEDDLE_FORCEINLINE_FUNCTION T reduce(const basic_simd<T, Abi>& x, const typename basic_simd<T, Abi>::mask_type& mask,
                                     Join<U> join) requires(std::is_invocable_v<Join<U>&, T, T>) {
  constexpr bool one = std::is_same_v<Join<U>, std::multiplies<U>>, all = std::is_same_v<Join<U>, std::bit_and<U>>;
  static_assert(one || all || std::is_same_v<Join<U>, std::plus<U>> || std::is_same_v<Join<U>, std::bit_or<U>> ||
                    std::is_same_v<Join<U>, std::bit_xor<U>>,
                "heddle: a masked reduce by this operation needs an identity as its last argument");
  return Experimental::reduce(x, mask, static_cast<T>(one ? 1 : all ? -1 : 0), join);
}

/// The lanes of a simd that a mask selects, or a plain number that a `bool` selects. It refers to the value, which must
/// outlive it.
template <class Mask, class Value>
class const_where_expression {
 public:
  HEDDLE_FORCEINLINE_FUNCTION const_where_expression(const Mask& mask, const Value& value)
      : mask_(mask), value_(value) {}

  /// Stores each selected lane `i` in `to[i]`.
  template <class U, class Flags>
  HEDDLE_FORCEINLINE_FUNCTION void copy_to(U* to, Flags flags) const {
    Experimental::simd_unchecked_store(value_, to, mask_, flags);
  }
  /// Stores each selected lane `i` in `to[indices[i]]`.
  template <class U, class Indices>
  HEDDLE_FORCEINLINE_FUNCTION void scatter_to(U* to, const Indices& indices) const {
    Experimental::unchecked_scatter_to(value_, to, mask_, indices);
  }

  HEDDLE_FORCEINLINE_FUNCTION const Mask& impl_get_mask() const { return mask_; }
  HEDDLE_FORCEINLINE_FUNCTION const Value& impl_get_value() const { return value_; }

 private:
  Mask mask_;
  const Value& value_;
};

/// A selection of lanes that can be changed. Each member leaves the other lanes as they are.
template <class Mask, class Value>
class where_expression : public const_where_expression<Mask, Value> {
 public:
  HEDDLE_FORCEINLINE_FUNCTION where_expression(const Mask& mask, Value& value)
      : const_where_expression<Mask, Value>(mask, value), target_(value) {}

  template <class U>
  HEDDLE_FORCEINLINE_FUNCTION void operator=(const U& source) {  // NOLINT(misc-unconventional-assign-operator)
    target_ = Experimental::condition(this->impl_get_mask(), static_cast<Value>(source), target_);
  }
  HEDDLE_FORCEINLINE_FUNCTION void operator+=(const Value& x) { *this = target_ + x; }
  HEDDLE_FORCEINLINE_FUNCTION void operator-=(const Value& x) { *this = target_ - x; }
  HEDDLE_FORCEINLINE_FUNCTION void operator*=(const Value& x) { *this = target_ * x; }
  /// The other lanes divide by 1, so they cannot trap.
  HEDDLE_FORCEINLINE_FUNCTION void operator/=(const Value& x) {
    target_ /= Experimental::condition(this->impl_get_mask(), x, Value(1));
  }

  /// Loads each selected lane `i` from `from[i]`.
  template <class U, class Flags>
  HEDDLE_FORCEINLINE_FUNCTION void copy_from(const U* from, Flags flags) {
    *this = Value(from, this->impl_get_mask(), flags);
  }
  /// Loads each selected lane `i` from `from[indices[i]]`.
  template <class U, class Indices>
  HEDDLE_FORCEINLINE_FUNCTION void gather_from(const U* from, const Indices& indices) {
    *this = Experimental::unchecked_gather_from<Value>(from, this->impl_get_mask(), indices);
  }

 private:
  Value& target_;
};

/// Selects the lanes of `value` in which `mask` is true, as in `where(x < 0, x) = 0`.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION auto where(const typename basic_simd<T, Abi>::mask_type& mask, basic_simd<T, Abi>& value) {
  return where_expression(mask, value);
}
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION auto where(const typename basic_simd<T, Abi>::mask_type& mask,
                                       const basic_simd<T, Abi>& value) {
  return const_where_expression(mask, value);
}
template <detail::Arithmetic T>
HEDDLE_FORCEINLINE_FUNCTION auto where(bool mask, T& value) {
  if constexpr (std::is_const_v<T>)
    return const_where_expression(mask, value);
  else
    return where_expression(mask, value);
}

/// Combines the selected lanes. The further arguments are those of a masked `reduce`.
template <class Mask, class Value, class... IdentityAndJoin>
HEDDLE_FORCEINLINE_FUNCTION auto reduce(const const_where_expression<Mask, Value>& x, IdentityAndJoin... rest) {
  return Experimental::reduce(x.impl_get_value(), x.impl_get_mask(), rest...);
}
/// The smallest of the selected lanes.
template <class Mask, class Value>
HEDDLE_FORCEINLINE_FUNCTION auto hmin(const const_where_expression<Mask, Value>& x) {
  return Experimental::reduce_min(x.impl_get_value(), x.impl_get_mask());
}
/// The largest of the selected lanes.
template <class Mask, class Value>
HEDDLE_FORCEINLINE_FUNCTION auto hmax(const const_where_expression<Mask, Value>& x) {
  return Experimental::reduce_max(x.impl_get_value(), x.impl_get_mask());
}
/// The smallest lane.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION T hmin(const basic_simd<T, Abi>& x) {
  return Experimental::reduce_min(x);
}
/// The largest lane.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION T hmax(const basic_simd<T, Abi>& x) {
  return Experimental::reduce_max(x);
}

}  // namespace heddle::Experimental

#include <heddle/base/restore_macros.hpp>
