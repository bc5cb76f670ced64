#include <heddle/base/error.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include <heddle/base/worker.hpp>

namespace heddle::detail {

constinit thread_local WorkerState this_worker = {};
WorkerState& address_of_worker() noexcept { return this_worker; }

namespace {

std::atomic<bool> warnings_disabled{false};

std::string compose(const char* prefix, Message message) {
  std::string text = prefix;
  spell(message, [&](char c) { text += c; });
  return text;
}

}  // namespace

void (*on_kernel_failure)(Message message) = nullptr;

void fail_on_host(Message message) {
  if (on_kernel_failure != nullptr) on_kernel_failure(message);
  if (this_worker.in_kernel) fail_fatally(message);
  fail_by_throwing(message);
}

void fail_by_throwing(Message message) { throw std::runtime_error(compose("heddle: ", message)); }

void fail_fatally(Message message) noexcept { heddle::abort(compose("heddle: ", message).c_str()); }

void warn(Message message) {
  if (!warnings_disabled) std::fprintf(stderr, "%s\n", compose("heddle: warning: ", message).c_str());
}

void disable_warnings(bool disabled) { warnings_disabled = disabled; }
bool warnings_are_shown() { return !warnings_disabled; }

void (*before_abort)() = nullptr;

void abort_on_host(const char* message) {
  if (before_abort != nullptr) before_abort();
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", message != nullptr ? message : "");
  std::abort();
}

}  // namespace heddle::detail
