// Cooperative threads of control on one host thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace heddle::detail::host {

/// A ring of `count` fibers that run round-robin. Fiber 0 uses the caller's stack. A thread keeps the stacks of its
/// last ring for the next one.
class Fibers {
 public:
  /// As much as a thread usually has. Only the pages that are used take memory.
  static constexpr std::size_t stack_bytes = std::size_t{8} << 20, guard_bytes = std::size_t{1} << 20;
  /// For all threads of a launch. A stack and its guard may be two mappings, and Linux allows a process 65,530.
  static constexpr int most_in_all = 16384;

  explicit Fibers(int count);
  Fibers(const Fibers&) = delete;
  Fibers& operator=(const Fibers&) = delete;
  ~Fibers();

  /// Calls task(fiber) on each, starting with 0, and returns when all have returned. The task must not throw.
  template <class Task>
  void run(const Task& task) {
    if (count_ == 1) return task(0);
    run([](const void* erased, int fiber) noexcept { (*static_cast<const Task*>(erased))(fiber); }, &task);
  }

  /// Lets the next fiber that has not returned go on.
  void yield();
  int current() const { return current_; }

  class Stacks;

 private:
  using Entry = void (*)(const void* task, int fiber) noexcept;
  void run(Entry entry, const void* task);
  void run_current();
  void switch_to(int fiber);

  int count_, current_ = 0;
  std::uint64_t start_ = 0;
  Entry entry_ = nullptr;
  const void* task_ = nullptr;
  void* exceptions_ = nullptr;  ///< The C++ runtime's record for this thread.
  std::unique_ptr<Stacks> stacks_;
};

}  // namespace heddle::detail::host
