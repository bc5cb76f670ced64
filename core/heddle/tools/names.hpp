// The names under which tools see kernels and execution spaces.
#pragma once

#include <cstdint>
#include <string>

#include <heddle/base/call.hpp>

namespace heddle::detail::tools {

inline std::string text_of(Label label) { return {label.data(), label.size()}; }

/// The label, or else the functor's type and the work tag.
std::string kernel_name(const Call& call);

/// The execution space of a device word.
const char* space_name(std::uint32_t device);

}  // namespace heddle::detail::tools
