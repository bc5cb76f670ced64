// The groups of threads that work together: a warp, the vector lanes of a team's thread, and a block.
//
// Each has rank(), size(), broadcast(value, source), reduce(reduction, value) and scan(reduction, value, total), which
// all of its threads call together. Values are joined in the order of ranks, in a tree that the size alone decides.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include <heddle/backends/gpu/kernel.hpp>
#include <heddle/backends/gpu/simt.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/reduce/reducer_base.hpp>

namespace heddle::detail::gpu {

/// The thread's number in its block, and their count.
HEDDLE_FORCEINLINE_FUNCTION unsigned flat_rank() { return simt::thread() * simt::lanes() + simt::lane(); }
HEDDLE_FORCEINLINE_FUNCTION unsigned flat_size() { return simt::threads() * simt::lanes(); }
HEDDLE_FORCEINLINE_FUNCTION unsigned warp_count() { return (flat_size() + warp_size() - 1) / warp_size(); }

template <class Reduction>
HEDDLE_FORCEINLINE_FUNCTION auto identity_of(const Reduction& reduction) {
  auto value = typename Reduction::value_type();
  reduction.init(&value);
  return value;
}

/// Calls visit(k) for the part of [0, count) that is for one of `size` threads. Neighbouring threads take neighbouring
/// numbers, which memory serves best, unless the reduction may group only consecutive terms.
template <class Reduction, class Counter, class Visit>
HEDDLE_FORCEINLINE_FUNCTION void visit_share(Counter count, unsigned rank, unsigned size, const Visit& visit) {
  if constexpr (Reduction::algebra == Algebra::consecutive) {
    const Counter each = (count + size - 1) / size;
    for (Counter k = rank * each; k < count && k < (rank + 1) * each; ++k) visit(k);
  } else {
    for (Counter k = rank; k < count; k += size) visit(k);
  }
}

/// `width` consecutive threads of a warp, from `first`. Every `stride` of them count as one, and hold the same value.
class WarpPart {
 public:
  HEDDLE_FORCEINLINE_FUNCTION WarpPart(unsigned first, unsigned width, unsigned stride = 1)
      : first_(first), width_(width), stride_(stride), position_(flat_rank() % warp_size() - first) {}

  /// The calling thread's warp, which is short if it is the last of an uneven block.
  HEDDLE_FORCEINLINE_FUNCTION static WarpPart warp(unsigned stride = 1) {
    const unsigned left = flat_size() - flat_rank() / warp_size() * warp_size();
    return {0, left < warp_size() ? left : warp_size(), stride};
  }
  HEDDLE_FORCEINLINE_FUNCTION static WarpPart lanes() {
    return {flat_rank() % warp_size() - simt::lane(), simt::lanes()};
  }

  /// These count threads, whatever the stride.
  HEDDLE_FORCEINLINE_FUNCTION unsigned rank() const { return position_; }
  HEDDLE_FORCEINLINE_FUNCTION unsigned size() const { return width_; }

  HEDDLE_FORCEINLINE_FUNCTION void sync() const {
    if (width_ > 1) simt::sync_warp(mask());
  }

  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION void broadcast(T& value, unsigned source) const {
    if (width_ > 1) value = from(value, source);
  }

  /// Leaves the total with rank 0 alone.
  template <class Reduction, class T>
  HEDDLE_FORCEINLINE_FUNCTION void fold(const Reduction& reduction, T& value) const {
    for (unsigned step = stride_; step < width_; step *= 2) {
      const bool has_partner = position_ + step < width_;
      const T later = from(value, has_partner ? position_ + step : position_);
      if (has_partner) reduction.join(&value, &later);
    }
  }

  template <class Reduction, class T>
  HEDDLE_FORCEINLINE_FUNCTION void reduce(const Reduction& reduction, T& value) const {
    fold(reduction, value);
    broadcast(value, 0);
  }

  /// Replaces the value by the join of the lower ranks' values.
  template <class Reduction, class T>
  HEDDLE_FORCEINLINE_FUNCTION void scan(const Reduction& reduction, T& value, T& total) const {
    for (unsigned step = stride_; step < width_; step *= 2) {
      T earlier = from(value, position_ >= step ? position_ - step : position_);
      if (position_ >= step) {
        reduction.join(&earlier, &value);
        value = earlier;
      }
    }
    total = value;
    broadcast(total, width_ - stride_);
    broadcast(value, position_ >= stride_ ? position_ - stride_ : position_);
    if (position_ < stride_) reduction.init(&value);
  }

 private:
  HEDDLE_FORCEINLINE_FUNCTION simt::Mask mask() const {
    return ~simt::Mask{0} >> (unsigned{8 * sizeof(simt::Mask)} - width_) << first_;
  }

  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION T from(const T& value, unsigned position) const {
    return simt::shuffle(mask(), value, first_ + position);
  }

  unsigned first_, width_, stride_, position_;
};

/// A block. If `WithLanes`, every thread counts; otherwise the lanes of a team's thread count as one. Each collective
/// is also a barrier.
template <bool WithLanes>
struct Block {
  HEDDLE_FORCEINLINE_FUNCTION static unsigned rank() { return WithLanes ? flat_rank() : simt::thread(); }
  HEDDLE_FORCEINLINE_FUNCTION static unsigned size() { return WithLanes ? flat_size() : simt::threads(); }

  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION static void broadcast(T& value, unsigned source) {
    send(value, flat_rank() == source * stride());
  }

  template <class Reduction, class T>
  HEDDLE_FORCEINLINE_FUNCTION static void reduce(const Reduction& reduction, T& value) {
    fold(reduction, value);
    if constexpr (sizeof(T) > staging_per_warp) broadcast(value, 0);
  }

