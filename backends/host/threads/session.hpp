// Locks an instance for one launch, and forks onto its threads.
#pragma once

#include <atomic>
#include <exception>
#include <mutex>

#include <heddle/backends/host/instance.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/ticks.hpp>
#include <heddle/base/call.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/memory/spare_references.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::detail::host {

/// Keeps the first exception of a fork for its caller.
class Failure {
 public:
  /// Call from a catch block.
  void record() noexcept {
    if (!happened_.exchange(true)) first_ = std::current_exception();
  }
  bool happened() const { return happened_.load(std::memory_order_relaxed); }
  /// Call once all who could record are done.
  void rethrow() const {
    if (first_) std::rethrow_exception(first_);
  }

 private:
  std::atomic<bool> happened_{false};
  std::exception_ptr first_;
};

/// A launch from inside a kernel takes no lock and runs on its caller. The exception is a launch that has a pool,
/// inside kernels that have none, such as OpenMP inside Serial.
class Session {
 public:
  /// `kernel` is the one that its forks will run, if any, and must outlive it.
  Session(Instance& instance, const Call& call, const Kernel& kernel = no_kernel)
      : instance_(instance), kernel_(kernel) {
    require_initialized(call.name, call.label);
    const bool wants_pool = instance.fork != nullptr;
    if (!this_worker.in_pool && (!this_worker.in_kernel || wants_pool)) lock_ = std::unique_lock(instance.launching);
    // After the lock, since this wide load would wait for the narrow stores of the functor's copy.
    outer_ = this_worker;
    if (is_nested()) return;
    threads_ = instance.threads;
    this_worker = {.call = &call, .sharers = threads_, .holders = threads_, .in_kernel = true, .in_pool = wants_pool};
    if (instance.id == default_instance_id) this_worker.family = wants_pool ? 2 : 1;
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { this_worker = outer_; }

  int threads() const { return threads_; }
  std::uint64_t fork_ticks() const { return instance_.fork_ticks; }
  bool is_nested() const { return !lock_.owns_lock(); }
  Failure& failure() const { return failure_; }

  /// Adjusts a launch for this instance. One with no more iterations than threads always forks, with one iteration to a
  /// thread, since programs use such launches to reach each thread.
  Launch placed(Launch launch) const {
    launch.always_forks = launch.always_forks || instance_.fork_ticks == 0;
    if (launch.size > static_cast<unsigned>(threads_)) return launch;
    launch.always_forks = true;
    launch.dynamic = false;
    launch.chunk = 0;
    return launch;
  }

  /// Waits for another worker of a fork. If one has failed, this one leaves by an exception too.
  template <class Condition>
  void await(const Condition& holds) const {
    struct Abandoned {};
    wait_until([&] {
      if (holds()) return true;
      if (failure_.happened()) throw Abandoned();
      return false;
    });
  }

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
      Failure& failure;
    } job{work, this_worker.call, this_worker.sharers, this_worker.family, failure_};
    const Task task = [](void* context, int worker, int workers) noexcept {
      Job& mine = *static_cast<Job*>(context);
      const WorkerState outer = this_worker;
      this_worker = {.call = mine.call, .id = worker, .sharers = mine.sharers, .holders = mine.sharers};
      this_worker.in_kernel = this_worker.in_pool = true;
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
    failure_.rethrow();
  }

 private:
  static constexpr Kernel no_kernel = {};

  Instance& instance_;
  const Kernel& kernel_;
  WorkerState outer_;
  std::unique_lock<std::mutex> lock_;
  int threads_ = 1;
  mutable Failure failure_;
};

}  // namespace heddle::detail::host
