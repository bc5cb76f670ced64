// The bounds of one index, and the errors that they can give.
#pragma once

#include <cstdint>
#include <type_traits>

#include <heddle/base/call.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/number.hpp>

namespace heddle::detail {

/// [begin, end), as the user gave it. It is checked at the launch, where the label is known.
struct Interval {
  Number begin, end;

  HEDDLE_FORCEINLINE_FUNCTION std::uint64_t size() const { return end.as() - begin.as(); }

  /// `dimension` is -1 for a flat range.
  template <class Index>
  HEDDLE_DETAIL_INLINE void check(const Call& call, int dimension = -1) const {
    if (end < begin || !fits<Index>() || size() > longest) {
      refuse(call, dimension, 8 * sizeof(Index), std::is_signed_v<Index>);
    }
  }

  /// Fails unless a functor that takes int can be given every index.
  HEDDLE_DETAIL_INLINE void check_int_functor(const Call& call) const {
    if (size() > 0 && !(begin.fits<int>() && (end.negative() || end.as() <= std::uint64_t{1} << 31))) refuse_int(call);
  }

 private:
  /// An unsigned index type may carry negative bounds, in two's complement: a functor's signed parameter restores them.
  template <class Index>
  HEDDLE_DETAIL_INLINE bool fits() const {
    using Signed = std::make_signed_t<Index>;
    return begin.negative() ? begin.fits<Signed>() && end.fits<Signed>() : end.fits<Index>();
  }

  /// A longer range would never finish. It comes from a NaN, or from an unsigned bound that wrapped, as size() - 1 can.
  static constexpr std::uint64_t longest = std::uint64_t{1} << 62;

  [[noreturn, gnu::cold]] void refuse(const Call& call, int dimension, int bits, bool is_signed) const;
  [[noreturn, gnu::cold]] void refuse_int(const Call& call) const;
};

[[noreturn, gnu::cold]] void refuse_chunk_size(const Call& call, int chunk);

}  // namespace heddle::detail
