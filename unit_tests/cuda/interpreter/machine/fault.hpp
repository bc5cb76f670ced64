// How any part of the interpreter refuses something.
#pragma once

#include <driver_types.h>

#include <sstream>
#include <string>

namespace heddle::interpreter {

/// Becomes the result of a call to the CUDA runtime. The explanation, if there is one, goes to standard error.
struct Fault {
  cudaError_t code;
  std::string explanation = {};
};

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(cudaError_t code, Parts... parts) {
  std::ostringstream text;
  static_cast<void>((text << ... << parts));
  throw Fault{code, text.str()};
}

inline void require(bool valid, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!valid) throw Fault{otherwise};
}

}  // namespace heddle::interpreter
