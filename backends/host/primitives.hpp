// The few atomic operations on which base/atomic.hpp builds all the others, for host code.
//
// A device back end offers the same functions in a namespace of its own, and defines HEDDLE_DETAIL_ATOMICS as its name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace heddle::detail {

enum class AtomicOp { add, sub, mul, div, mod, min, max, bit_and, bit_or, bit_xor, nand, lshift, rshift };

namespace host_atomics {

// A Word is an unsigned integer of 1, 2, 4 or 8 bytes. It stands for an aligned object of any type, hence may_alias.
template <class Word>
[[gnu::always_inline]] inline Word load(const void* address) {
  using Alias [[gnu::may_alias]] = Word;
  return __atomic_load_n(static_cast<const Alias*>(address), __ATOMIC_RELAXED);
}

template <class Word>
[[gnu::always_inline]] inline void store(void* address, Word word) {
  using Alias [[gnu::may_alias]] = Word;
  __atomic_store_n(static_cast<Alias*>(address), word, __ATOMIC_RELAXED);
}

template <class Word>
[[gnu::always_inline]] inline Word exchange(void* address, Word word) {
  using Alias [[gnu::may_alias]] = Word;
  return __atomic_exchange_n(static_cast<Alias*>(address), word, __ATOMIC_RELAXED);
}

/// Fails only if the word differs from `expected`, which then receives it.
template <class Word>
[[gnu::always_inline]] inline bool compare_exchange(void* address, Word& expected, Word desired) {
  using Alias [[gnu::may_alias]] = Word;
  return __atomic_compare_exchange_n(static_cast<Alias*>(address), &expected, desired, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}

/// Whether `fetch` serves this operation and type. All others become a compare-and-exchange loop, or take a lock.
template <AtomicOp op, class T>
inline constexpr bool native = std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8 &&
                               (op == AtomicOp::add || op == AtomicOp::sub || op == AtomicOp::bit_and ||
                                op == AtomicOp::bit_or || op == AtomicOp::bit_xor);

template <AtomicOp op, class T>
[[gnu::always_inline]] inline T fetch(T* address, T operand) {
  if constexpr (op == AtomicOp::add) return __atomic_fetch_add(address, operand, __ATOMIC_RELAXED);
  if constexpr (op == AtomicOp::sub) return __atomic_fetch_sub(address, operand, __ATOMIC_RELAXED);
  if constexpr (op == AtomicOp::bit_and) return __atomic_fetch_and(address, operand, __ATOMIC_RELAXED);
  if constexpr (op == AtomicOp::bit_or) return __atomic_fetch_or(address, operand, __ATOMIC_RELAXED);
  if constexpr (op == AtomicOp::bit_xor) return __atomic_fetch_xor(address, operand, __ATOMIC_RELAXED);
}

// GCC warns at every use that ThreadSanitizer ignores fences, which a caller can do nothing about.
#pragma GCC diagnostic push
#if !defined(__clang__) && __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wtsan"
#endif
/// `order` is one of the __ATOMIC_ constants.
template <int order>
[[gnu::always_inline]] inline void fence() {
  __atomic_thread_fence(order);
}
#pragma GCC diagnostic pop

/// Two cache lines wide, because processors fetch lines in pairs.
struct alignas(128) Lock {
  bool held;
};
inline constexpr int lock_bits = 10;
extern Lock locks[std::size_t{1} << lock_bits];

/// Returns once the lock has been seen free. Yields, since its holder may have no core to run on.
void wait_for(const Lock& lock) noexcept;

/// Returns `action()`, run while no other action on this address runs. The lock is taken inline, so that a sanitizer
/// sees it even when the library was built without one.
template <class Action>
inline auto exclusively(const void* address, Action action) {
  // A multiplicative hash spreads every stride over the table.
  const std::uint64_t hash = reinterpret_cast<std::uintptr_t>(address) * std::uint64_t{0x9E3779B97F4A7C15};
  Lock& lock = locks[hash >> (64 - lock_bits)];
  while (__atomic_exchange_n(&lock.held, true, __ATOMIC_ACQUIRE)) wait_for(lock);
  struct Release {
    bool* held;
    ~Release() { __atomic_store_n(held, false, __ATOMIC_RELEASE); }
  } release{&lock.held};
  return action();
}

}  // namespace host_atomics
}  // namespace heddle::detail
