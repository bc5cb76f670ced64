#include <heddle/backends/openmp/backend.hpp>

#include <omp.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <ostream>
#include <string>
#include <utility>

#include <heddle/backends/host/instance.hpp>
#include <heddle/backends/openmp/binding.hpp>
#include <heddle/backends/openmp/rounding_mode.hpp>
#include <heddle/base/error.hpp>
#include <heddle/machine/environment.hpp>
#include <heddle/machine/placement.hpp>
#include <heddle/machine/quota.hpp>
#include <heddle/machine/system.hpp>
#include <heddle/space/settings.hpp>

namespace heddle {
namespace {

/// The only parallel region in the library. Inside a user's own region it gets one thread, unless they enabled nesting.
void fork(int threads, const detail::host::Errand& errand) {
  const int places = detail::openmp::prepare_fork();
  // Scalars travel in the runtime's own record, where a struct would be one more pointer to follow.
  const detail::host::Task task = errand.task;
  void* const context = errand.context;
  const void *const first = errand.wanted[0], *const second = errand.wanted[1];
  const auto mode = detail::openmp::RoundingMode::of_this_thread();
#pragma omp parallel num_threads(threads) firstprivate(task, context, first, second, places, mode)
  {
    for (const void* start : {static_cast<const void*>(context), first, second}) __builtin_prefetch(start);
    const int worker = omp_get_thread_num();
    detail::openmp::take_place(worker, places);
    const auto own_mode = worker == 0 ? mode : detail::openmp::RoundingMode::of_this_thread();
    if (own_mode != mode) mode.apply();
    task(context, worker, omp_get_num_threads());
    if (own_mode != mode) own_mode.apply();
  }
}

constinit detail::host::Instance instance{.fork = fork};
constinit const char* binding_state = "not bound";

/// Whether the text is a list of positive numbers. Runtimes go on without one, but disagree on the count.
bool is_thread_list(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0 || c == '+'; });
  return std::ranges::all_of(detail::split(text, ','), [](auto item) { return detail::to_integer(item) > 0; });
}

/// The count that OMP_NUM_THREADS or omp_set_num_threads gave the runtime, if either did.
std::optional<int> given_to_runtime() {
  const int count = omp_get_max_threads(), hardware = omp_get_num_procs();
  const auto given = detail::variable("OMP_NUM_THREADS");
  if (!given) return count != hardware ? std::optional(count) : std::nullopt;
  if (is_thread_list(given->text()) && count > 0) return count;
  detail::warn({"OMP_NUM_THREADS is ", detail::Label(*given->value), ", which is not a number of threads"});
  // LLVM's runtime may then report any number at all.
  return count > 0 && count < hardware ? std::optional(count) : std::nullopt;
}

/// The most threads that a fork can have.
int runtime_limit() { return omp_get_max_active_levels() == 0 ? 1 : std::max(1, omp_get_thread_limit()); }

int thread_count(const InitializationSettings& settings, const detail::Process& process, detail::Share share) {
  const int limit = instance.thread_limit;
  if (const int asked = settings.get_num_threads(); asked > 0) {
    if (asked > limit) detail::warn({"num-threads is ", asked, ", but OpenMP's limit on threads is ", limit});
    return std::min(asked, limit);
  }
  if (const auto count = given_to_runtime()) return std::min({*count, limit, detail::most_threads});

  // If the user's binding packs threads onto neighbouring hardware threads, one thread for each core would leave cores
  // empty. So each place gets one.
  if (const auto policy = omp_get_proc_bind(); policy != omp_proc_bind_false && policy != omp_proc_bind_spread) {
    const auto cores = std::ssize(detail::this_machine().cores_within(process.cpus));
    share.threads *= std::max(1, static_cast<int>(omp_get_num_places() / cores));
  }
  return std::min(default_threads(share, process, detail::cpu_quota()), limit);
}

/// Binds the pool only if asked, since the threads that a worker starts inherit its mask. Returns the state, in words.
const char* bind(const InitializationSettings& settings, const detail::Process& process, const detail::Share& share) {
  if (omp_get_proc_bind() != omp_proc_bind_false) return "bound by the OpenMP runtime";
  if (!settings.get_bind_threads()) return "not bound";
  for (const char* name : {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY", "KMP_HW_SUBSET"}) {
    if (detail::variable(name)) return "not bound, as OpenMP's variables decide";
  }
  if (omp_get_max_active_levels() > 1) return "not bound, as OpenMP regions may nest";
  if (detail::this_machine().source != detail::Topology::Source::system)
    return "not bound, for want of hwloc's topology";
  if (!detail::can_bind_threads()) return "not bound, as this system cannot";
  auto places = places_for(share, instance.threads);
  if (places.empty()) return "not bound, as threads outnumber CPUs";
  if (instance.threads == 1 && places[0] == process.cpus) return "not bound";
  detail::openmp::start_binding(std::move(places), process.cpus);
  return instance.threads == 1 ? "not bound, but started on its own cores" : "bound";
}

void start(const InitializationSettings& settings) {
  const detail::Process process = detail::this_process();
  const detail::Share share = share_of(detail::this_machine(), process);
  instance.thread_limit = runtime_limit();
  // Programs size their own per-thread arrays by omp_get_max_threads, so that must agree with the pool.
  omp_set_num_threads(thread_count(settings, process, share));
  instance.threads = omp_get_max_threads();
  binding_state = bind(settings, process, share);
  detail::host::measure_fork(instance);
  if (settings.get_always_fork()) instance.fork_ticks = 0;
  detail::host::keep_across_forks(instance);
}

/// The program's own OpenMP regions go on using the pool's threads, so they are left as they were found.
void stop() {
  if (detail::openmp::stop_binding()) fork(instance.threads, {});
}

void describe(std::ostream& out) {
  out << "  OpenMP: " << instance.threads << (instance.threads == 1 ? " thread, " : " threads, ") << binding_state
      << (instance.fork_ticks == 0 ? ", every launch forks" : "") << '\n';
}

}  // namespace

detail::host::Instance& OpenMP::default_instance() noexcept { return instance; }

const detail::Lifecycle& detail::lifecycle_of(const OpenMP* /*tag*/) {
  static constexpr Lifecycle openmp = {.initialize = start,
                                       .finalize = stop,
                                       .fence_all_instances = [] { host::fence_family(instance); },
                                       .describe = describe,
                                       .tools_type = Tools::Experimental::DeviceType::OpenMP};
  return openmp;
}

}  // namespace heddle
