#include <heddle/backends/host/teams/context.hpp>

#include <cstdint>
#include <cstdlib>

#include <heddle/machine/if_linked.hpp>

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

namespace heddle::detail::host {

/// Each is null unless the program runs under that sanitizer.
namespace sanitizer {
const auto start_switch = HEDDLE_DETAIL_IF_LINKED(__sanitizer_start_switch_fiber);
const auto finish_switch = HEDDLE_DETAIL_IF_LINKED(__sanitizer_finish_switch_fiber);
const auto unpoison = HEDDLE_DETAIL_IF_LINKED(__asan_unpoison_memory_region);
const auto current_fiber = HEDDLE_DETAIL_IF_LINKED(__tsan_get_current_fiber);
const auto create_fiber = HEDDLE_DETAIL_IF_LINKED(__tsan_create_fiber);
const auto destroy_fiber = HEDDLE_DETAIL_IF_LINKED(__tsan_destroy_fiber);
const auto switch_to_fiber = HEDDLE_DETAIL_IF_LINKED(__tsan_switch_to_fiber);
}  // namespace sanitizer

FiberContext::~FiberContext() {
  if (entry_ == nullptr) return;
  if (sanitizer::destroy_fiber != nullptr) sanitizer::destroy_fiber(tsan_fiber_);
  if (sanitizer::unpoison != nullptr) sanitizer::unpoison(stack_, stack_bytes_);
}

void FiberContext::prepare(char* stack, std::size_t bytes, void (*entry)(void*), void* argument) {
  entry_ = entry;
  argument_ = argument;
  stack_ = stack;
  stack_bytes_ = bytes;
  if (sanitizer::create_fiber != nullptr) tsan_fiber_ = sanitizer::create_fiber(0);
#ifndef HEDDLE_DETAIL_STACK_SWITCH
  getcontext(&saved_);
  saved_.uc_stack.ss_sp = stack;
  saved_.uc_stack.ss_size = bytes;
  void (*const from_halves)(unsigned, unsigned) = [](unsigned high, unsigned low) {  // makecontext passes only ints.
    begin(reinterpret_cast<void*>(static_cast<std::uintptr_t>(std::uint64_t{high} << 32 | low)));
  };
  const std::uint64_t self = reinterpret_cast<std::uintptr_t>(this);
  makecontext(&saved_, reinterpret_cast<void (*)()>(from_halves), 2, static_cast<unsigned>(self >> 32),
              static_cast<unsigned>(self));
#else
  saved_ = first_stack_pointer(stack, bytes, begin, this);
#endif
}

void FiberContext::adopt_caller() {
  if (sanitizer::current_fiber != nullptr) tsan_fiber_ = sanitizer::current_fiber();
}

void FiberContext::begin(void* context) {
  auto* const self = static_cast<FiberContext*>(context);
  if (sanitizer::finish_switch != nullptr) self->arrived(nullptr);
  self->entry_(self->argument_);
  std::abort();
}

/// This is also how the bounds of an adopted caller's stack become known, before anything switches back to it.
void FiberContext::arrived(void* fake_stack) {
  sanitizer::finish_switch(fake_stack, &came_from_->stack_, &came_from_->stack_bytes_);
}

void FiberContext::switch_to(FiberContext& next) {
  const bool under_asan = sanitizer::start_switch != nullptr;
  void* fake_stack = nullptr;
  if (under_asan) {
    next.came_from_ = this;
    sanitizer::start_switch(&fake_stack, next.stack_, next.stack_bytes_);
  }
#ifndef HEDDLE_DETAIL_STACK_SWITCH
  if (sanitizer::switch_to_fiber != nullptr) sanitizer::switch_to_fiber(next.tsan_fiber_, 0);
  swapcontext(&saved_, &next.saved_);
#else
  void* const destination = next.saved_;
  if (sanitizer::switch_to_fiber != nullptr) sanitizer::switch_to_fiber(next.tsan_fiber_, 0);
  heddle_switch_stack(&saved_, destination);
#endif
  if (under_asan) arrived(fake_stack);
}

}  // namespace heddle::detail::host
