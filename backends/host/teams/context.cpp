#include <heddle/backends/host/teams/context.hpp>

#include <cstdint>
#include <cstdlib>

// Each is null unless the program runs under that sanitizer.
// NOLINTBEGIN
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom, std::size_t* old_bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t bytes);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}
// NOLINTEND

#ifndef HEDDLE_DETAIL_UCONTEXT
extern "C" {
void heddle_switch_stack(void** save, void* load);
void heddle_first_frame();
}

// The System V ABI has a callee keep six registers. A new stack "returns" into heddle_first_frame, with the function
// to call in r12 and its argument in r13. Fibers share the thread's floating-point modes.
asm(R"(
  .pushsection .text
  .globl heddle_switch_stack, heddle_first_frame
  .hidden heddle_switch_stack, heddle_first_frame
  .type heddle_switch_stack, @function
  .type heddle_first_frame, @function
  .p2align 4
heddle_switch_stack:
  .irp register, rbp, rbx, r12, r13, r14, r15
  pushq %\register
  .endr
  movq %rsp, (%rdi)
  movq %rsi, %rsp
  .irp register, r15, r14, r13, r12, rbx, rbp
  popq %\register
  .endr
  ret
  .size heddle_switch_stack, . - heddle_switch_stack
heddle_first_frame:
  .cfi_startproc
  .cfi_undefined rip
  movq %r13, %rdi
  callq *%r12
  ud2
  .cfi_endproc
  .size heddle_first_frame, . - heddle_first_frame
  .popsection
)");
#endif

namespace heddle::detail::host {

FiberContext::~FiberContext() {
  if (entry_ == nullptr) return;
  if (&__tsan_destroy_fiber != nullptr) __tsan_destroy_fiber(tsan_fiber_);
  if (&__asan_unpoison_memory_region != nullptr) __asan_unpoison_memory_region(stack_, stack_bytes_);
}

void FiberContext::prepare(char* stack, std::size_t bytes, void (*entry)(void*), void* argument) {
  entry_ = entry;
  argument_ = argument;
  stack_ = stack;
  stack_bytes_ = bytes;
  if (&__tsan_create_fiber != nullptr) tsan_fiber_ = __tsan_create_fiber(0);
#ifdef HEDDLE_DETAIL_UCONTEXT
  getcontext(&saved_);
  saved_.uc_stack.ss_sp = stack;
  saved_.uc_stack.ss_size = bytes;
  void (*const from_halves)(unsigned, unsigned) = [](unsigned high, unsigned low) {  // makecontext passes only ints.
    begin(reinterpret_cast<FiberContext*>(static_cast<std::uintptr_t>(std::uint64_t{high} << 32 | low)));
  };
  const std::uint64_t self = reinterpret_cast<std::uintptr_t>(this);
  makecontext(&saved_, reinterpret_cast<void (*)()>(from_halves), 2, static_cast<unsigned>(self >> 32),
              static_cast<unsigned>(self));
#else
  // Seven words are popped, which leaves the stack aligned to 16 bytes for the first call.
  void** const frame = reinterpret_cast<void**>(stack + bytes / 16 * 16) - 9;
  frame[2] = this;
  frame[3] = reinterpret_cast<void*>(&begin);
  frame[6] = reinterpret_cast<void*>(&heddle_first_frame);
  saved_ = frame;
#endif
}

void FiberContext::adopt_caller() {
  if (&__tsan_get_current_fiber != nullptr) tsan_fiber_ = __tsan_get_current_fiber();
}

void FiberContext::begin(FiberContext* self) {
  if (&__sanitizer_finish_switch_fiber != nullptr) self->arrived(nullptr);
  self->entry_(self->argument_);
  std::abort();
}

/// This is also how the bounds of an adopted caller's stack become known, before anything switches back to it.
void FiberContext::arrived(void* fake_stack) {
  __sanitizer_finish_switch_fiber(fake_stack, &came_from_->stack_, &came_from_->stack_bytes_);
}

void FiberContext::switch_to(FiberContext& next) {
  const bool under_asan = &__sanitizer_start_switch_fiber != nullptr;
  void* fake_stack = nullptr;
  if (under_asan) {
    next.came_from_ = this;
    __sanitizer_start_switch_fiber(&fake_stack, next.stack_, next.stack_bytes_);
  }
#ifdef HEDDLE_DETAIL_UCONTEXT
  if (&__tsan_switch_to_fiber != nullptr) __tsan_switch_to_fiber(next.tsan_fiber_, 0);
  swapcontext(&saved_, &next.saved_);
#else
  void* const destination = next.saved_;
  if (&__tsan_switch_to_fiber != nullptr) __tsan_switch_to_fiber(next.tsan_fiber_, 0);
  heddle_switch_stack(&saved_, destination);
#endif
  if (under_asan) arrived(fake_stack);
}

}  // namespace heddle::detail::host
