// Starting and ending the library.
#pragma once

#include <iosfwd>
#include <utility>

#include <heddle/base/forward.hpp>
#include <heddle/base/label.hpp>
#include <heddle/space/all_spaces.hpp>
#include <heddle/space/settings.hpp>
#include <heddle/tools/global_fence.hpp>

namespace heddle {

/// Starts every enabled back end, and removes the flags that it knows from `argv`. Throws `std::runtime_error` if a
/// setting is malformed, or if the library has been started before.
void initialize(int& argc, char* argv[]);
/// The same with settings in place of flags. The environment supplies those that are not set.
void initialize(const InitializationSettings& settings = {});
/// Runs the finalize hooks, waits for all work and ends the back ends. Every View must be gone by then. Throws
/// `std::runtime_error` unless the library is running.
void finalize();

/// False if warnings were disabled at start-up. Other libraries can follow it.
[[nodiscard]] bool show_warnings() noexcept;
/// The setting `tune-internals`. It has no effect in Heddle, but other libraries can follow it.
[[nodiscard]] bool tune_internals() noexcept;

/// Writes the version, the compiler and a description of each execution space. `verbose` has no effect.
void print_configuration(std::ostream& out, bool verbose = false);

namespace detail {
void push_finalize_hook(void* hook, void (*run_and_delete)(void*));
/// Start and end the tools, the profile and the trace without the back ends. `argv` is left as it is.
void start_tools_alone(int argc, char* argv[]);
void stop_tools_alone();
}  // namespace detail

/// Has `finalize` call `hook` first, while Views and launches still work. Hooks run last in, first out. One that throws
/// ends the program.
template <class Hook>
void push_finalize_hook(Hook hook) {
  detail::push_finalize_hook(new Hook(std::move(hook)), [](void* erased) {
    Hook* stored = static_cast<Hook*>(erased);
    Hook local(std::move(*stored));
    delete stored;
    local();
  });
}

/// Calls `initialize` with its arguments, and `finalize` when it goes out of scope.
class [[nodiscard]] ScopeGuard {
 public:
  explicit ScopeGuard(const InitializationSettings& settings = {}) { initialize(settings); }
  explicit ScopeGuard(int& argc, char* argv[]) { initialize(argc, argv); }
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  ~ScopeGuard();
};

}  // namespace heddle
