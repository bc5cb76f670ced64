#include <heddle/tools/recorder.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <exception>
#include <map>
#include <mutex>
#include <utility>

#include <heddle/base/error.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/machine/forking.hpp>
#include <heddle/space/device_hooks.hpp>
#include <heddle/tools/profile.hpp>
#include <heddle/tools/trace.hpp>

namespace heddle::detail::tools::recorder {
namespace {

/// A program that never pops its regions or destroys its sections loses the oldest.
constexpr std::size_t most_open = 4096;

struct Recorder {
  std::unique_ptr<Profile> profile;
  std::unique_ptr<Trace> trace;
  std::terminate_handler next_terminate = nullptr;

  std::chrono::steady_clock::time_point origin = std::chrono::steady_clock::now();
  std::recursive_mutex mutex{};  ///< Guards all else.
  std::deque<TimedEvent> open{};
  std::map<std::uint32_t, std::string> sections{};

  Nanoseconds now() const {
    return static_cast<Nanoseconds>(std::chrono::nanoseconds(std::chrono::steady_clock::now() - origin).count());
  }

  void close(const std::deque<TimedEvent>::iterator& which, Nanoseconds time, bool unfinished) {
    TimedEvent event = std::move(*which);
    event.stop = std::max(time, event.start);
    event.unfinished = unfinished;
    event.recursive =
        event.activity == Activity::region && std::any_of(open.begin(), which, [&](const TimedEvent& outer) {
          return outer.activity == event.activity && outer.thread == event.thread && outer.label == event.label;
        });
    open.erase(which);
    if (profile) profile->add(event);
    if (trace) trace->add(event);
  }
};

constinit Recorder* only = nullptr;  // Never destroyed, since other threads may go on while the program exits.
constinit std::atomic<bool> on{false}, is_paused{false};

template <class Action>
void with_recorder(const Action& action) {
  if (!on) return;
  const std::scoped_lock lock(only->mutex);
  if (on) action(*only);
}

/// Counted in the order of their first events.
int this_thread() {
  static constinit std::atomic<int> threads{0};
  thread_local const int number = threads++;
  return number;
}

/// A fence does its own waiting.
void wait_for_device(Activity activity) {
  if (activity != Activity::fence && device_hooks.wait != nullptr && !this_worker.in_kernel) device_hooks.wait();
}

bool is_skipped(Activity activity) {
  return !on || (is_paused && activity != Activity::region && activity != Activity::section);
}

void on_terminate() {
  finish("an error");
  if (only->next_terminate != nullptr) only->next_terminate();
  std::abort();
}

}  // namespace

void start(std::unique_ptr<Profile> profile, std::unique_ptr<Trace> trace) {
  if (!profile && !trace) return;
  if (only == nullptr) {
    only = new Recorder{};
    this_thread();
    in_forked_children([] {  // A child leaves the reports to its parent, and would write over them.
      on = false;
      forget_holder(only->mutex);
    });
    std::atexit([] { finish("exit, without finalize"); });
    before_abort = [] { finish("an error"); };
  }
  const std::scoped_lock lock(only->mutex);
  if (profile) only->profile = std::move(profile);
  if (trace) only->trace = std::move(trace);
  if (!on.exchange(true)) only->next_terminate = std::set_terminate(on_terminate);
}

void finish(const char* ending) noexcept {
  if (only == nullptr) return;
  try {
    Recorder& self = *only;
    const std::scoped_lock lock(self.mutex);  // When several threads abort, none ends the program under the first.
    if (!on.exchange(false)) return;
    if (std::get_terminate() == on_terminate) std::set_terminate(self.next_terminate);
    const Nanoseconds time = self.now();
    while (!self.open.empty()) self.close(self.open.end() - 1, time, true);
    if (self.trace) self.trace->finish();
    if (self.profile) self.profile->print(time, ending);
    self.trace.reset();
    self.profile.reset();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "heddle: the profile or trace is incomplete: %s\n", error.what());
  }
}

bool is_on() { return on; }
void pause(bool paused) { is_paused = paused; }

void begin(TimedEvent event) {
  if (is_skipped(event.activity)) return;
  wait_for_device(event.activity);
  with_recorder([&](Recorder& self) {
    if (self.open.size() == most_open) self.close(self.open.begin(), self.now(), true);
    event.thread = this_thread();
    self.open.push_back(std::move(event));
    self.open.back().start = self.now();
  });
}

void end(Activity activity, std::uint64_t id) {
  if (!on) return;
  if (!is_skipped(activity)) wait_for_device(activity);
  const Nanoseconds time = only->now();
  with_recorder([&](Recorder& self) {
    const auto matches = [&](const TimedEvent& event) { return event.activity == activity && event.id == id; };
    auto found = std::find_if(self.open.rbegin(), self.open.rend(),
                              [&](const TimedEvent& event) { return matches(event) && event.thread == this_thread(); });
    if (found == self.open.rend()) found = std::find_if(self.open.rbegin(), self.open.rend(), matches);
    if (found != self.open.rend()) self.close(found.base() - 1, time, false);
  });
}

void create_section(std::uint32_t id, const std::string& label) {
  with_recorder([&](Recorder& self) {
    if (self.sections.size() == most_open) self.sections.erase(self.sections.begin());
    self.sections[id] = label;
  });
}

void start_section(std::uint32_t id) {
  TimedEvent event{.activity = Activity::section, .label = other_labels, .id = id};
  with_recorder([&](const Recorder& self) {
    if (const auto found = self.sections.find(id); found != self.sections.end()) event.label = found->second;
  });
  begin(std::move(event));
}

void destroy_section(std::uint32_t id) {
  end(Activity::section, id);
  with_recorder([&](Recorder& self) { self.sections.erase(id); });
}

void memory(const MemoryChange& change) {
  with_recorder([&](const Recorder& self) {
    if (self.profile) self.profile->add(change);
    if (self.trace) self.trace->add(change, this_thread(), self.now());
  });
}

void mark(std::string_view label) {
  with_recorder([&](const Recorder& self) {
    if (self.trace && !is_paused) self.trace->mark(label, this_thread(), self.now());
  });
}

void metadata(std::string_view key, std::string_view value) {
  with_recorder([&](const Recorder& self) {
    if (self.trace) self.trace->metadata(key, value, this_thread(), self.now());
  });
}

}  // namespace heddle::detail::tools::recorder
