// From a statement to the instruction that threads run.
#pragma once

#include "instructions/statement.hpp"

namespace heddle::interpreter {

/// An unknown instruction faults when a thread reaches it, so that one on a path that is never taken stops nothing.
Instruction decode(Statement statement);

}  // namespace heddle::interpreter
