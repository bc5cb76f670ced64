// The hooks that stand in for atomic operations, which they must also carry out, and those for volatile accesses, which
// a GPU treats as relaxed atomics.
#ifdef HEDDLE_CHECK_INSTRUMENT

#include <cstdint>
#include <type_traits>

#include <heddle/backends/check/watch/hooks.hpp>

namespace heddle::detail::check {
namespace {

void on_atomic(const volatile void* address, std::size_t bytes, bool reads, bool writes, int order,
               std::uintptr_t code) {
  if (!is_kernels_code()) return on_access(address, bytes, writes ? Use::atomic_write : Use::atomic_read, code);
  const Unwatched unwatched;
  detector->atomic({address_of(address), bytes}, reads, writes, order & 0xFF, code);
}

/// Lets other threads run, so that a loop which waits for one ends. `would_change()` says whether the operation would
/// change its word now.
template <class WouldChange>
void take_turn(const volatile void* address, bool reads, const WouldChange& would_change, std::uintptr_t code) {
  if (!is_kernels_code()) return;
  if (!running->is_in_lock_step()) return reads ? before_atomic(false) : void();
  if (kernel_state.stack.holds(address_of(address))) return;
  // An update that Heddle builds from a load and an exchange is one instruction on a GPU.
  if (detector->purpose() != Purpose::update || !would_change()) running->await_turn();
  if (would_change()) running->before_change(address_of(address), code);
  running->note_atomic(address_of(address), would_change(), code);
}

void take_turn_to_load(const volatile void* address, std::uintptr_t code) {
  take_turn(
      address, true, [] { return false; }, code);
  if (is_kernels_code() && running->is_in_lock_step() && detector->purpose() != Purpose::update)
    running->note_load(address_of(address));
}

void on_volatile(const volatile void* address, std::size_t bytes, bool writes, std::uintptr_t code) {
  if (hook_state.in_kernel && kernel_state.stack.holds(address_of(address))) return;
  if (writes)
    take_turn(
        address, false, [] { return true; }, code);
  else
    take_turn_to_load(address, code);
  on_atomic(address, bytes, !writes, writes, __ATOMIC_RELAXED, code);
}

/// Replaces the word by change(word) if that is true, and gives what it was.
template <class Word, class Change>
Word update(volatile Word* address, Change change) {
  auto* const word = const_cast<Word*>(address);
  if constexpr (sizeof(Word) > 8) {
    return host_atomics::exclusively(word, [&] {
      const Word before = *word;
      if (Word after = before; change(after)) *word = after;
      return before;
    });
  } else {
    Word before = __atomic_load_n(word, __ATOMIC_SEQ_CST), after = before;
    while (change(after) &&
           !__atomic_compare_exchange_n(word, &before, after, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
      after = before;
    return before;
  }
}

template <class Word>
Word load(const volatile Word* address) {
  return update(const_cast<volatile Word*>(address), [](Word&) { return false; });
}

template <class Word>
Word compare_exchange(volatile Word* address, Word expected, Word desired, int order, int failure_order,
                      std::uintptr_t code) {
  const PurposeScope purpose(Purpose::compare, const_cast<Word*>(address), sizeof(Word));
  take_turn(
      address, true, [&] { return expected != desired && load(address) == expected; }, code);
  const bool writes = !is_kernels_code() || load(address) == expected;
  on_atomic(address, sizeof(Word), true, writes, writes ? order : failure_order, code);
  return update(address, [&](Word& word) { return std::exchange(word, desired) == expected; });
}

/// Replaces the word by next(word), and gives what it was.
template <class Word, class Next>
Word modify(volatile Word* address, bool reads, const Next& next, int order, std::uintptr_t code) {
  take_turn(
      address, reads, [&] { return next(load(address)) != load(address); }, code);
  on_atomic(address, sizeof(Word), reads, true, order, code);
  return update(address, [&](Word& word) { return word = next(word), true; });
}

__extension__ using Word128 = unsigned __int128;
using Word64 = std::uint64_t;
using Word32 = std::uint32_t;
using Word16 = std::uint16_t;
using Word8 = std::uint8_t;

}  // namespace

// NOLINTBEGIN
#define HEDDLE_CHANGE_HOOK(bits, name, result)                                                           \
  Word##bits __tsan_atomic##bits##_##name(volatile Word##bits* address, Word##bits operand, int order) { \
    const auto next = [=]([[maybe_unused]] Word##bits word) -> Word##bits { return result; };            \
    return modify(address, true, next, order, HEDDLE_DETAIL_CALLER);                                     \
  }
#define HEDDLE_SWAP_HOOK(bits, name)                                                                                  \
  int __tsan_atomic##bits##_##name(volatile Word##bits* address, Word##bits* expected, Word##bits desired, int order, \
                                   int failure_order) {                                                               \
    const Word##bits before =                                                                                         \
        compare_exchange(address, *expected, desired, order, failure_order, HEDDLE_DETAIL_CALLER);                    \
    return std::exchange(*expected, before) == before;                                                                \
  }
#define HEDDLE_VOLATILE_HOOKS(prefix, bytes)                   \
  void __tsan_##prefix##volatile_read##bytes(void* address) {  \
    on_volatile(address, bytes, false, HEDDLE_DETAIL_CALLER);  \
  }                                                            \
  void __tsan_##prefix##volatile_write##bytes(void* address) { \
    on_volatile(address, bytes, true, HEDDLE_DETAIL_CALLER);   \
  }
