// A suspended thread of control, and the switch between two of them.
#pragma once

#include <cstddef>

#include <heddle/backends/host/teams/stack_switch.hpp>

// swapcontext makes a system call for each switch, so it is only the fallback.
#ifndef HEDDLE_DETAIL_STACK_SWITCH
#include <ucontext.h>
#endif

namespace heddle::detail::host {

/// Tells AddressSanitizer and ThreadSanitizer of each switch, if the program runs under one. Must not move once used.
class FiberContext {
 public:
  FiberContext() = default;
  FiberContext(const FiberContext&) = delete;
  FiberContext& operator=(const FiberContext&) = delete;
  ~FiberContext();

  /// The first switch to this context will call entry(argument) on the stack given. That call must never return.
  void prepare(char* stack, std::size_t bytes, void (*entry)(void*), void* argument);
  /// Makes this stand for the code that is running.
  void adopt_caller();
  /// This must stand for the code that is running. Returns when something switches back.
  void switch_to(FiberContext& next);

 private:
  static void begin(void* context);
  void arrived(void* fake_stack);

#ifndef HEDDLE_DETAIL_STACK_SWITCH
  ucontext_t saved_{};
#else
  void* saved_ = nullptr;  ///< The stack pointer.
#endif
  void (*entry_)(void*) = nullptr;
  void* argument_ = nullptr;
  const void* stack_ = nullptr;
  std::size_t stack_bytes_ = 0;
  FiberContext* came_from_ = nullptr;
  void* tsan_fiber_ = nullptr;
};

}  // namespace heddle::detail::host
