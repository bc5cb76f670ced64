#include <heddle/backends/host/primitives.hpp>

#include <thread>

namespace heddle::detail::host_atomics {

constinit Lock locks[std::size_t{1} << lock_bits] = {};

void wait_for(const Lock& lock) noexcept {
  // A running holder needs tens of cycles, so a longer wait means that it has been descheduled.
  for (int spins = 64; __atomic_load_n(&lock.held, __ATOMIC_RELAXED);) {
    if (spins == 0) {
      std::this_thread::yield();
      continue;
    }
    --spins;
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#endif
  }
}

}  // namespace heddle::detail::host_atomics
