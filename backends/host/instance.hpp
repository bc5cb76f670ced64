// An instance of a host execution space: some threads, and a lock that gives them to one launch at a time.
#pragma once

#include <atomic>
#include <climits>
#include <cstdint>
#include <mutex>

namespace heddle::detail::host {

struct UnevenKernels;

using Task = void (*)(void* context, int worker, int workers) noexcept;

/// What a fork runs on each thread.
struct Errand {
  Task task = [](void*, int, int) noexcept {};
  void* context = nullptr;
  /// Memory that the task will reach through its context. A worker prefetches it with the context, so that the cache
  /// misses overlap.
  const void* wanted[2] = {};
};

/// Runs the task on up to `threads` threads at once, the caller being worker 0, and returns when all are done.
using Fork = void (*)(int threads, const Errand& errand);

inline constexpr std::uint32_t default_instance_id = 1;

struct alignas(64) Instance {
  Fork fork = nullptr;  ///< Null for a space with no pool.
  int threads = 1;
  std::uint32_t id = default_instance_id;
  std::uint64_t fork_ticks = 0;  ///< What a fork costs. 0 makes every launch fork.

  std::mutex launching{};
  std::atomic<int> owners{1};       ///< Not counted for a space's default instance.
  int thread_limit = INT_MAX;       ///< Of a default instance: the most that its pool can give any instance.
  UnevenKernels* uneven = nullptr;  ///< Owned, and made when there is one. `launching` guards it.
};

/// The device id that profiling tools are given for the instance.
std::uint32_t device_word(const Instance& instance);

/// Waits for the launches on a space's default instance, and on every instance made from it.
void fence_family(Instance& default_instance);

/// Call when a space starts. In the child of a fork(), each of its instances then has one thread and a free lock.
void keep_across_forks(Instance& default_instance);

/// Starts the instance's threads, and times a fork.
void measure_fork(Instance& instance);

}  // namespace heddle::detail::host
