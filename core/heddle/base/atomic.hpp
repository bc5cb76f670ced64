// Atomic operations on objects of any type, in relaxed order.
//
// The type alone decides between a machine word and a lock, so all operations on one object exclude each other.
#pragma once

#include <cfloat>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/base/macros.hpp>

#ifndef HEDDLE_DETAIL_ATOMICS
#define HEDDLE_DETAIL_ATOMICS host_atomics
#endif
// Tells a race detector which operation the instructions in the rest of the scope make up.
#ifndef HEDDLE_DETAIL_ATOMIC_PURPOSE
#define HEDDLE_DETAIL_ATOMIC_PURPOSE(purpose, address) static_cast<void>(0)
#endif

namespace heddle {
namespace detail {

namespace atomics = HEDDLE_DETAIL_ATOMICS;

/// An under-aligned type is left out, because an instruction that straddles two cache lines stalls or traps.
template <class T>
concept FitsAtomicWord = std::is_trivially_copyable_v<T> && sizeof(T) <= 8 && alignof(T) == sizeof(T);

template <class T>
using AtomicWord = std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                                      std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

/// The second argument of an operation on a T. It takes no part in deduction.
template <AtomicOp op, class T>
using AtomicOperand = std::conditional_t<
    op == AtomicOp::lshift || op == AtomicOp::rshift, unsigned,
    std::conditional_t<std::is_pointer_v<T> && (op == AtomicOp::add || op == AtomicOp::sub), std::ptrdiff_t, T>>;

// A class may offer either `op=` or `op`.
#define HEDDLE_DETAIL_APPLY(name, symbol)                                         \
  else if constexpr (op == AtomicOp::name) {                                      \
    if constexpr (std::is_class_v<T> && requires { value symbol## = operand; }) { \
      value symbol## = operand;                                                   \
    } else {                                                                      \
      const auto result = value symbol operand;                                   \
      value = static_cast<T>(result);                                             \
    }                                                                             \
  }

/// The plain, non-atomic meaning of each operation. Returns false if `value` needs no store.
template <AtomicOp op, class T>
HEDDLE_FORCEINLINE_FUNCTION bool apply_op(T& value, const AtomicOperand<op, T>& operand) {
  constexpr bool wraps = std::is_integral_v<T> && !std::is_same_v<T, bool>;  // as the instructions do
  if constexpr (op == AtomicOp::min) {
    if (!(operand < value)) return false;
    value = operand;
  } else if constexpr (op == AtomicOp::max) {
    if constexpr (requires { value < operand; }) {
      if (!(value < operand)) return false;
    } else if (!(operand > value)) {
      return false;
    }
    value = operand;
  } else if constexpr (op == AtomicOp::nand) {
    if constexpr (std::is_same_v<T, bool>)
      value = !(value && operand);
    else
      value = static_cast<T>(~(value & operand));
  } else if constexpr (wraps && (op == AtomicOp::add || op == AtomicOp::sub)) {
    const auto a = static_cast<std::make_unsigned_t<T>>(value), b = static_cast<std::make_unsigned_t<T>>(operand);
    value = static_cast<T>(op == AtomicOp::add ? a + b : a - b);
  }
  // clang-format off
  HEDDLE_DETAIL_APPLY(add, +) HEDDLE_DETAIL_APPLY(sub, -) HEDDLE_DETAIL_APPLY(mul, *) HEDDLE_DETAIL_APPLY(div, /)
  HEDDLE_DETAIL_APPLY(mod, %) HEDDLE_DETAIL_APPLY(lshift, <<) HEDDLE_DETAIL_APPLY(rshift, >>)
  HEDDLE_DETAIL_APPLY(bit_and, &) HEDDLE_DETAIL_APPLY(bit_or, |) HEDDLE_DETAIL_APPLY(bit_xor, ^)
  return true;
  // clang-format on
}
#undef HEDDLE_DETAIL_APPLY

/// Applies `change(T&)` atomically and returns the value before. `change` may run more than once, and returns false
/// to leave the object alone.
template <class T, class Change>
HEDDLE_FORCEINLINE_FUNCTION T atomic_update(T* address, Change change) {
  HEDDLE_DETAIL_ATOMIC_PURPOSE(update, address);
  if constexpr (FitsAtomicWord<T>) {
    // The loop compares the very bits that it read, so neither NaN nor padding can keep it going.
    auto seen = atomics::load<AtomicWord<T>>(address);
    T value = __builtin_bit_cast(T, seen);
    while (change(value) && !atomics::compare_exchange(address, seen, __builtin_bit_cast(AtomicWord<T>, value)))
      value = __builtin_bit_cast(T, seen);
    return __builtin_bit_cast(T, seen);
  } else {
    return atomics::exclusively(address, [&] {
      T before = *address;
      change(*address);
      return before;
    });
  }
}

template <AtomicOp op, class T>
HEDDLE_FORCEINLINE_FUNCTION T fetch_then_apply(volatile T* address, const AtomicOperand<op, T>& operand) {
  if constexpr (atomics::native<op, T>)
    return atomics::fetch<op>(const_cast<T*>(address), operand);
  else
    return detail::atomic_update(const_cast<T*>(address),
                                 [&](T& value) { return detail::apply_op<op>(value, operand); });
}

template <AtomicOp op, class T>
HEDDLE_FORCEINLINE_FUNCTION T apply_then_fetch(volatile T* address, const AtomicOperand<op, T>& operand) {
  T value = detail::fetch_then_apply<op>(address, operand);
  detail::apply_op<op>(value, operand);
  return value;
}

/// The x87 format ends in padding. It is named outside any function, where nvcc would warn of a long double.
template <class T>
inline constexpr std::size_t significant_bytes = std::is_same_v<T, long double>&& LDBL_MANT_DIG == 64 ? 10 : sizeof(T);

/// The test of a compare-and-exchange: equal bits outside the padding, or else a class's own `==`.
template <class T>
HEDDLE_FUNCTION bool matches_expected(T a, T b) {
  if constexpr (std::is_class_v<T> && !std::has_unique_object_representations_v<T> && requires { a == b; })
    if (a == b) return true;
#if __has_builtin(__builtin_clear_padding) && !defined(__CUDACC__)
  if constexpr (std::is_trivially_copyable_v<T>) __builtin_clear_padding(&a), __builtin_clear_padding(&b);
#endif
  unsigned differences = 0;
  for (std::size_t i = 0; i < significant_bytes<T>; ++i)
    differences |= reinterpret_cast<const unsigned char*>(&a)[i] ^ reinterpret_cast<const unsigned char*>(&b)[i];
  return differences == 0;
}

}  // namespace detail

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

// Each operation in three forms, which return nothing, the value before and the value after. The names are spelled
// out because `and`, `or` and `xor` are operators, and so that a search finds them.
#define HEDDLE_DETAIL_ATOMIC(op, plain, before, after)                                                                \
  template <class T>                                                                                                  \
  HEDDLE_FORCEINLINE_FUNCTION void plain(volatile T* address,                                                         \
                                         detail::AtomicOperand<detail::AtomicOp::op, T> operand) {                    \
    detail::fetch_then_apply<detail::AtomicOp::op>(address, operand);                                                 \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  HEDDLE_FORCEINLINE_FUNCTION T before(volatile T* address, detail::AtomicOperand<detail::AtomicOp::op, T> operand) { \
    return detail::fetch_then_apply<detail::AtomicOp::op>(address, operand);                                          \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  HEDDLE_FORCEINLINE_FUNCTION T after(volatile T* address, detail::AtomicOperand<detail::AtomicOp::op, T> operand) {  \
    return detail::apply_then_fetch<detail::AtomicOp::op>(address, operand);                                          \
  }

HEDDLE_DETAIL_ATOMIC(add, atomic_add, atomic_fetch_add, atomic_add_fetch)
HEDDLE_DETAIL_ATOMIC(sub, atomic_sub, atomic_fetch_sub, atomic_sub_fetch)
HEDDLE_DETAIL_ATOMIC(mul, atomic_mul, atomic_fetch_mul, atomic_mul_fetch)
HEDDLE_DETAIL_ATOMIC(div, atomic_div, atomic_fetch_div, atomic_div_fetch)
HEDDLE_DETAIL_ATOMIC(mod, atomic_mod, atomic_fetch_mod, atomic_mod_fetch)
HEDDLE_DETAIL_ATOMIC(min, atomic_min, atomic_fetch_min, atomic_min_fetch)
HEDDLE_DETAIL_ATOMIC(max, atomic_max, atomic_fetch_max, atomic_max_fetch)
HEDDLE_DETAIL_ATOMIC(bit_and, atomic_and, atomic_fetch_and, atomic_and_fetch)
HEDDLE_DETAIL_ATOMIC(bit_or, atomic_or, atomic_fetch_or, atomic_or_fetch)
HEDDLE_DETAIL_ATOMIC(bit_xor, atomic_xor, atomic_fetch_xor, atomic_xor_fetch)
HEDDLE_DETAIL_ATOMIC(nand, atomic_nand, atomic_fetch_nand, atomic_nand_fetch)
HEDDLE_DETAIL_ATOMIC(lshift, atomic_lshift, atomic_fetch_lshift, atomic_lshift_fetch)
HEDDLE_DETAIL_ATOMIC(rshift, atomic_rshift, atomic_fetch_rshift, atomic_rshift_fetch)
#undef HEDDLE_DETAIL_ATOMIC

template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_inc(volatile T* address) {
  heddle::atomic_add(address, 1);
}
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_inc(volatile T* address) {
  return heddle::atomic_fetch_add(address, 1);
}
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_inc_fetch(volatile T* address) {
  return heddle::atomic_add_fetch(address, 1);
}
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void atomic_dec(volatile T* address) {
  heddle::atomic_sub(address, 1);
}
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_fetch_dec(volatile T* address) {
  return heddle::atomic_fetch_sub(address, 1);
}
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T atomic_dec_fetch(volatile T* address) {
  return heddle::atomic_sub_fetch(address, 1);
}

/// Orders all earlier accesses before all later ones.
HEDDLE_FORCEINLINE_FUNCTION void memory_fence() { detail::atomics::fence<__ATOMIC_SEQ_CST>(); }
/// Orders earlier loads before later accesses.
HEDDLE_FORCEINLINE_FUNCTION void load_fence() { detail::atomics::fence<__ATOMIC_ACQUIRE>(); }
/// Orders earlier accesses before later stores.
HEDDLE_FORCEINLINE_FUNCTION void store_fence() { detail::atomics::fence<__ATOMIC_RELEASE>(); }

}  // namespace heddle
