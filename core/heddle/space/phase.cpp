#include <heddle/space/phase.hpp>

#include <heddle/base/error.hpp>
#include <heddle/space/all_spaces.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/space/device_hooks.hpp>

namespace heddle {
namespace detail {

constinit std::atomic<Phase> current_phase{Phase::before};
constinit DeviceHooks device_hooks = {};

void require_initialized(const char* call, const Label& label) {
  const Phase now = current_phase.load(std::memory_order_acquire);
  if (now == Phase::before)
    fail({call, " ", label, ": initialize has not been called; call it, or make a ScopeGuard, first"});
  if (now == Phase::after) fail({call, " ", label, ": finalize has already been called"});
}

}  // namespace detail

bool is_initialized() noexcept { return detail::current_phase == detail::Phase::running; }
bool is_finalized() noexcept { return detail::current_phase == detail::Phase::after; }

}  // namespace heddle
