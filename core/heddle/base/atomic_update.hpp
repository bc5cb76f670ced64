// How an atomic operation is carried out: by one instruction, a compare-and-exchange loop or a lock.
//
// The type alone decides between a machine word and a lock, so all operations on one object exclude each other.
#pragma once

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

namespace heddle::detail {

namespace atomics = HEDDLE_DETAIL_ATOMICS;

/// An under-aligned type is left out, because an instruction that straddles two cache lines stalls or traps.
template <class T>
concept FitsAtomicWord = std::is_trivially_copyable_v<T> && sizeof(T) <= 8 && alignof(T) == sizeof(T);

template <class T>
using AtomicWord = std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                                      std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

/// The second argument of an operation on a T. These three take no part in template argument deduction.
template <class T>
using Operand = std::type_identity_t<T>;
template <class T>
using Addend = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
template <AtomicOp op, class T>
using AtomicOperand = std::conditional_t<op == AtomicOp::lshift || op == AtomicOp::rshift, unsigned,
                                         std::conditional_t<op == AtomicOp::add || op == AtomicOp::sub, Addend<T>, T>>;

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

/// The bytes of a T that hold its value: an x87 long double ends in padding. This is a variable because nvcc warns of a
/// long double inside a function.
template <class T>
inline constexpr std::size_t significant_bytes = std::is_same_v<T, long double>&& __LDBL_MANT_DIG__ == 64 ? 10
                                                                                                          : sizeof(T);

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

}  // namespace heddle::detail
