// Kernels and fences, as tools and the recorder see them.
#include <atomic>
#include <string_view>
#include <utility>

#include <heddle/space/lifecycles.hpp>
#include <heddle/tools/events.hpp>
#include <heddle/tools/fencing.hpp>
#include <heddle/tools/kernel_label.hpp>
#include <heddle/tools/names.hpp>
#include <heddle/tools/recorder.hpp>

namespace heddle {
namespace detail::tools {
namespace {

struct Pair {
  Activity activity;
  Tools::beginFunction EventSet::*begin;
  Tools::endFunction EventSet::*end;
};
constexpr Pair for_pair{Activity::parallel_for, &EventSet::begin_parallel_for, &EventSet::end_parallel_for};
constexpr Pair reduce_pair{Activity::parallel_reduce, &EventSet::begin_parallel_reduce, &EventSet::end_parallel_reduce};
constexpr Pair scan_pair{Activity::parallel_scan, &EventSet::begin_parallel_scan, &EventSet::end_parallel_scan};
constexpr Pair fence_pair{Activity::fence, &EventSet::begin_fence, &EventSet::end_fence};

/// Null for the kernels inside a copy, which are part of that.
const Pair* pair_of(const Call& call) {
  const std::string_view name = call.name;
  if (name == "parallel_for" || name == "View" || name == "~View") return &for_pair;
  if (name == "parallel_reduce") return &reduce_pair;
  return name == "parallel_scan" ? &scan_pair : nullptr;
}

thread_local const Call* reported_call = nullptr;

/// Runs `last` after `work`, even if that throws. Unlike a destructor, it may throw too.
void finally(Work work, Work last) {
  try {
    work();
  } catch (...) {
    last();
    throw;
  }
  last();
}

std::uint64_t begin(const Pair& pair, std::string label, std::uint32_t device, const char* brief = "") {
  static constinit std::atomic<std::uint64_t> last_id{0};
  std::uint64_t id = ++last_id;  // A tool may write its own.
  if (pair.activity != Activity::fence) fence_before(pair.begin);
  tell(pair.begin, label.c_str(), device, &id);
  recorder::begin(
      {.activity = pair.activity, .label = std::move(label), .brief = brief, .space = space_name(device), .id = id});
  return id;
}

void end(const Pair& pair, std::uint64_t id) {
  recorder::end(pair.activity, id);
  if (pair.activity != Activity::fence && wants_fence(pair.end))
    finally([] { fence_for_tool(); }, [&] { tell(pair.end, id); });
  else
    tell(pair.end, id);
}

/// For the tool alone.
void tell_fence(const char* label, std::uint32_t device, Work wait) {
  std::uint64_t id = 0;
  tell(&EventSet::begin_fence, label, device, &id);
  finally(wait, [&] { tell(&EventSet::end_fence, id); });
}

void tell_global_fence(const char* label, bool waits) {
  for (const Lifecycle* backend : backends()) {
    tell_fence(label, device_word(backend->tools_type, 0), [&] {
      if (waits) backend->fence_all_instances();
    });
  }
}

[[gnu::cold]] void report_global_fence(Label label) {
  const std::string name = label.size() != 0 ? text_of(label) : "Kokkos::fence: Unnamed Global Fence";
  recorder::begin({.activity = Activity::fence, .label = name, .space = "all"});
  finally([&] { tell_global_fence(name.c_str(), true); }, [] { recorder::end(Activity::fence); });
}

void begin_by_hand(const Pair& pair, Label label, std::uint32_t device, std::uint64_t* id) {
  *id = listening() ? begin(pair, text_of(label), device) : 0;
}
void end_by_hand(const Pair& pair, std::uint64_t id) {
  if (listening()) end(pair, id);
}

}  // namespace

std::recursive_mutex& event_mutex() {
  static auto* const only = new std::recursive_mutex;
  return *only;
}

void fence_for_tool() {
  if (!this_worker.in_kernel) tell_global_fence("Kokkos Profile Tool Fence", true);
}

bool is_unreported_kernel(const Call& call) {
  return reported_call != &call && !this_worker.in_kernel && pair_of(call) != nullptr;
}

void report_kernel(const Call& call, std::uint32_t device, Work launch) {
  const Pair& pair = *pair_of(call);
  const auto alone = lock_event(pair.begin);
  const std::uint64_t id =
      begin(pair, kernel_name(call), device, call.label.ends_at(0) ? functor_name(call.name, call.kernel_type) : "");
  const Call* const outer = std::exchange(reported_call, &call);
  finally(launch, [&] {
    reported_call = outer;
    end(pair, id);
  });
  if (call.into_variable) {  // The launch itself has waited.
    tell_fence(("Kokkos::" + std::string(call.name) + ": the result is a variable").c_str(), device, [] {});
  }
}

void report_fence(Label label, std::uint32_t device, Work wait) {
  if (this_worker.in_kernel) return wait();
  std::string name = text_of(label);
  if (name.empty()) name = "Kokkos::" + std::string(space_name(device)) + "::fence: Unnamed Instance Fence";
  const std::uint64_t id = begin(fence_pair, std::move(name), device);
  finally(wait, [&] { end(fence_pair, id); });
}

void report_fence_of_free() {
  if (!this_worker.in_kernel) tell_global_fence("Kokkos::deallocate: before the memory is reused", false);
}

}  // namespace detail::tools

void fence(detail::Label label) {
  if (detail::tools::listening() && !detail::this_worker.in_kernel) return detail::tools::report_global_fence(label);
  detail::fence_backends();
}

namespace Tools {

using detail::Label;
using namespace detail::tools;

void beginParallelFor(Label label, std::uint32_t device, std::uint64_t* id) {
  begin_by_hand(for_pair, label, device, id);
}
void beginParallelReduce(Label label, std::uint32_t device, std::uint64_t* id) {
  begin_by_hand(reduce_pair, label, device, id);
}
void beginParallelScan(Label label, std::uint32_t device, std::uint64_t* id) {
  begin_by_hand(scan_pair, label, device, id);
}
void beginFence(Label label, std::uint32_t device, std::uint64_t* id) { begin_by_hand(fence_pair, label, device, id); }

void endParallelFor(std::uint64_t id) { end_by_hand(for_pair, id); }
void endParallelReduce(std::uint64_t id) { end_by_hand(reduce_pair, id); }
void endParallelScan(std::uint64_t id) { end_by_hand(scan_pair, id); }
void endFence(std::uint64_t id) { end_by_hand(fence_pair, id); }

}  // namespace Tools
}  // namespace heddle
