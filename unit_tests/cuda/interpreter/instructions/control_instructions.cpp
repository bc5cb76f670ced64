// Branches, calls and the ends of a thread. A label's value is its distance from the instruction.
#include "instructions/families.hpp"
#include "machine/fault.hpp"

namespace heddle::interpreter {
namespace {

void branch(Thread& thread, const Instruction& in) { thread.jump(thread.get<s64>(in[0])); }

/// The table's labels follow the index.
void branch_by_table(Thread& thread, const Instruction& in) {
  const std::size_t operand = 1 + std::size_t{thread.get<u32>(in[0])};
  if (operand >= in.operands.size()) fail(cudaErrorInvalidPc, "a jump past the end of a table");
  thread.jump(thread.get<s64>(in[operand]));
}

/// The operands are the results, then the function, then the arguments. The option is the number of results.
void call(Thread& thread, const Instruction& in) {
  const std::span<const Operand> all = in.operands, results = all.first(in.option),
                                 arguments = all.subspan(in.option + 1);
  const Word address = thread.get(in[in.option]);
  if (window_of(address) != Window::code) fail(cudaErrorInvalidPc, "a call of what is not a function of the device");
  Function& callee = reinterpret_cast<Function*>(offset_of(address))->ready();
  if (callee.code.empty())
    system_call(thread, callee.name, results, arguments);
  else
    thread.call(callee, results, arguments);
}

void leave_function(Thread& thread, const Instruction& /*in*/) { thread.return_to_caller(); }
void leave_kernel(Thread& thread, const Instruction& /*in*/) { thread.end(); }
void trap(Thread& /*thread*/, const Instruction& /*in*/) { fail(cudaErrorLaunchFailure, "a trap"); }
void end_turn(Thread& thread, const Instruction& /*in*/) { thread.yield(); }

template <Handler Run>
Handler runs(Statement& statement) {
  statement.ignore({"uni", "idx", "u32"});
  statement.instruction.option = static_cast<unsigned>(statement.vector_size);
  return Run;
}

}  // namespace

Decoders control_instructions() {
  return {
      {"bra", runs<branch>},         {"brx", runs<branch_by_table>}, {"call", runs<call>},
      {"ret", runs<leave_function>}, {"exit", runs<leave_kernel>},   {"trap", runs<trap>},
      {"nanosleep", runs<end_turn>},
  };
}

}  // namespace heddle::interpreter
