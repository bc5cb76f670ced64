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
#include <heddle/memory/heap.hpp>
#include <heddle/runtime/guest.hpp>
#include <heddle/runtime/read_settings.hpp>
#include <heddle/runtime/tool_startup.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/space/lifecycles.hpp>
#include <heddle/space/phase.hpp>

namespace heddle {
namespace {

using detail::backends, detail::current_phase, detail::Phase;

std::atomic<bool> tuning_asked{false};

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
  if (current_phase == Phase::running) detail::fail({"initialize was called twice"});
  if (current_phase == Phase::after) detail::fail({"initialize was called after finalize; it may be called only once"});
}

void start(const InitializationSettings& settings, const char* program) {
  const InitializationSettings chosen = detail::complete_from_environment(settings);
  detail::disable_warnings(chosen.get_disable_warnings());
  tuning_asked = chosen.get_tune_internals();
  detail::tools::Startup tools(chosen, program);
  for (const auto* backend : backends()) backend->initialize(chosen);
  current_phase = Phase::running;
  if (chosen.get_print_configuration()) print_configuration(std::cout);
  tools.start();
  if (!chosen.get_tools_help()) return detail::tools::declare_configuration();
  tools.print_help();
  finalize();
  std::exit(EXIT_SUCCESS);
}

}  // namespace

void initialize(int& argc, char* argv[]) {
  require_first_call();
  const detail::Flags flags = detail::read_flags(argc, argv);
  if (flags.ask_to_exit) std::exit(EXIT_SUCCESS);
  start(flags.settings, argc > 0 ? argv[0] : nullptr);
  // Only now, so that a refused start leaves the arguments as they were.
  if (std::ssize(flags.kept) >= argc) return;
  argc = static_cast<int>(flags.kept.size());
  *std::ranges::copy(flags.kept, argv).out = nullptr;
}

void initialize(const InitializationSettings& settings) {
  require_first_call();
  start(settings, nullptr);
}

void detail::wind_down() {
  run_hooks();
  fence_backends();
  tools::stop();
}

void finalize() {
  if (current_phase == Phase::before) detail::fail({"finalize was called before initialize"});
  if (current_phase == Phase::after) detail::fail({"finalize was called twice"});
  if (detail::this_worker.in_kernel) detail::fail({"finalize was called inside a kernel"});
  detail::wind_down();
  current_phase = Phase::after;
  for (const auto* backend : backends()) backend->finalize();
  detail::unpin_heap();
}

ScopeGuard::~ScopeGuard() {
  if (is_finalized()) detail::fail_fatally({"finalize was called inside a ScopeGuard, which calls it itself"});
  finalize();
}

bool show_warnings() noexcept { return detail::warnings_are_shown(); }
bool tune_internals() noexcept { return tuning_asked; }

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

void detail::start_tools_alone(int argc, char* argv[]) {
  if (tools::have_started()) return;
  tools::Startup(read_flags(argc, argv).settings, argc > 0 ? argv[0] : nullptr).start();
}

void detail::stop_tools_alone() { tools::stop(); }

}  // namespace heddle
