#include <heddle/backends/openmp/binding.hpp>

#include <omp.h>

#include <utility>

#include <heddle/base/macros.hpp>
#include <heddle/machine/forking.hpp>
#include <heddle/machine/system.hpp>

namespace heddle::detail::openmp {
namespace {

struct Plan {
  std::vector<Cpus> places;
  Cpus all;
};
/// Never destroyed, since a static object's destructor may launch a kernel.
constinit const Plan* plan = nullptr;

struct ThreadState {
  int place = 0;       ///< 0 if not bound: the first place is the leader's.
  bool leads = false;  ///< Its forks are bound.
  bool moves = false;  ///< It goes back to the first place.
};
constinit thread_local ThreadState self = {};

void bind_to(int place) {
  if (std::exchange(self.place, place) == place) return;
  set_thread_cpus(place == 0 ? plan->all : plan->places[static_cast<unsigned>(place)]);
}

/// Leaves the thread's mask as it was. Fails if the program has bound it elsewhere, or the system did not move it.
bool move_to(const Cpus& place) {
  const Cpus mask = thread_cpus();
  if (!set_thread_cpus(in_both(place, mask))) return false;
  const bool arrived = contains(place, current_cpu());
  set_thread_cpus(mask);
  return arrived;
}

}  // namespace

void start_binding(std::vector<Cpus> places, Cpus all) {
  plan = new Plan{std::move(places), std::move(all)};
  self.leads = self.moves = true;
  in_forked_children([] {
    bind_to(0);
    stop_binding();
  });
}

bool stop_binding() { return std::exchange(self.leads, false); }

int prepare_fork() {
  if (!self.leads && self.place == 0) return 0;
  // The threads of a nested region would inherit one core from the worker that starts them.
  if (omp_get_max_active_levels() > 1) {
    bind_to(0);
    return 0;
  }
  if (!self.leads) return 0;
  if (self.moves && !contains(plan->places[0], current_cpu())) self.moves = move_to(plan->places[0]);
  return static_cast<int>(plan->places.size());
}

void take_place(int worker, int places) noexcept {
  if (worker > 0) bind_to(worker < places ? worker : 0);
}

}  // namespace heddle::detail::openmp
