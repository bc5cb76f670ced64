// A call of the library, as its error messages and tools name it.
#pragma once

#include <heddle/base/label.hpp>

namespace heddle::detail {

/// Never instantiated as an object: its type_info names a kernel that has no label, as "Functor/Tag". Slash marks where
/// the two names meet.
template <class Functor, class Slash, class Tag>
struct KernelType {};
struct Slash;

struct Call {
  const char* name;
  Label label;
  const void* kernel_type = nullptr;  ///< The type_info of a KernelType, where there is RTTI.
  bool into_variable = false;         ///< The result is a variable, not a View, so the call waits for it.
};

}  // namespace heddle::detail
