// Cooperative threads of control on one host thread.
#pragma once

#include <cstddef>
#include <memory>

namespace heddle::detail::host {

/// `count` fibers that take turns in a ring. Fiber 0 uses the caller's stack. A thread keeps the stacks of its last
/// ring for the next one.
class Fibers {
 public:
  static constexpr std::size_t stack_bytes = 256 << 10;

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
  Entry entry_ = nullptr;
  const void* task_ = nullptr;
  void* exceptions_ = nullptr;  ///< The C++ runtime's record for this thread.
  std::unique_ptr<Stacks> stacks_;
};

}  // namespace heddle::detail::host
