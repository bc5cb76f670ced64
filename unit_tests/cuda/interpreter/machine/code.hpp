// Decoded PTX, in the form that threads run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "machine/memory.hpp"

namespace heddle::interpreter {

/// The registers that every function has before its own.
namespace registers {
enum : std::uint32_t {
  zero,
  frame,  ///< The address of the function's local variables and parameters.
  sink,   ///< Takes a result that is not wanted.
  thread_index,
  block_size = thread_index + 3,
  block_index = block_size + 3,
  grid_size = block_index + 3,
  lane = grid_size + 3,
  warp,
  lanes_equal,
  lanes_below,
  lanes_up_to,
  lanes_above,
  lanes_from,
  dynamic_shared_bytes,
  fixed_count,
};
}  // namespace registers

/// A register's value plus a constant. That covers numbers, symbols and addresses, and since only the lowest bit of a
/// predicate counts, adding 1 negates it.
struct Operand {
  std::uint32_t in_register = registers::zero;
  std::uint32_t bytes = 0;  ///< Of the variable, if it is the address of a parameter.
  Word plus = 0;
};

class Thread;
struct Instruction;
using Handler = void (*)(Thread& thread, const Instruction& instruction);

struct Instruction {
  const Operand& operator[](std::size_t k) const { return operands[k]; }

  Handler run = nullptr;
  Operand guard = {.plus = 1};
  std::vector<Operand> operands = {};                   ///< In the order written, with vectors spelled out.
  Operand second_result = {registers::sink};            ///< What follows a `|`.
  unsigned option = 0;                                  ///< Its meaning is the handler's.
  bool is_read_only = false;                            ///< A load through the cache that is not coherent.
  mutable const Allocation* last_allocation = nullptr;  ///< Is likely to hold its next address too.
  std::string_view text = {};
};

struct Function {
  /// Decodes it, if that is not yet done. A program has many functions, and runs few.
  Function& ready() {
    if (decode) *this = decode();
    return *this;
  }
  Word address() { return address_in(Window::code, reinterpret_cast<Word>(this)); }

  std::string_view name = {};
  std::function<Function()> decode = {};  ///< Empty once it is decoded, or if it is only declared.

  std::vector<Operand> parameters = {}, results = {};
  std::vector<Instruction> code = {};
  std::uint32_t register_count = registers::fixed_count;
  Word frame_bytes = 0;

  // Of a kernel.
  Word parameter_bytes = 0, static_shared_bytes = 0;
  Word most_threads = 1024;
};

}  // namespace heddle::interpreter
