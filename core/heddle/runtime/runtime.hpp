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

/// Starts every enabled back end. It may be called once in a program. Known flags are removed from argv.
void initialize(int& argc, char* argv[]);
void initialize(const InitializationSettings& settings = {});
/// Runs the finalize hooks, waits for all work and ends the back ends. Every View must be gone by then.
void finalize();

/// What initialize was asked for, so that other libraries can follow it.
[[nodiscard]] bool show_warnings() noexcept;
[[nodiscard]] bool tune_internals() noexcept;

void print_configuration(std::ostream& out, bool verbose = false);

namespace detail {
void push_finalize_hook(void* hook, void (*run_and_delete)(void*));
/// Start and end the tools, the profile and the trace without the back ends. `argv` is left as it is.
void start_tools_alone(int argc, char* argv[]);
void stop_tools_alone();
}  // namespace detail

/// Has finalize call `hook` first, while Views may still be freed. Hooks run last in, first out.
template <class Hook>
void push_finalize_hook(Hook hook) {
  detail::push_finalize_hook(new Hook(std::move(hook)), [](void* erased) {
    Hook* stored = static_cast<Hook*>(erased);
    Hook local(std::move(*stored));
    delete stored;
    local();
  });
}

/// Calls initialize with its arguments, and finalize when it goes out of scope.
class [[nodiscard]] ScopeGuard {
 public:
  explicit ScopeGuard(const InitializationSettings& settings = {}) { initialize(settings); }
  explicit ScopeGuard(int& argc, char* argv[]) { initialize(argc, argv); }
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  ~ScopeGuard();
};

}  // namespace heddle
