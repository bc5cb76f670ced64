#include <heddle/runtime/tool_startup.hpp>

#include <dlfcn.h>

#include <cstdio>
#include <utility>
#include <vector>

#include <heddle/base/error.hpp>
#include <heddle/machine/environment.hpp>
#include <heddle/machine/forking.hpp>
#include <heddle/machine/launchers.hpp>
#include <heddle/tools/fencing.hpp>
#include <heddle/tools/profile.hpp>
#include <heddle/tools/recorder.hpp>
#include <heddle/tools/trace.hpp>

namespace heddle::detail::tools {
namespace {

constexpr std::uint64_t interface_version = 20240906;

/// Each kind of tool starts once in a process, though Tools::initialize and initialize may both ask for it.
struct Started {
  bool anything = false, profile = false;
  std::string libraries, trace;
};
Started& started() {
  static auto* const only = new Started;
  return *only;
}

/// `wanted`, unless that kind of tool has been started.
std::string unless_started(const char* kind, const std::string& wanted, const std::string& earlier) {
  if (earlier.empty()) return wanted;
  if (!wanted.empty() && wanted != earlier)
    warn({"the ", kind, " ", Label(wanted), " is not used, since Tools::initialize has started ", Label(earlier)});
  return {};
}

/// Of several libraries, the first is loaded: a tool that forwards its events loads the next itself. None is ever
/// closed, since tools leave handlers and threads behind.
EventSet load(const std::string& paths) {
  EventSet found{};
  const std::size_t first = paths.find_first_not_of(';');
  if (first == std::string::npos) return found;
  const std::string path = paths.substr(first, paths.find(';', first) - first);
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) fail({"the tool library ", Label(path), " cannot be loaded: ", dlerror()});

  bool any = false;
  const auto find = [&]<class Function>(Function& callback, const char* symbol) {
    callback = reinterpret_cast<Function>(dlsym(library, symbol));
    any = any || callback != nullptr;
  };
#define HEDDLE_DETAIL_FIND(Type, member, setter, symbol) find(found.member, "kokkosp_" #symbol);
  HEDDLE_DETAIL_CALLBACKS(HEDDLE_DETAIL_FIND)
  if (!any) fail({"the tool library ", Label(path), " defines no kokkosp_ function with C linkage"});
  return found;
}

void install(const EventSet& library) {
  Callbacks& state = callbacks();
  const std::scoped_lock lock(state.calling);
  state.of_library = library;
#define HEDDLE_DETAIL_INSTALL(Type, member, setter, symbol) \
  if (library.member != nullptr) state.set.member = library.member;
  HEDDLE_DETAIL_CALLBACKS(HEDDLE_DETAIL_INSTALL)
  state.changed();
}

/// A tool may keep the pointers, so the words are never freed.
void give_arguments(const std::string& arguments, const std::string& program) {
  static auto* const words = new std::vector<std::string>;
  static auto* const pointers = new std::vector<char*>;
  for (const std::string_view word : split(arguments, ' ')) {
    if (!word.empty()) words->emplace_back(word);
  }
  if (words->empty()) words->push_back(program);
  for (std::string& word : *words) pointers->push_back(word.data());
  pointers->push_back(nullptr);
  tell(&EventSet::parse_args, static_cast<int>(words->size()), pointers->data());
}

}  // namespace

Startup::Startup(const InitializationSettings& settings, const char* program)
    : program_(program != nullptr ? program : "program"),
      arguments_(settings.get_tools_args()),
      libraries_(unless_started("tool library", settings.get_tools_libs(), started().libraries)),
      library_(load(libraries_)) {
  if (settings.get_tools_help()) return;
  if (settings.get_profile() && !started().profile) profile_ = std::make_unique<Profile>(world_rank());
  trace_path_ = unless_started("trace file", settings.get_trace(), started().trace);
  if (!trace_path_.empty()) trace_ = std::make_unique<Trace>(trace_path_, world_rank(), program_);
}

Startup::~Startup() = default;

void Startup::start() {
  if (trace_) trace_->keep();
  Started& so_far = started();
  const bool is_first = !std::exchange(so_far.anything, true);
  if (profile_) so_far.profile = true;
  if (trace_) so_far.trace = trace_path_;
  if (!libraries_.empty()) so_far.libraries = libraries_;

  recorder::start(std::move(profile_), std::move(trace_));
  if (!is_first && libraries_.empty()) {
    const std::scoped_lock lock(callbacks().calling);
    return callbacks().changed();
  }
  install(library_);
  if (is_first) {
    event_mutex();  // Constructed now: after a fork() during its construction, the child would wait for ever.
    in_forked_children([] {
      forget_holder(callbacks().calling);
      forget_holder(event_mutex());
    });
  }

  tell(&EventSet::init, 0, interface_version, 0U, nullptr);
  Tools::Experimental::ToolSettings requested{.requires_global_fencing = true, .padding = {}};
  tell(&EventSet::request_tool_settings, 1U, &requested);
  {
    const std::scoped_lock lock(callbacks().calling);
    callbacks().fencing = requested.requires_global_fencing;
  }
  tell(&EventSet::provide_tool_programming_interface, 1U,
       Tools::Experimental::ToolProgrammingInterface{[](std::uint32_t /*device*/) { fence_for_tool(); }, {}});
  give_arguments(arguments_, program_);
}

void Startup::print_help() {
  if (!tell(&EventSet::print_help, program_.data())) std::puts("No tool that has help to print is loaded.");
}

bool have_started() { return started().anything; }

void declare_configuration() {
  tell(&EventSet::declare_metadata, "Heddle Version", HEDDLE_VERSION_STRING);
  tell(&EventSet::declare_metadata, "Compiler", __VERSION__);
}

void stop() {
  recorder::finish("finalize");
  Callbacks& state = callbacks();
  const std::scoped_lock lock(state.calling);
  if (state.set.finalize == nullptr) state.resume();  // A tool that is never finalized writes no report.
  // An exception can leave regions open, and some tools would abort on that before it is caught.
  if (state.open_regions > 0 && state.of_library.pop_region != nullptr) {
    warn({"finalize closes ", state.open_regions, " profiling region(s) that were pushed and never popped"});
    for (; state.open_regions > 0; --state.open_regions) tell(&EventSet::pop_region);
  }
  tell(&EventSet::finalize);
  state.set = state.set_aside = {};
  state.changed();
}

}  // namespace heddle::detail::tools
