#include "machine/thread.hpp"

#include <algorithm>
#include <cstring>
#include <ios>

#include "machine/fault.hpp"

namespace heddle::interpreter {
namespace {

/// CUDA's limit on a thread's local memory.
constexpr Word most_stack_bytes = 512 << 10;

std::byte* within(std::span<std::byte> memory, Word offset, Word bytes, const char* name) {
  if (offset > memory.size() || bytes > memory.size() - offset) {
    fail(cudaErrorIllegalAddress, "an access to ", bytes, " bytes at offset ", offset, " of ", memory.size(),
         " bytes of ", name);
  }
  return memory.data() + offset;
}

bool lies_in(Space space, Window window) {
  switch (space) {
    case Space::global:
      return window == Window::host || window == Window::device;
    case Space::local:
      return window == Window::local;
    case Space::parameter:  // A kernel's, or those of a call, which are on the stack.
      return window == Window::parameter || window == Window::local;
    default:
      return true;
  }
}

}  // namespace

void BlockMemory::reset(std::span<std::byte> kernel_parameters, Word dynamic_shared_bytes) {
  parameters = kernel_parameters;
  segments_.clear();
  segments_.push_back({dynamic_shared_address >> segment_shift, std::vector(dynamic_shared_bytes, garbage)});
}

std::span<std::byte> BlockMemory::segment(Word number) {
  for (Segment& known : segments_) {
    if (known.number == number) return known.bytes;
  }
  segments_.push_back({number, std::vector(shared_variable_bytes(number), garbage)});
  return segments_.back().bytes;
}

void Thread::start(Function& kernel, const FixedRegisters& fixed, BlockMemory& memory) {
  state = State::running;
  memory_ = &memory;
  frames_.clear();
  enter({&kernel, 0, 0, nullptr, {}}, fixed);
}

void Thread::enter(const Frame& frame, const FixedRegisters& fixed) {
  const Function& function = *frame.function;
  const Word top = frame.start + function.frame_bytes;
  if (top > most_stack_bytes) fail(cudaErrorLaunchFailure, "the stack is larger than ", most_stack_bytes, " bytes");
  if (stack_.size() < top) stack_.resize(top, garbage);
  const std::size_t register_count = frame.first_register + function.register_count;
  if (all_registers_.size() < register_count) all_registers_.resize(register_count);

  frames_.push_back(frame);
  registers_ = all_registers_.data() + frame.first_register;
  std::ranges::copy(fixed, registers_);
  registers_[registers::frame] = address_in(Window::local, frame.start);
  next_ = function.code.data();
}

void Thread::call(Function& callee, std::span<const Operand> results, std::span<const Operand> arguments) {
  if (arguments.size() != callee.parameters.size() || results.size() > callee.results.size())
    fail(cudaErrorIllegalInstruction, "a call that does not fit ", callee.name);
  const Frame caller = frames_.back();
  FixedRegisters fixed;
  std::copy_n(registers_, fixed.size(), fixed.begin());
  enter({&callee, caller.first_register + caller.function->register_count, caller.start + caller.function->frame_bytes,
         next_, results},
        fixed);
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const Operand& parameter = callee.parameters[k];
    std::memcpy(on_stack(frames_.back(), parameter), on_stack(caller, arguments[k]),
                std::min(parameter.bytes, arguments[k].bytes));
  }
}

void Thread::return_to_caller() {
  if (frames_.size() == 1) return end();
  const Frame callee = frames_.back();
  frames_.pop_back();
  for (std::size_t k = 0; k < callee.results.size(); ++k) {
    const Operand& result = callee.function->results[k];
    std::memcpy(on_stack(frames_.back(), callee.results[k]), on_stack(callee, result),
                std::min(result.bytes, callee.results[k].bytes));
  }
  registers_ = all_registers_.data() + frames_.back().first_register;
  next_ = callee.return_to;
}

std::byte* Thread::look_up(Space space, Word address, Word bytes, Access access, Word alignment) {
  if (space == Space::shared) address = address_in(Window::shared, static_cast<std::uint32_t>(address));
  if ((address & (alignment - 1)) != 0)
    fail(cudaErrorMisalignedAddress, "an access to ", bytes, " bytes at the misaligned address 0x", std::hex, address);
  const Window window = window_of(address);
  if (!lies_in(space, window))
    fail(cudaErrorIllegalAddress, "an access to the address 0x", std::hex, address, " in the wrong state space");

  const Word offset = offset_of(address);
  switch (window) {
    case Window::shared:
      return within(memory_->segment(offset >> segment_shift), offset % dynamic_shared_address, bytes, "shared memory");
    case Window::local:
      if (access == Access::atomic) fail(cudaErrorInvalidAddressSpace, "an atomic on a thread's own variable");
      return within({stack_.data(), frames_.back().start + frames_.back().function->frame_bytes}, offset, bytes,
                    "stack");
    case Window::parameter:
      if (access != Access::read) fail(cudaErrorIllegalAddress, "a write to a kernel's parameter");
      return within(memory_->parameters, offset, bytes, "parameters");
    default: {
      const Allocation& found = global_memory().require(address, bytes, device());
      // Each device has its own copy of the code. Access to a peer is looked up each time, since it can end.
      if (!found.needs_peer_access(device())) current_->last_allocation = &found;
      return bytes_at(address);
    }
  }
}

}  // namespace heddle::interpreter
