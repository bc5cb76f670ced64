// The instructions that the interpreter knows. Each function is in the file of its name.
#pragma once

#include <span>

#include "instructions/statement.hpp"

namespace heddle::interpreter {

Decoders integer_instructions();
/// These share opcodes with the integers', and are for statements with a floating-point type.
Decoders real_instructions();
Decoders bit_instructions();
Decoders comparison_instructions();
Decoders memory_instructions();
Decoders control_instructions();
Decoders collective_instructions();

/// Runs a function that PTX only declares, such as `vprintf`.
void system_call(Thread& thread, std::string_view name, std::span<const Operand> results,
                 std::span<const Operand> arguments);

}  // namespace heddle::interpreter
