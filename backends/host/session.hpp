// One launch's hold on an instance, and the fork onto its threads.
#pragma once

#include <atomic>
#include <exception>
#include <mutex>

#include <heddle/backends/host/instance.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/base/call.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/space/spare_references.hpp>

namespace heddle::detail::host {

/// Keeps the first exception of a fork for its caller.
class Failure {
 public:
  /// Call from a catch block.
  void record() noexcept {
    if (!happened_.exchange(true)) first_ = std::current_exception();
  }
  /// Call once all who could record are done.
  void rethrow() const {
    if (first_) std::rethrow_exception(first_);
  }

 private:
  std::atomic<bool> happened_{false};
  std::exception_ptr first_;
};

/// A launch from inside a kernel takes no lock and runs on its caller, unless it is the first to want a pool.
class Session {
 public:
  /// `kernel` is the one that its forks will run, if any.
  Session(Instance& instance, const Call& call, const Kernel& kernel = {})
      : instance_(instance), kernel_(kernel), outer_(this_worker) {
    require_initialized(call.name, call.label);
    const bool wants_pool = instance.fork != nullptr;
    if (outer_.in_pool || (outer_.in_kernel && !wants_pool)) return;
    lock_ = std::unique_lock(instance.launching);
    threads_ = instance.threads;
    this_worker = {.call = &call, .sharers = threads_, .in_kernel = true, .in_pool = wants_pool};
    if (instance.id == default_instance_id) this_worker.family = wants_pool ? 2 : 1;
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { this_worker = outer_; }

  int threads() const { return threads_; }
  std::uint64_t fork_ticks() const { return instance_.fork_ticks; }

  /// Calls work(worker, workers) on each of `workers` threads, which may be fewer than `threads`.
  template <class Work>
  void fork(int threads, const Work& work) const {
    if (threads == 1) return work(0, 1);
    // A worker's first reads all miss its cache, so what it needs is copied to one place.
    struct alignas(64) Job {
      Work work;
      const Call* call;
      int sharers;
      unsigned char family;
      Failure failure;
    } job{work, this_worker.call, this_worker.sharers, this_worker.family, {}};
    const Task task = [](void* context, int worker, int workers) noexcept {
      Job& mine = *static_cast<Job*>(context);
      const WorkerState outer = this_worker;
      this_worker = {.call = mine.call, .id = worker, .sharers = mine.sharers, .in_kernel = true, .in_pool = true};
      this_worker.family = mine.family;
      try {
        SpareReferences spares;
        mine.work(worker, workers);
      } catch (...) {
        mine.failure.record();
      }
      this_worker = outer;
    };
    instance_.fork(threads, {task, &job, {kernel_.functor, kernel_.walker}});
    job.failure.rethrow();
  }

 private:
  Instance& instance_;
  Kernel kernel_;
  WorkerState outer_;
  std::unique_lock<std::mutex> lock_;
  int threads_ = 1;
};

}  // namespace heddle::detail::host
