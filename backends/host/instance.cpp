#include <heddle/backends/host/instance.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <heddle/backends/host/memory/block_sizes.hpp>
#include <heddle/backends/host/space.hpp>
#include <heddle/backends/host/threads/shares.hpp>
#include <heddle/backends/host/ticks.hpp>
#include <heddle/base/error.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/machine/forking.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/space/settings.hpp>
#include <heddle/tools/events.hpp>

namespace heddle::detail::host {
namespace {

/// `tables_mutex` guards it.
struct Registry {
  std::vector<Instance*> defaults;
  std::vector<Instance*> instances;  ///< All others.
  std::uint32_t last_id = default_instance_id;
};
std::atomic<bool> any_registered{false};

// Never destroyed: a static object may hold an instance.
Registry& registry() {
  static auto* const only = new Registry;
  return *only;
}

void wait_for(Instance& instance) {
  if (this_worker.in_kernel) return;  // Launches from a kernel are over when they return, and its own cannot end first.
  const std::scoped_lock lock(instance.launching);
}

/// GCC's OpenMP runtime would wait for ever for the threads that a child has lost.
void continue_alone() {
  for (const auto* list : {&registry().defaults, &registry().instances}) {
    for (Instance* const instance : *list) {
      forget_holder(instance->launching);
      instance->threads = instance->thread_limit = 1;
    }
  }
}

}  // namespace

Instance* make_instance(const Instance& parent, int threads) {
  require_initialized("a new instance", "");
  if (threads < 1 || threads > most_threads) {
    fail({"an instance takes from 1 to ", most_threads, " threads, but was given ", threads});
  }
  threads = std::min(threads, parent.thread_limit);
  const std::scoped_lock lock(tables_mutex);
  registry().instances.push_back(new Instance{parent.fork, threads, ++registry().last_id, parent.fork_ticks});
  any_registered = true;
  return registry().instances.back();
}

void retain(Instance* instance) noexcept { instance->owners.fetch_add(1, std::memory_order_relaxed); }

void release(Instance* instance) noexcept {
  if (instance->owners.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  const std::scoped_lock lock(tables_mutex);
  std::erase(registry().instances, instance);
  delete instance->uneven;
  delete instance;
}

int thread_count(const Instance& instance) { return instance.threads; }
std::uint32_t instance_id(const Instance& instance) { return instance.id; }

std::uint32_t device_word(const Instance& instance) {
  return tools::device_word(instance.fork != nullptr ? tools::DeviceType::OpenMP : tools::DeviceType::Serial,
                            instance.id);
}

void fence(Instance& instance, Label label) {
  if (tools::listening()) return tools::report_fence(label, device_word(instance), [&] { wait_for(instance); });
  wait_for(instance);
}

void fence_family(Instance& default_instance) {
  wait_for(default_instance);
  if (!any_registered) return;
  std::vector<Instance*> family;
  {
    const std::scoped_lock lock(tables_mutex);
    family.reserve(registry().instances.size());
    for (Instance* instance : registry().instances) {
      if (instance->fork != default_instance.fork) continue;
      int owners = instance->owners.load();  // At 0 its last owner is waiting to delete it.
      while (owners > 0 && !instance->owners.compare_exchange_weak(owners, owners + 1)) {
      }
      if (owners > 0) family.push_back(instance);
    }
  }
  for (Instance* instance : family) {
    wait_for(*instance);
    release(instance);
  }
}

void keep_across_forks(Instance& default_instance) {
  block_sizes();  // Found now, since a child would wait for ever for a thread that was finding them.
  {
    const std::scoped_lock lock(tables_mutex);
    registry().defaults.push_back(&default_instance);
  }
  in_forked_children(continue_alone);
}

int share_of_threads(const Instance& whole, const double* weights, std::size_t count, std::size_t part) {
  const double total = std::accumulate(weights, weights + count, 0.0);
  const auto border = [&](std::size_t i) {
    return std::lround(whole.threads * std::accumulate(weights, weights + i, 0.0) / total);
  };
  return std::max(1, static_cast<int>(border(part + 1) - border(part)));
}

void measure_fork(Instance& instance) {
  // Ticks run at 1 to 4 GHz. The bounds keep a disturbed measurement from mattering much.
  constexpr std::uint64_t least = 1000, most = 30000, patience = 5'000'000;
  instance.fork(instance.threads, {});
  std::uint64_t best = most;
  const std::uint64_t start = ticks();
  for (int trial = 0; trial < 32 && ticks() - start < patience; ++trial) {
    const std::uint64_t before = ticks();
    instance.fork(instance.threads, {});
    best = std::min(best, ticks() - before);
  }
  instance.fork_ticks = std::max(best, least);
}

}  // namespace heddle::detail::host
