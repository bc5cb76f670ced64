// The simd type and its operators.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/containers/simd/mask.hpp>
#include <heddle/reduce/identity.hpp>

namespace heddle {
namespace Experimental {

/// A short vector of numbers, whose operators act lane by lane. It holds its lanes in order and nothing else, so a View
/// of them is also an array of `T`.
template <class T, class Abi>
class basic_simd {
  static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8,
                "heddle: a simd holds integers, float or double");
  using V = basic_simd;

 public:
  using value_type = T;
  using reference = T&;
  using abi_type = Abi;
  using mask_type = basic_simd_mask<T, Abi>;

  HEDDLE_FUNCTION static constexpr std::size_t size() { return Abi::lanes; }

  basic_simd() = default;
  /// The same value in every lane.
  template <class U>
  requires std::is_convertible_v<const U&, T> HEDDLE_FORCEINLINE_FUNCTION basic_simd(const U& value)
      : basic_simd([same = static_cast<T>(value)](std::size_t) { return same; }) {}
  /// Lane `i` is `generator(std::integral_constant<std::size_t, i>())`.
  template <detail::GeneratesLanes<T> Generator>
  HEDDLE_FORCEINLINE_FUNCTION explicit basic_simd(Generator generator)
      : impl_lanes(detail::generate_lanes<T>(generator, std::make_index_sequence<Abi::lanes>())) {}
  /// Converts each lane. It is explicit unless `T` is the common type of the two.
  template <class U, class Other>
  requires(Other::lanes == Abi::lanes)
      HEDDLE_FORCEINLINE_FUNCTION explicit(!std::is_same_v<std::common_type_t<T, U>, T>)
          basic_simd(const basic_simd<U, Other>& other)
      : basic_simd([&](std::size_t i) { return other[i]; }) {}

  /// Loads consecutive values.
  template <class U, class... Flags>
  HEDDLE_FORCEINLINE_FUNCTION basic_simd(const U* from, simd_flags<Flags...> /*flags*/)
      : basic_simd([from](std::size_t i) { return from[i]; }) {}
  template <class U>
  HEDDLE_FORCEINLINE_FUNCTION explicit basic_simd(const U* from) : basic_simd(from, simd_flags<>()) {}
  /// A lane that the mask leaves out is 0, and its address is not read.
  template <class U, class... Flags>
  HEDDLE_FORCEINLINE_FUNCTION basic_simd(const U* from, const mask_type& mask, simd_flags<Flags...> /*flags*/ = {})
      : basic_simd([&](std::size_t i) { return mask[i] ? from[i] : U(); }) {}

  /// Loads `size()` consecutive values.
  template <class U, class... Flags>
  HEDDLE_FORCEINLINE_FUNCTION void copy_from(const U* from, simd_flags<Flags...> flags = {}) {
    *this = basic_simd(from, flags);
  }
  /// Stores the lanes to `size()` consecutive elements.
  template <class U, class... Flags>
  HEDDLE_FORCEINLINE_FUNCTION void copy_to(U* to, simd_flags<Flags...> /*flags*/ = {}) const {
    if constexpr (std::is_same_v<U, T> && detail::is_vector<Abi::lanes>) {
      __builtin_memcpy(to, &impl_lanes, sizeof impl_lanes);
    } else {
      for (std::size_t i = 0; i != size(); ++i) to[i] = static_cast<U>((*this)[i]);
    }
  }

  HEDDLE_FORCEINLINE_FUNCTION T operator[](std::size_t i) const { return impl_lanes.at[i]; }
  HEDDLE_FORCEINLINE_FUNCTION T& operator[](std::size_t i) requires detail::lanes_are_references<Abi> {
    return reinterpret_cast<T*>(&impl_lanes.at)[i];
  }

  HEDDLE_FORCEINLINE_FUNCTION basic_simd operator+() const { return *this; }
  HEDDLE_FORCEINLINE_FUNCTION basic_simd operator-() const {
    HEDDLE_DETAIL_LANEWISE(basic_simd, -impl_lanes.at, -(*this)[i]);
  }
  HEDDLE_FORCEINLINE_FUNCTION basic_simd operator~() const {
    HEDDLE_DETAIL_LANEWISE(basic_simd, ~impl_lanes.at, ~(*this)[i]);
  }

