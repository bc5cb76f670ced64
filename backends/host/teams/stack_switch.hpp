// The switch from one stack to another, in assembly for x86-64 and AArch64.
#pragma once

#include <cstddef>

#if (defined(__x86_64__) || defined(__aarch64__)) && !defined(HEDDLE_DETAIL_PORTABLE_FIBERS)
#define HEDDLE_DETAIL_STACK_SWITCH

/// Stores the running code's stack pointer in `save`, and goes on from `load`. The floating-point modes stay as they
/// are.
extern "C" void heddle_switch_stack(void** save, void* load);

namespace heddle::detail::host {

/// The stack pointer of a new stack, a switch to which calls entry(argument). That call must never return.
void* first_stack_pointer(char* stack, std::size_t bytes, void (*entry)(void*), void* argument);

}  // namespace heddle::detail::host
#endif
