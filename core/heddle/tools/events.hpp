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

/// Whether a tool has yet to be told of this launch. A driver starts with `if (awaits(call)) return report_kernel(call,
/// device, itself)`, which calls the driver again, and this is then false. So with no tool a launch pays one branch,
/// and has nothing to undo when it ends.
inline bool awaits(const Call& call) { return __builtin_expect(listening(), false) && is_unreported_kernel(call); }
[[gnu::cold]] void report_kernel(const Call& call, std::uint32_t device, Work launch);

[[gnu::cold]] void report_fence(Label label, std::uint32_t device, Work wait);
/// Reports the fence that Kokkos makes when it frees memory, without waiting.
void report_fence_of_free();

[[gnu::cold]] void report_allocation(const char* space, Label label, const void* data, std::size_t bytes);
/// To be called before the memory can be given to anyone else.
[[gnu::cold]] void report_free(const char* space, Label label, const void* data, std::size_t bytes);

}  // namespace heddle::detail::tools
