// How the compiled library reports its own work. Each function is for use where `listening()` is true.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/base/call.hpp>
#include <heddle/base/function_ref.hpp>
#include <heddle/tools/interface.hpp>

namespace heddle::detail::tools {

using Tools::Experimental::DeviceType;

using Work = FunctionRef<>;

bool is_unreported_kernel(const Call& call);

/// A driver starts with `if (awaits(call)) return report_kernel(call, device, itself)`. This is false the second time,
/// so with no tool a launch pays one branch, and has nothing to undo when it ends.
inline bool awaits(const Call& call) { return __builtin_expect(listening(), false) && is_unreported_kernel(call); }
[[gnu::cold]] void report_kernel(const Call& call, std::uint32_t device, Work launch);

[[gnu::cold]] void report_fence(Label label, std::uint32_t device, Work wait);
/// Freed memory is not reused under earlier work, which Kokkos ensures by a fence. This shows one, and does not wait.
void report_fence_of_free();

[[gnu::cold]] void report_allocation(const char* space, Label label, const void* data, std::size_t bytes);
/// To be called before the memory can be given to anyone else.
[[gnu::cold]] void report_free(const char* space, Label label, const void* data, std::size_t bytes);

}  // namespace heddle::detail::tools
