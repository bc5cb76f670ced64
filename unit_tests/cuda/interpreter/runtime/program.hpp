// The kernels and variables of a program, by the addresses under which its host code knows them.
#pragma once

#include "machine/code.hpp"
#include "ptx/function_parser.hpp"

namespace heddle::interpreter {

struct Kernel {
  Function* function;
  int architecture;
  Word most_dynamic_shared_bytes;
};

/// As the current device has them. These fail if nvcc's pass for the device did not make it.
Kernel& find_kernel(const void* host_address);
Symbol find_variable(const void* host_address);

}  // namespace heddle::interpreter
