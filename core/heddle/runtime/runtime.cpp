#include <heddle/runtime/runtime.hpp>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <vector>

#include <heddle/base/error.hpp>
#include <heddle/base/forward.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/machine/forking.hpp>
#include <heddle/runtime/tool_startup.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/space/lifecycles.hpp>
#include <heddle/tools/events.hpp>

namespace heddle {
namespace {

enum class Phase { before, running, after };
std::atomic<Phase> phase{Phase::before};
std::atomic<bool> tuning_asked{false};

using detail::backends;

void fence_backends() {
  for (const auto* backend : backends()) backend->fence_all_instances();
}

struct Hook {
  void* callable;
  void (*run_and_delete)(void*);
};

// Never destroyed, since finalize may be called from atexit or from a static object's destructor.
std::vector<Hook>& hooks() {
  static auto* const list = new std::vector<Hook>;
  return *list;
}

// A hook that throws ends the program, as it must when a ScopeGuard's destructor is the caller.
void run_hooks() noexcept {
  std::unique_lock lock(detail::tables_mutex);
  while (!hooks().empty()) {
    const Hook hook = hooks().back();
    hooks().pop_back();
    lock.unlock();  // A hook may push another.
    hook.run_and_delete(hook.callable);
    lock.lock();
  }
}

void require_first_call() {
  if (phase == Phase::running) detail::fail({"initialize was called twice"});
  if (phase == Phase::after) detail::fail({"initialize was called after finalize; it may be called only once"});
}

void start(const InitializationSettings& settings, const char* program) {
  const InitializationSettings chosen = detail::complete_from_environment(settings);
  detail::disable_warnings(chosen.get_disable_warnings());
  tuning_asked = chosen.get_tune_internals();
  detail::tools::Startup tools(chosen, program);
  for (const auto* backend : backends()) backend->initialize(chosen);
  phase = Phase::running;
  if (chosen.get_print_configuration()) print_configuration(std::cout);
  tools.start();
  if (!chosen.get_tools_help()) return;
  tools.print_help();
  finalize();
  std::exit(EXIT_SUCCESS);
}

}  // namespace

void initialize(int& argc, char* argv[]) {
  require_first_call();
  const char* const program = argc > 0 ? argv[0] : nullptr;
  // A refused start leaves the arguments as they were.
  std::vector<char*> kept(argv, argv + std::max(argc, 0));
  kept.push_back(nullptr);
  int count = argc;
  start(detail::settings_from_flags(count, kept.data()), program);
  if (count == argc) return;
  std::copy_n(kept.begin(), count + 1, argv);
  argc = count;
}

void initialize(const InitializationSettings& settings) {
  require_first_call();
  start(settings, nullptr);
}

void finalize() {
  if (phase == Phase::before) detail::fail({"finalize was called before initialize"});
  if (phase == Phase::after) detail::fail({"finalize was called twice"});
  if (detail::this_worker.in_kernel) detail::fail({"finalize was called inside a kernel"});
  run_hooks();
  fence_backends();
  detail::tools::stop();
  phase = Phase::after;
  for (const auto* backend : backends()) backend->finalize();
}

ScopeGuard::~ScopeGuard() {
  if (is_finalized()) detail::fail_fatally({"finalize was called inside a ScopeGuard, which calls it itself"});
  finalize();
}

bool is_initialized() noexcept { return phase == Phase::running; }
bool is_finalized() noexcept { return phase == Phase::after; }

bool show_warnings() noexcept { return detail::warnings_are_shown(); }
bool tune_internals() noexcept { return tuning_asked; }

void fence(detail::Label label) {
  if (detail::tools::listening() && !detail::this_worker.in_kernel) return detail::tools::report_global_fence(label);
  fence_backends();
}

void print_configuration(std::ostream& out, bool /*verbose*/) {
  out << "Heddle " HEDDLE_VERSION_STRING "\n"
      << "  Compiler: " __VERSION__ "\n"
      << "  Bounds checks: " << (detail::bounds_checked ? "on" : "off") << '\n'
      << "Execution spaces, the default first:\n";
  for (const auto* backend : backends()) backend->describe(out);
}

void detail::push_finalize_hook(void* hook, void (*run_and_delete)(void*)) {
  const std::scoped_lock lock(detail::tables_mutex);
  hooks().push_back({hook, run_and_delete});
}

void detail::require_initialized(const char* call, const Label& label) {
  const Phase now = phase.load(std::memory_order_acquire);
  if (now == Phase::before)
    fail({call, " ", label, ": initialize has not been called; call it, or make a ScopeGuard, first"});
  if (now == Phase::after) fail({call, " ", label, ": finalize has already been called"});
}

}  // namespace heddle
