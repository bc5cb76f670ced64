// How the threads of a kernel pass data to each other through a word, and wait for it.
//
// The host uses ordered operations, because ThreadSanitizer does not understand fences.
#pragma once

#include <heddle/base/atomic.hpp>
#include <heddle/base/macros.hpp>

// A back end whose warps may run in lock step makes this a vote of the threads that are at the site together.
#ifndef HEDDLE_DETAIL_ANY_IN_STEP
#define HEDDLE_DETAIL_ANY_IN_STEP(vote, site) (vote)
#endif

namespace heddle::detail {

template <class Word>
HEDDLE_FORCEINLINE_FUNCTION Word load_acquire(const Word* address) {
  static_assert(sizeof(Word) == 4 || sizeof(Word) == 8);
  Word word = 0;
  HEDDLE_IF_ON_HOST((word = __atomic_load_n(address, __ATOMIC_ACQUIRE);))
#ifdef __CUDA_ARCH__
  word = cuda_atomics::load_acquire(address);
#else
  HEDDLE_IF_ON_DEVICE((word = heddle::atomic_load(address); heddle::load_fence();))
#endif
  return word;
}

template <class Word>
HEDDLE_FORCEINLINE_FUNCTION void store_release(Word* address, Word word) {
  HEDDLE_IF_ON_HOST((__atomic_store_n(address, word, __ATOMIC_RELEASE);))
  HEDDLE_IF_ON_DEVICE((heddle::store_fence(); heddle::atomic_store(address, word);))
}

template <class Word>
HEDDLE_FORCEINLINE_FUNCTION Word fetch_or_acquire(Word* address, Word bits) {
  Word word = 0;
  HEDDLE_IF_ON_HOST((word = __atomic_fetch_or(address, bits, __ATOMIC_ACQUIRE);))
  HEDDLE_IF_ON_DEVICE((word = heddle::atomic_fetch_or(address, bits); heddle::load_fence();))
  return word;
}

template <class Word>
HEDDLE_FORCEINLINE_FUNCTION Word fetch_and_release(Word* address, Word bits) {
  Word word = 0;
  HEDDLE_IF_ON_HOST((word = __atomic_fetch_and(address, bits, __ATOMIC_RELEASE);))
  HEDDLE_IF_ON_DEVICE((heddle::store_fence(); word = heddle::atomic_fetch_and(address, bits);))
  return word;
}

/// Both a release and an acquire on the host. On a device it is relaxed, and the caller supplies the fences.
template <class Word>
HEDDLE_FORCEINLINE_FUNCTION Word fetch_add_ordered(Word* address, Word term) {
  Word word = 0;
  HEDDLE_IF_ON_HOST((word = __atomic_fetch_add(address, term, __ATOMIC_ACQ_REL);))
  HEDDLE_IF_ON_DEVICE((word = heddle::atomic_fetch_add(address, term);))
  return word;
}

void yield_thread() noexcept;

/// Call it in each pass of a spin loop. On the host it yields after a while, as the awaited thread may have no core.
HEDDLE_FORCEINLINE_FUNCTION void back_off([[maybe_unused]] unsigned tries) {
  HEDDLE_IF_ON_HOST((if (tries > 256) yield_thread();))
}

/// Calls attempt() until that returns true. An attempt may fail because a lock is held, and must release any that it
/// takes. All threads of a warp leave the loop together: in lock step, one that left early would stall until the others
/// had left too.
template <class Attempt>
HEDDLE_FORCEINLINE_FUNCTION void keep_trying(const Attempt& attempt, [[maybe_unused]] int site = -__builtin_LINE()) {
  bool is_done = false;
  for (unsigned tries = 0; HEDDLE_DETAIL_ANY_IN_STEP(!is_done, site); ++tries) {
    back_off(tries);
    if (!is_done) is_done = attempt();
  }
}

}  // namespace heddle::detail
