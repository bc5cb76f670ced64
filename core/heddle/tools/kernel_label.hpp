// What messages and reports call a kernel.
#pragma once

#include <heddle/base/call.hpp>
#include <heddle/base/macros.hpp>

namespace heddle::detail {

/// The short name of a pattern's functor, which lasts for ever. Empty for any other call, and without RTTI.
[[gnu::cold]] const char* functor_name(const char* call_name, const void* kernel_type);

/// The call's label, or else its functor's name. Finding that takes a lock, so do not call this on every launch.
HEDDLE_FORCEINLINE_FUNCTION Label label_of(const Call& call) {
  HEDDLE_DETAIL_ON_HOST_PASS((if (call.label.ends_at(0)) return functor_name(call.name, call.kernel_type);))
  return call.label;
}

}  // namespace heddle::detail
