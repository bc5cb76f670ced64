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

/// For every statement that names a 16-bit floating-point type.
Decoders half_instructions();
bool has_half_type(const Statement& statement);

/// A comparison has a bit for each outcome that makes it true.
inline constexpr unsigned less = 1, equal = 2, greater = 4, unordered = 8;
/// 0 if the statement names no comparison.
unsigned take_outcomes(Statement& statement);
template <class T>
unsigned outcome_of(T a, T b) {
  return a < b ? less : a == b ? equal : a > b ? greater : unordered;
}

}  // namespace heddle::interpreter