  // Friends are not templates, so either operand may be a plain number.
#define HEDDLE_DETAIL_BOTH(Result, op) HEDDLE_DETAIL_LANEWISE(Result, a.impl_lanes.at op b.impl_lanes.at, a[i] op b[i])
  HEDDLE_FORCEINLINE_FUNCTION friend V operator+(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(V, +); }
  HEDDLE_FORCEINLINE_FUNCTION friend V operator-(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(V, -); }
  HEDDLE_FORCEINLINE_FUNCTION friend V operator*(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(V, *); }
  HEDDLE_FORCEINLINE_FUNCTION friend V operator/(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(V, /); }
  HEDDLE_FORCEINLINE_FUNCTION friend V operator%(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(V, %); }
  HEDDLE_FORCEINLINE_FUNCTION friend V operator&(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(V, &); }
  HEDDLE_FORCEINLINE_FUNCTION friend V operator|(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(V, |); }
  HEDDLE_FORCEINLINE_FUNCTION friend V operator^(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(V, ^); }
  HEDDLE_FORCEINLINE_FUNCTION friend V operator<<(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(V, <<); }
  HEDDLE_FORCEINLINE_FUNCTION friend V operator>>(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(V, >>); }
  HEDDLE_FORCEINLINE_FUNCTION friend mask_type operator==(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(mask_type, ==); }
  HEDDLE_FORCEINLINE_FUNCTION friend mask_type operator!=(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(mask_type, !=); }
  HEDDLE_FORCEINLINE_FUNCTION friend mask_type operator<(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(mask_type, <); }
  HEDDLE_FORCEINLINE_FUNCTION friend mask_type operator<=(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(mask_type, <=); }
  HEDDLE_FORCEINLINE_FUNCTION friend mask_type operator>(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(mask_type, >); }
  HEDDLE_FORCEINLINE_FUNCTION friend mask_type operator>=(const V& a, const V& b) { HEDDLE_DETAIL_BOTH(mask_type, >=); }
#undef HEDDLE_DETAIL_BOTH

  HEDDLE_FORCEINLINE_FUNCTION V& operator+=(const V& other) { return *this = *this + other; }
  HEDDLE_FORCEINLINE_FUNCTION V& operator-=(const V& other) { return *this = *this - other; }
  HEDDLE_FORCEINLINE_FUNCTION V& operator*=(const V& other) { return *this = *this * other; }
  HEDDLE_FORCEINLINE_FUNCTION V& operator/=(const V& other) { return *this = *this / other; }
  HEDDLE_FORCEINLINE_FUNCTION V& operator%=(const V& other) { return *this = *this % other; }
  HEDDLE_FORCEINLINE_FUNCTION V& operator&=(const V& other) { return *this = *this & other; }
  HEDDLE_FORCEINLINE_FUNCTION V& operator|=(const V& other) { return *this = *this | other; }
  HEDDLE_FORCEINLINE_FUNCTION V& operator^=(const V& other) { return *this = *this ^ other; }
  HEDDLE_FORCEINLINE_FUNCTION V& operator<<=(const V& other) { return *this = *this << other; }
  HEDDLE_FORCEINLINE_FUNCTION V& operator>>=(const V& other) { return *this = *this >> other; }

  detail::Lanes<T, Abi::lanes> impl_lanes;
};

/// `mask ? a : b` in each lane.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> condition(const std::type_identity_t<basic_simd_mask<T, Abi>>& mask,
                                                         const basic_simd<T, Abi>& a, const basic_simd<T, Abi>& b) {
  using Result = basic_simd<T, Abi>;
  HEDDLE_DETAIL_LANEWISE(Result, mask.impl_lanes.at ? a.impl_lanes.at : b.impl_lanes.at, mask[i] ? a[i] : b[i]);
}
template <class T>
requires std::is_arithmetic_v<T> HEDDLE_FUNCTION constexpr T condition(bool mask, T a, T b) { return mask ? a : b; }

}  // namespace Experimental

/// Lets `Sum` and `Prod` reduce simd values, lane by lane.
template <class T, class Abi>
struct reduction_identity<Experimental::basic_simd<T, Abi>> {
  HEDDLE_FUNCTION static Experimental::basic_simd<T, Abi> sum() { return 0; }
  HEDDLE_FUNCTION static Experimental::basic_simd<T, Abi> prod() { return 1; }
};

}  // namespace heddle
