#include "instructions/decode.hpp"

#include "instructions/families.hpp"
#include "machine/fault.hpp"

namespace heddle::interpreter {
namespace {

/// The option is where the unknown word starts.
void refuse(Thread& /*thread*/, const Instruction& instruction) {
  const std::string_view rest = instruction.text.substr(instruction.option);
  fail(cudaErrorNotSupported, instruction.option == 0 ? "the instruction " : "the operand ",
       rest.substr(0, rest.find_first_of(" \t\n,;]}")), " is unknown");
}

Decoders all_but_the_reals() {
  Decoders all;
  for (Decoders (*family)() : {integer_instructions, bit_instructions, comparison_instructions, memory_instructions,
                               control_instructions, collective_instructions})
    all.merge(family());
  return all;
}

Decoder decoder_of(const Statement& statement) {
  static const auto* const reals = new Decoders(real_instructions());
  static const auto* const others = new Decoders(all_but_the_reals());
  static const auto* const halves = new Decoders(half_instructions());
  const Decoders& family = has_half_type(statement)                                         ? *halves
                           : statement.has_real_type() && reals->contains(statement.opcode) ? *reals
                                                                                            : *others;
  const auto found = family.find(statement.opcode);
  return found != family.end() ? found->second : nullptr;
}

}  // namespace

Instruction decode(Statement statement) {
  Instruction& instruction = statement.instruction;
  const bool knows_operands = statement.unknown_operand.empty();
  if (const Decoder decoder = decoder_of(statement); decoder != nullptr && knows_operands)
    instruction.run = decoder(statement);
  if (instruction.run == nullptr || !statement.modifiers.empty()) {
    instruction.run = refuse;
    instruction.option =
        knows_operands ? 0 : static_cast<unsigned>(statement.unknown_operand.data() - instruction.text.data());
  }
  return std::move(instruction);
}

}  // namespace heddle::interpreter
