#include <heddle/backends/openmp/backend.hpp>

#include <omp.h>

#include <ostream>

#include <heddle/backends/host/instance.hpp>
#include <heddle/space/settings.hpp>

namespace heddle {
namespace {

/// The only parallel region in the library. Inside a user's own region it gets one thread, unless they enabled nesting.
void fork(int threads, detail::host::Task task, void* context) {
#pragma omp parallel num_threads(threads) firstprivate(task, context)
  task(context, omp_get_thread_num(), omp_get_num_threads());
}

constinit detail::host::Instance instance{.fork = fork};

void start(const InitializationSettings& settings) {
  // Programs size their own per-thread arrays by omp_get_max_threads, so that must agree with the pool.
  if (settings.get_num_threads() > 0) omp_set_num_threads(settings.get_num_threads());
  instance.threads = omp_get_max_threads();
  detail::host::measure_fork(instance);
  if (settings.get_always_fork()) instance.fork_ticks = 0;
}

void describe(std::ostream& out) {
  out << "  OpenMP: " << instance.threads << (instance.threads == 1 ? " thread" : " threads")
      << (omp_get_proc_bind() == omp_proc_bind_false ? ", not bound" : ", bound")
      << (instance.fork_ticks == 0 ? ", every launch forks" : "") << '\n';
}

}  // namespace

detail::host::Instance& OpenMP::default_instance() { return instance; }

const detail::Lifecycle& detail::lifecycle_of(const OpenMP* /*tag*/) {
  static constexpr Lifecycle openmp = {.initialize = start,
                                       .finalize = [] {},
                                       .fence_all_instances = [] { host::fence_family(instance); },
                                       .describe = describe};
  return openmp;
}

}  // namespace heddle
