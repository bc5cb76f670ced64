// A switch pushes the registers that a callee must keep, and pops those of the other stack. A new stack "returns" into
// heddle_first_frame, with the function to call and its argument in two of them.
#include <heddle/backends/host/teams/stack_switch.hpp>

#ifdef HEDDLE_DETAIL_STACK_SWITCH

#include <algorithm>

#ifdef __APPLE__
#define HEDDLE_ASSEMBLY(name, body) asm(".text\n.private_extern _" #name "\n.p2align 4\n_" #name ":\n" body)
#else
#define HEDDLE_ASSEMBLY(name, body)                                                                             \
  asm(".pushsection .text\n.globl " #name "\n.hidden " #name "\n.type " #name ", %function\n.p2align 4\n" #name \
      ":\n" body ".size " #name ", . - " #name "\n.popsection")
#endif

extern "C" void heddle_first_frame();

#ifdef __x86_64__

HEDDLE_ASSEMBLY(heddle_switch_stack, R"(
  .irp register, rbp, rbx, r12, r13, r14, r15
  pushq %\register
  .endr
  movq %rsp, (%rdi)
  movq %rsi, %rsp
  .irp register, r15, r14, r13, r12, rbx, rbp
  popq %\register
  .endr
  ret
)");
HEDDLE_ASSEMBLY(heddle_first_frame, R"(
  .cfi_startproc
  .cfi_undefined rip
  movq %r13, %rdi
  callq *%r12
  ud2
  .cfi_endproc
)");

/// Seven words are popped, which leaves the stack aligned to 16 bytes for the first call.
constexpr std::size_t frame_words = 9, argument_word = 2, entry_word = 3, return_word = 6;

#else

// `hint 34` marks a branch target, which a linker's veneer needs where branches are protected.
HEDDLE_ASSEMBLY(heddle_switch_stack, R"(
  hint 34
  sub sp, sp, 160
  stp x19, x20, [sp, 0]
  stp x21, x22, [sp, 16]
  stp x23, x24, [sp, 32]
  stp x25, x26, [sp, 48]
  stp x27, x28, [sp, 64]
  stp x29, x30, [sp, 80]
  stp d8, d9, [sp, 96]
  stp d10, d11, [sp, 112]
  stp d12, d13, [sp, 128]
  stp d14, d15, [sp, 144]
  mov x9, sp
  str x9, [x0]
  mov sp, x1
  ldp x19, x20, [sp, 0]
  ldp x21, x22, [sp, 16]
  ldp x23, x24, [sp, 32]
  ldp x25, x26, [sp, 48]
  ldp x27, x28, [sp, 64]
  ldp x29, x30, [sp, 80]
  ldp d8, d9, [sp, 96]
  ldp d10, d11, [sp, 112]
  ldp d12, d13, [sp, 128]
  ldp d14, d15, [sp, 144]
  add sp, sp, 160
  ret
)");
HEDDLE_ASSEMBLY(heddle_first_frame, R"(
  .cfi_startproc
  .cfi_undefined x30
  mov x0, x20
  blr x19
  brk 1
  .cfi_endproc
)");

constexpr std::size_t frame_words = 22, entry_word = 0, argument_word = 1, return_word = 11;

#endif
#undef HEDDLE_ASSEMBLY

namespace heddle::detail::host {

void* first_stack_pointer(char* stack, std::size_t bytes, void (*entry)(void*), void* argument) {
  void** const frame = reinterpret_cast<void**>(stack + bytes / 16 * 16) - frame_words;
  std::fill_n(frame, frame_words, nullptr);  // A null frame pointer ends a backtrace.
  frame[entry_word] = reinterpret_cast<void*>(entry);
  frame[argument_word] = argument;
  frame[return_word] = reinterpret_cast<void*>(&heddle_first_frame);
  return frame;
}

}  // namespace heddle::detail::host

#endif
