// Atomic operations on objects of any type, in relaxed order.
#pragma once

#include <type_traits>

#include <heddle/base/atomic_update.hpp>
#include <heddle/base/macros.hpp>

namespace heddle {

template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_load(const volatile T* address) {
  const T* object = const_cast<const T*>(address);
  if constexpr (detail::FitsAtomicWord<T>)
    return __builtin_bit_cast(T, detail::atomics::load<detail::AtomicWord<T>>(object));
  else
    return detail::atomics::exclusively(object, [&] { return *object; });
}

template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_store(volatile T* address, std::type_identity_t<T> value) {
  T* object = const_cast<T*>(address);
  if constexpr (detail::FitsAtomicWord<T>)
    detail::atomics::store(object, __builtin_bit_cast(detail::AtomicWord<T>, value));
  else
    detail::atomics::exclusively(object, [&] { *object = value; });
}

template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_exchange(volatile T* address, std::type_identity_t<T> value) {
  T* object = const_cast<T*>(address);
  if constexpr (detail::FitsAtomicWord<T>)
    return __builtin_bit_cast(T, detail::atomics::exchange(object, __builtin_bit_cast(detail::AtomicWord<T>, value)));
  else
    return detail::atomic_update(object, [&](T& current) { current = value; });
}

/// Stores `desired` if the object matches `expected`, and returns the value before in either case.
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

// Each operation in three forms, which return nothing, the value before and the value after.
#define HEDDLE_DETAIL_DO(op) detail::fetch_then_apply<detail::AtomicOp::op>(p, x)
#define HEDDLE_DETAIL_OLD(op) return HEDDLE_DETAIL_DO(op)
#define HEDDLE_DETAIL_NEW(op) return detail::apply_then_fetch<detail::AtomicOp::op>(p, x)
// clang-format off
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_add(volatile T* p, detail::Addend<T> x) { HEDDLE_DETAIL_DO(add); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_sub(volatile T* p, detail::Addend<T> x) { HEDDLE_DETAIL_DO(sub); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_mul(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(mul); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_div(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(div); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_mod(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(mod); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_min(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(min); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_max(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(max); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_and(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(bit_and); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_or(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(bit_or); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_xor(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(bit_xor); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_nand(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_DO(nand); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_lshift(volatile T* p, unsigned x) { HEDDLE_DETAIL_DO(lshift); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_rshift(volatile T* p, unsigned x) { HEDDLE_DETAIL_DO(rshift); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_inc(volatile T* p) { heddle::atomic_add(p, 1); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_dec(volatile T* p) { heddle::atomic_sub(p, 1); }

template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_add(volatile T* p, detail::Addend<T> x) { HEDDLE_DETAIL_OLD(add); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_sub(volatile T* p, detail::Addend<T> x) { HEDDLE_DETAIL_OLD(sub); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_mul(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(mul); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_div(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(div); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_mod(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(mod); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_min(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(min); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_max(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(max); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_and(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(bit_and); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_or(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(bit_or); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_xor(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(bit_xor); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_nand(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_OLD(nand); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_lshift(volatile T* p, unsigned x) { HEDDLE_DETAIL_OLD(lshift); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_rshift(volatile T* p, unsigned x) { HEDDLE_DETAIL_OLD(rshift); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_inc(volatile T* p) { return heddle::atomic_fetch_add(p, 1); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_dec(volatile T* p) { return heddle::atomic_fetch_sub(p, 1); }

template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_add_fetch(volatile T* p, detail::Addend<T> x) { HEDDLE_DETAIL_NEW(add); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_sub_fetch(volatile T* p, detail::Addend<T> x) { HEDDLE_DETAIL_NEW(sub); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_mul_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(mul); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_div_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(div); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_mod_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(mod); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_min_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(min); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_max_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(max); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_and_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(bit_and); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_or_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(bit_or); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_xor_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(bit_xor); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_nand_fetch(volatile T* p, detail::Operand<T> x) { HEDDLE_DETAIL_NEW(nand); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_lshift_fetch(volatile T* p, unsigned x) { HEDDLE_DETAIL_NEW(lshift); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_rshift_fetch(volatile T* p, unsigned x) { HEDDLE_DETAIL_NEW(rshift); }
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_inc_fetch(volatile T* p) { return heddle::atomic_add_fetch(p, 1); }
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
