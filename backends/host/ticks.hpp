// The cheapest clock there is, and waiting for another thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <thread>

namespace heddle::detail::host {

/// Counts at 1 to 4 GHz. Only speed depends on it, never a result.
inline std::uint64_t ticks() {
#if defined(__x86_64__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
  return __builtin_ia32_rdtsc();
#else
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
#endif
}

/// Spins briefly and then yields, since the awaited thread may need this core.
template <class Condition>
void wait_until(const Condition& holds) {
  for (int spins = 0; !holds();) {
    if (spins < 100) {
      ++spins;
#if defined(__x86_64__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
      __builtin_ia32_pause();
#elif defined(__aarch64__)
      asm volatile("isb");  // Most cores take `yield` for a no-op.
#endif
    } else {
      std::this_thread::yield();
    }
  }
}

}  // namespace heddle::detail::host
