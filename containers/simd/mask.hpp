// A bool for each lane of a simd.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/atomic_update.hpp>
#include <heddle/containers/simd/lanes.hpp>

namespace heddle {
namespace Experimental {

/// A `bool` for each lane of a `basic_simd<T, Abi>`, as its comparisons return. The operators act lane by lane.
template <class T, class Abi>
class basic_simd_mask {
  using Mask = basic_simd_mask;
  using Word = std::make_signed_t<detail::AtomicWord<T>>;

 public:
  using value_type = bool;
  using abi_type = Abi;
  using simd_type = basic_simd<T, Abi>;

  HEDDLE_FUNCTION static constexpr std::size_t size() { return Abi::lanes; }

  basic_simd_mask() = default;
  /// The same value in every lane.
  HEDDLE_FORCEINLINE_FUNCTION explicit basic_simd_mask(bool value)
      : basic_simd_mask([value](std::size_t) { return value; }) {}
  /// Lane `i` is `generator(std::integral_constant<std::size_t, i>())`.
  template <detail::GeneratesLanes<bool> Generator>
  HEDDLE_FORCEINLINE_FUNCTION explicit basic_simd_mask(Generator generator) {
    const auto word = [&](auto i) { return generator(i) ? -1 : 0; };
    impl_lanes = detail::generate_lanes<Word>(word, std::make_index_sequence<Abi::lanes>());
  }
  template <class U, class Other>
  requires(Other::lanes == Abi::lanes)
      HEDDLE_FORCEINLINE_FUNCTION basic_simd_mask(const basic_simd_mask<U, Other>& other)
      : basic_simd_mask([&](std::size_t i) { return other[i]; }) {}

  HEDDLE_FORCEINLINE_FUNCTION bool operator[](std::size_t i) const { return impl_lanes.at[i] != 0; }

  HEDDLE_FORCEINLINE_FUNCTION basic_simd_mask operator!() const {
    HEDDLE_DETAIL_LANEWISE(basic_simd_mask, ~impl_lanes.at, !(*this)[i]);
  }
  HEDDLE_FORCEINLINE_FUNCTION basic_simd_mask operator~() const { return !*this; }

  HEDDLE_FORCEINLINE_FUNCTION basic_simd_mask& operator&=(const basic_simd_mask& b) { return *this = *this & b; }
  HEDDLE_FORCEINLINE_FUNCTION basic_simd_mask& operator|=(const basic_simd_mask& b) { return *this = *this | b; }
  HEDDLE_FORCEINLINE_FUNCTION basic_simd_mask& operator^=(const basic_simd_mask& b) { return *this = *this ^ b; }

  // True is -1 in a vector, so an order of bools is the opposite order of their words.
#define HEDDLE_DETAIL_BOTH(op, on_words) \
  HEDDLE_DETAIL_LANEWISE(Mask, a.impl_lanes.at on_words b.impl_lanes.at, (int{a[i]} op int{b[i]}) != 0)
  HEDDLE_FORCEINLINE_FUNCTION friend Mask operator&&(const Mask& a, const Mask& b) { HEDDLE_DETAIL_BOTH(&&, &); }
  HEDDLE_FORCEINLINE_FUNCTION friend Mask operator||(const Mask& a, const Mask& b) { HEDDLE_DETAIL_BOTH(||, |); }
  HEDDLE_FORCEINLINE_FUNCTION friend Mask operator&(const Mask& a, const Mask& b) { HEDDLE_DETAIL_BOTH(&, &); }
  HEDDLE_FORCEINLINE_FUNCTION friend Mask operator|(const Mask& a, const Mask& b) { HEDDLE_DETAIL_BOTH(|, |); }
  HEDDLE_FORCEINLINE_FUNCTION friend Mask operator^(const Mask& a, const Mask& b) { HEDDLE_DETAIL_BOTH(^, ^); }
  HEDDLE_FORCEINLINE_FUNCTION friend Mask operator==(const Mask& a, const Mask& b) { HEDDLE_DETAIL_BOTH(==, ==); }
  HEDDLE_FORCEINLINE_FUNCTION friend Mask operator!=(const Mask& a, const Mask& b) { HEDDLE_DETAIL_BOTH(!=, !=); }
  HEDDLE_FORCEINLINE_FUNCTION friend Mask operator<(const Mask& a, const Mask& b) { HEDDLE_DETAIL_BOTH(<, >); }
  HEDDLE_FORCEINLINE_FUNCTION friend Mask operator<=(const Mask& a, const Mask& b) { HEDDLE_DETAIL_BOTH(<=, >=); }
  HEDDLE_FORCEINLINE_FUNCTION friend Mask operator>(const Mask& a, const Mask& b) { HEDDLE_DETAIL_BOTH(>, <); }
  HEDDLE_FORCEINLINE_FUNCTION friend Mask operator>=(const Mask& a, const Mask& b) { HEDDLE_DETAIL_BOTH(>=, <=); }
#undef HEDDLE_DETAIL_BOTH

  detail::Lanes<Word, Abi::lanes> impl_lanes;
};

}  // namespace Experimental

namespace detail {
/// A plain bool counts, for code that is also written for plain numbers.
template <class T>
inline constexpr bool is_mask = std::is_same_v<T, bool>;
template <class T, class Abi>
inline constexpr bool is_mask<Experimental::basic_simd_mask<T, Abi>> = true;
}  // namespace detail

namespace Experimental {

/// Whether some lane is true. It also takes a plain `bool`.
template <class Mask>
requires detail::is_mask<Mask> HEDDLE_FORCEINLINE_FUNCTION bool any_of(const Mask& mask) {
  if constexpr (std::is_same_v<Mask, bool>) {
    return mask;
  } else {
    int found = 0;
    for (std::size_t i = 0; i != mask.size(); ++i) found |= mask[i] ? 1 : 0;
    return found != 0;
  }
}
/// Whether no lane is true. It also takes a plain `bool`.
template <class Mask>
requires detail::is_mask<Mask> HEDDLE_FORCEINLINE_FUNCTION bool none_of(const Mask& mask) {
  return !Experimental::any_of(mask);
}
/// Whether every lane is true. It also takes a plain `bool`.
template <class Mask>
requires detail::is_mask<Mask> HEDDLE_FORCEINLINE_FUNCTION bool all_of(const Mask& mask) {
  return !Experimental::any_of(!mask);
}

}  // namespace Experimental
}  // namespace heddle
