#include "instructions/decode.hpp"

#include "instructions/families.hpp"
#include "machine/fault.hpp"

namespace heddle::interpreter {
namespace {

void refuse(Thread& /*thread*/, const Instruction& instruction) {
  fail(cudaErrorNotSupported, "the instruction ", instruction.text.substr(0, instruction.text.find_first_of(" \t\n")),
       " is unknown, or has an operand that is");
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
  const Decoders& family = statement.has_real_type() && reals->contains(statement.opcode) ? *reals : *others;
  const auto found = family.find(statement.opcode);
  return found != family.end() ? found->second : nullptr;
}

}  // namespace

Instruction decode(Statement statement) {
  const Decoder decoder = decoder_of(statement);
  const Handler handler = decoder != nullptr ? decoder(statement) : nullptr;
  statement.instruction.run = handler != nullptr && statement.modifiers.empty() ? handler : refuse;
  return std::move(statement.instruction);
}

}  // namespace heddle::interpreter
