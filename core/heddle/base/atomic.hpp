// Atomic operations on objects of any type, in relaxed order.
#pragma once

#include <type_traits>

#include <heddle/base/atomic_update.hpp>
#include <heddle/base/macros.hpp>

namespace heddle {

/// Reads `*address` atomically.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_load(const volatile T* address) {
  const T* object = const_cast<const T*>(address);
  if constexpr (detail::FitsAtomicWord<T>)
    return __builtin_bit_cast(T, detail::atomics::load<detail::AtomicWord<T>>(object));
  else
    return detail::atomics::exclusively(object, [&] { return *object; });
}

/// Writes `*address` atomically.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_store(volatile T* address, std::type_identity_t<T> value) {
  T* object = const_cast<T*>(address);
  if constexpr (detail::FitsAtomicWord<T>)
    detail::atomics::store(object, __builtin_bit_cast(detail::AtomicWord<T>, value));
  else
    detail::atomics::exclusively(object, [&] { *object = value; });
}

/// Stores `value` atomically, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_exchange(volatile T* address, std::type_identity_t<T> value) {
  T* object = const_cast<T*>(address);
  if constexpr (detail::FitsAtomicWord<T>)
    return __builtin_bit_cast(T, detail::atomics::exchange(object, __builtin_bit_cast(detail::AtomicWord<T>, value)));
  else
    return detail::atomic_update(object, [&](T& current) { current = value; });
}

/// Atomically stores `desired` if the object matches `expected`, and returns the old value in either case.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_compare_exchange(volatile T* address, std::type_identity_t<T> expected,
                                                      std::type_identity_t<T> desired) {
  T* object = const_cast<T*>(address);
  HEDDLE_DETAIL_ATOMIC_PURPOSE(compare, object);
  if constexpr (detail::FitsAtomicWord<T> && std::is_scalar_v<T>) {
    auto seen = __builtin_bit_cast(detail::AtomicWord<T>, expected);
    detail::atomics::compare_exchange(object, seen, __builtin_bit_cast(detail::AtomicWord<T>, desired));
    return __builtin_bit_cast(T, seen);
  } else {
    return detail::atomic_update(object, [&](T& current) {
      if (!detail::matches_expected(current, expected)) return false;
      current = desired;
      return true;
    });
  }
}

// Each operation in three forms, which return nothing, the old value and the new value.
#define HEDDLE_DETAIL_DO(op) detail::fetch_then_apply<detail::AtomicOp::op>(p, x)
#define HEDDLE_DETAIL_OLD(op) return HEDDLE_DETAIL_DO(op)
#define HEDDLE_DETAIL_NEW(op) return detail::apply_then_fetch<detail::AtomicOp::op>(p, x)
// clang-format off
/// Atomically adds `x` to `*p`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_add(volatile T* p, detail::Addend<T> x) { HEDDLE_DETAIL_DO(add); }
/// Atomically subtracts `x` from `*p`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_sub(volatile T* p, detail::Addend<T> x) { HEDDLE_DETAIL_DO(sub); }
/// Atomically multiplies `*p` by `x`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_mul(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(mul); }
/// Atomically divides `*p` by `x`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_div(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(div); }
/// Atomically sets `*p` to `*p % x`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_mod(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(mod); }
/// Atomically sets `*p` to the lesser of it and `x`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_min(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(min); }
/// Atomically sets `*p` to the greater of it and `x`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_max(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(max); }
/// Atomically sets `*p` to `*p & x`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_and(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(bit_and); }
/// Atomically sets `*p` to `*p | x`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_or(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(bit_or); }
/// Atomically sets `*p` to `*p ^ x`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_xor(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(bit_xor); }
/// Atomically sets `*p` to `~(*p & x)`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_nand(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(nand); }
/// Atomically shifts `*p` left by `x` bits.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_lshift(volatile T* p, unsigned x) { HEDDLE_DETAIL_DO(lshift); }
/// Atomically shifts `*p` right by `x` bits.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_rshift(volatile T* p, unsigned x) { HEDDLE_DETAIL_DO(rshift); }
/// Atomically adds 1 to `*p`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_inc(volatile T* p) { heddle::atomic_add(p, 1); }
/// Atomically subtracts 1 from `*p`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_dec(volatile T* p) { heddle::atomic_sub(p, 1); }