#define HEDDLE_ATOMIC_HOOKS(bits, bytes)                                                                    \
  Word##bits __tsan_atomic##bits##_load(const volatile Word##bits* address, int order) {                    \
    take_turn_to_load(address, HEDDLE_DETAIL_CALLER);                                                       \
    on_atomic(address, bytes, true, false, order, HEDDLE_DETAIL_CALLER);                                    \
    return load(address);                                                                                   \
  }                                                                                                         \
  void __tsan_atomic##bits##_store(volatile Word##bits* address, Word##bits value, int order) {             \
    modify(                                                                                                 \
        address, false, [=](Word##bits) { return value; }, order, HEDDLE_DETAIL_CALLER);                    \
  }                                                                                                         \
  Word##bits __tsan_atomic##bits##_compare_exchange_val(volatile Word##bits* address, Word##bits expected,  \
                                                        Word##bits desired, int order, int failure_order) { \
    return compare_exchange(address, expected, desired, order, failure_order, HEDDLE_DETAIL_CALLER);        \
  }                                                                                                         \
  HEDDLE_SWAP_HOOK(bits, compare_exchange_strong)                                                           \
  HEDDLE_SWAP_HOOK(bits, compare_exchange_weak)                                                             \
  HEDDLE_CHANGE_HOOK(bits, exchange, operand)                                                               \
  HEDDLE_CHANGE_HOOK(bits, fetch_add, word + operand)                                                       \
  HEDDLE_CHANGE_HOOK(bits, fetch_sub, word - operand)                                                       \
  HEDDLE_CHANGE_HOOK(bits, fetch_and, word& operand)                                                        \
  HEDDLE_CHANGE_HOOK(bits, fetch_or, word | operand)                                                        \
  HEDDLE_CHANGE_HOOK(bits, fetch_xor, word ^ operand)                                                       \
  HEDDLE_CHANGE_HOOK(bits, fetch_nand, ~(word & operand))                                                   \
  HEDDLE_VOLATILE_HOOKS(, bytes)                                                                            \
  HEDDLE_VOLATILE_HOOKS(unaligned_, bytes)

extern "C" {

HEDDLE_ATOMIC_HOOKS(8, 1)
HEDDLE_ATOMIC_HOOKS(16, 2)
HEDDLE_ATOMIC_HOOKS(32, 4)
HEDDLE_ATOMIC_HOOKS(64, 8)
HEDDLE_ATOMIC_HOOKS(128, 16)

void __tsan_atomic_signal_fence(int) {}
void __tsan_atomic_thread_fence(int order) {
  if (!is_kernels_code()) return __atomic_thread_fence(__ATOMIC_SEQ_CST);
  const Unwatched unwatched;
  detector->fence(order & 0xFF);
}

}  // extern "C"
// NOLINTEND

}  // namespace heddle::detail::check

#endif
