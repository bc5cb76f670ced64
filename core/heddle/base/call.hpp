// A call of the library, as its error messages and tools name it.
#pragma once

#include <heddle/base/label.hpp>

namespace heddle::detail {

/// Has a type_info for a kernel, and is never made. Tools get it, spelled "Functor/Tag", for want of a label.
template <class Functor, class Slash, class Tag>
struct KernelType {};
struct Slash;

struct Call {
  const char* name;
  Label label;
  const void* kernel_type = nullptr;  ///< The type_info of a KernelType, where there is RTTI.
  bool into_variable = false;         ///< A result is no View, so the call is complete when it returns.
};

}  // namespace heddle::detail
