#include <heddle/runtime/guest.hpp>

#include <mutex>

#include <heddle/machine/forking.hpp>
#include <heddle/runtime/runtime.hpp>

namespace heddle::detail {
namespace {

constinit std::mutex guest_mutex;
constinit bool is_forked_child = false;

[[gnu::constructor]] void watch_for_forks() {
  in_forked_children([] {
    forget_holder(guest_mutex);
    is_forked_child = true;
  });
}

}  // namespace

bool start_as_guest() {
  if (is_initialized()) return false;
  const std::scoped_lock lock(guest_mutex);
  if (is_initialized()) return false;
  InitializationSettings settings;
  // Another library may have used OpenMP in the parent, and libgomp would wait for ever for the threads of that pool.
  if (is_forked_child) settings.set_num_threads(1);
  initialize(settings);
  return true;
}

}  // namespace heddle::detail
