// A kernel, as the emulated device knows it.
#pragma once

#include <cstdint>

namespace heddle::detail::check {

inline constexpr std::uint64_t no_iteration = ~std::uint64_t{0};

/// What a GpuKernel's `function` points at. It is a variable, because a linker may merge functions with the same code.
struct KernelEntry {
  /// Runs the current thread, and those that `next_thread` gives after it. True if it changed its functor.
  bool (*run)(const void* body, const void* functor);
  /// For reports: sets the indices of an iteration if they are known, and gives their number.
  int (*point_of)(const void* body, std::uint64_t iteration, long long* point);
};

}  // namespace heddle::detail::check