  /// As `reduce`, but only the first thread is sure to get the total. That spares the others a large value's copies.
  template <class Reduction, class T>
  HEDDLE_FORCEINLINE_FUNCTION static void fold(const Reduction& reduction, T& value) {
    WarpPart::warp(stride()).fold(reduction, value);
    if constexpr (sizeof(T) <= staging_per_warp) {
      for_each_warp(T(value), [&](unsigned warp, const T& part) {
        if (warp == 0)
          value = part;
        else
          reduction.join(&value, &part);
      });
    } else {
      // A thread of the first warp takes each warp's total, and those fold again.
      const unsigned own = flat_rank(), warps = warp_count();
      pass(value, own % warp_size() == 0, own / warp_size(), own < warps, own);
      if (own < warps) WarpPart(0, warps).fold(reduction, value);
    }
  }

  /// Replaces the value by the join of the lower ranks' values.
  template <class Reduction, class T>
  HEDDLE_FORCEINLINE_FUNCTION static void scan(const Reduction& reduction, T& value, T& total) {
    WarpPart::warp(stride()).scan(reduction, value, total);
    for_each_warp(T(total), [&](unsigned warp, const T& part) {
      if (warp == 0) {
        total = part;
        return;
      }
      if (warp == flat_rank() / warp_size()) {
        T before = total;
        reduction.join(&before, &value);
        value = before;
      }
      reduction.join(&total, &part);
    });
  }

  /// Replaces the value by the join of a prefix and the lower ranks' values. The whole first warp calls
  /// prefix_for(total), where only the first thread's total and result count.
  template <class Reduction, class T, class PrefixFor>
  HEDDLE_FORCEINLINE_FUNCTION static void scan_after(const Reduction& reduction, T& value, bool whole_warps,
                                                     const PrefixFor& prefix_for) {
    static_assert(WithLanes);
    const unsigned own = flat_rank(), warps = warp_count();
    T part = value;
    if (sizeof(T) <= 8 && whole_warps)
      WarpPart(0, warp_size()).scan(reduction, value, part);  // Constants, so it has no loop.
    else
      WarpPart::warp().scan(reduction, value, part);
    pass(part, own % warp_size() == 0, own / warp_size(), own < warps, own);
    T before = part;
    if (own < warp_size()) {
      const WarpPart parts(0, warps);
      T total = part;
      if (own < warps) parts.scan(reduction, part, total);
      before = prefix_for(total);
      if (own < warps) {
        parts.broadcast(before, 0);
        reduction.join(&before, &part);
      }
    }
    pass(before, own < warps, own, true, own / warp_size());
    reduction.join(&before, &value);
    value = before;
  }

 private:
  HEDDLE_FORCEINLINE_FUNCTION static unsigned stride() { return WithLanes ? 1 : simt::lanes(); }

  /// Gives every other thread the bytes of the sender's value.
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION static void send(T& value, bool sender) {
    pass(value, sender, 0, !sender, 0);
  }

  /// Threads that give write their value to a slot, and threads that take then read one. There is one for each warp.
  template <class T>
  requires(sizeof(T) <= staging_per_warp)
      HEDDLE_FORCEINLINE_FUNCTION static void pass(T& value, bool gives, unsigned to, bool takes, unsigned from) {
    T* const slots = reinterpret_cast<T*>(simt::shared());
    if (gives) ::new (slots + to) T(value);
    simt::barrier();
    if (takes) value = slots[from];
    simt::barrier();
  }

  /// A large value goes in pieces at constant offsets, so that it can stay in registers.
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION static void pass(T& value, bool gives, unsigned to, bool takes, unsigned from) {
    using Word =
        std::conditional_t<alignof(T) >= 8, double, std::uint32_t>;  // Only moved. Most such values hold doubles.
    struct alignas(16) Piece {
      Word words[staging_per_warp / sizeof(Word)];
    };
    const auto pass_piece = [&](std::size_t number, auto size) HEDDLE_DETAIL_INLINE {
      char* const bytes = reinterpret_cast<char*>(&value) + number * sizeof(Piece);
      Piece piece = {};
      __builtin_memcpy(&piece, bytes, size());
      pass(piece, gives, to, takes, from);
      __builtin_memcpy(bytes, &piece, size());
    };
    constexpr std::size_t all = sizeof(T), whole = all / sizeof(Piece), rest = all % sizeof(Piece);
    HEDDLE_DETAIL_UNROLL(whole <= 8 ? whole : 1)
    for (std::size_t p = 0; p < whole; ++p) pass_piece(p, std::integral_constant<std::size_t, sizeof(Piece)>());
    if constexpr (rest != 0) pass_piece(whole, std::integral_constant<std::size_t, rest>());
  }

  /// Has every thread call visit(warp, the value that the warp's first thread gave) for each warp in order.
  template <class T, class Visit>
  HEDDLE_FORCEINLINE_FUNCTION static void for_each_warp(const T& value, const Visit& visit) {
    const unsigned warps = warp_count();
    if constexpr (sizeof(T) <= staging_per_warp) {
      T* const staging = reinterpret_cast<T*>(simt::shared());
      if (flat_rank() % warp_size() == 0) ::new (staging + flat_rank() / warp_size()) T(value);
      simt::barrier();
      HEDDLE_DETAIL_UNROLL(1)
      for (unsigned warp = 0; warp < warps; ++warp) visit(warp, staging[warp]);
      simt::barrier();
    } else {
      HEDDLE_DETAIL_UNROLL(1)
      for (unsigned warp = 0; warp < warps; ++warp) {
        T part = value;
        send(part, flat_rank() == warp * warp_size());
        visit(warp, part);
      }
    }
  }
};

}  // namespace heddle::detail::gpu
