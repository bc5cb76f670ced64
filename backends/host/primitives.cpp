#include <heddle/backends/host/primitives.hpp>

#include <heddle/backends/host/ticks.hpp>

namespace heddle::detail::host_atomics {

constinit Lock locks[std::size_t{1} << lock_bits] = {};

void wait_for(const Lock& lock) noexcept {
  host::wait_until([&] { return !__atomic_load_n(&lock.held, __ATOMIC_RELAXED); });
}

}  // namespace heddle::detail::host_atomics