/// Atomically adds `x` to `*p`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_add(volatile T* p, detail::Addend<T> x) { HEDDLE_DETAIL_OLD(add); }
/// Atomically subtracts `x` from `*p`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_sub(volatile T* p, detail::Addend<T> x) { HEDDLE_DETAIL_OLD(sub); }
/// Atomically multiplies `*p` by `x`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_mul(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(mul); }
/// Atomically divides `*p` by `x`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_div(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(div); }
/// Atomically sets `*p` to `*p % x`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_mod(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(mod); }
/// Atomically sets `*p` to the lesser of it and `x`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_min(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(min); }
/// Atomically sets `*p` to the greater of it and `x`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_max(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(max); }
/// Atomically sets `*p` to `*p & x`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_and(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(bit_and); }
/// Atomically sets `*p` to `*p | x`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_or(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(bit_or); }
/// Atomically sets `*p` to `*p ^ x`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_xor(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(bit_xor); }
/// Atomically sets `*p` to `~(*p & x)`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_nand(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(nand); }
/// Atomically shifts `*p` left by `x` bits, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_lshift(volatile T* p, unsigned x) { HEDDLE_DETAIL_OLD(lshift); }
/// Atomically shifts `*p` right by `x` bits, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_rshift(volatile T* p, unsigned x) { HEDDLE_DETAIL_OLD(rshift); }
/// Atomically adds 1 to `*p`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_inc(volatile T* p) { return heddle::atomic_fetch_add(p, 1); }
/// Atomically subtracts 1 from `*p`, and returns the old value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_dec(volatile T* p) { return heddle::atomic_fetch_sub(p, 1); }

/// Atomically adds `x` to `*p`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_add_fetch(volatile T* p, detail::Addend<T> x) { HEDDLE_DETAIL_NEW(add); }
/// Atomically subtracts `x` from `*p`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_sub_fetch(volatile T* p, detail::Addend<T> x) { HEDDLE_DETAIL_NEW(sub); }
/// Atomically multiplies `*p` by `x`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_mul_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(mul); }
/// Atomically divides `*p` by `x`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_div_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(div); }
/// Atomically sets `*p` to `*p % x`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_mod_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(mod); }
/// Atomically sets `*p` to the lesser of it and `x`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_min_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(min); }
/// Atomically sets `*p` to the greater of it and `x`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_max_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(max); }
/// Atomically sets `*p` to `*p & x`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_and_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(bit_and); }
/// Atomically sets `*p` to `*p | x`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_or_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(bit_or); }
/// Atomically sets `*p` to `*p ^ x`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_xor_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(bit_xor); }
/// Atomically sets `*p` to `~(*p & x)`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_nand_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(nand); }
/// Atomically shifts `*p` left by `x` bits, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_lshift_fetch(volatile T* p, unsigned x) { HEDDLE_DETAIL_NEW(lshift); }
/// Atomically shifts `*p` right by `x` bits, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_rshift_fetch(volatile T* p, unsigned x) { HEDDLE_DETAIL_NEW(rshift); }
/// Atomically adds 1 to `*p`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_inc_fetch(volatile T* p) { return heddle::atomic_add_fetch(p, 1); }
/// Atomically subtracts 1 from `*p`, and returns the new value.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_dec_fetch(volatile T* p) { return heddle::atomic_sub_fetch(p, 1); }
// clang-format on
#undef HEDDLE_DETAIL_DO
#undef HEDDLE_DETAIL_OLD
#undef HEDDLE_DETAIL_NEW

/// Orders all earlier accesses before all later ones.
HEDDLE_FORCEINLINE_FUNCTION void memory_fence() { detail::atomics::fence<__ATOMIC_SEQ_CST>(); }
/// Orders earlier loads before later accesses.
HEDDLE_FORCEINLINE_FUNCTION void load_fence() { detail::atomics::fence<__ATOMIC_ACQUIRE>(); }
/// Orders earlier accesses before later stores.
HEDDLE_FORCEINLINE_FUNCTION void store_fence() { detail::atomics::fence<__ATOMIC_RELEASE>(); }

}  // namespace heddle
