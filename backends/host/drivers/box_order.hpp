// Runs a thread's part of a box in rows or in small blocks, whichever proves faster.
//
// A kernel that reads across its rows, as a transpose does, uses one element of each cache line in a row. If the stride
// is a power of two, those lines have left the cache before the next row needs them.
#pragma once

#include <cstdint>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/ticks.hpp>

namespace heddle::detail::host {

/// Whether a run of that many points is long enough for a trial to cost little.
bool may_use_blocks(const BoxShape& box, std::uint64_t points);

/// Runs the points [first, last) of a box with no tiles, which is the kernel's walker. Says whether blocks won.
bool run_in_best_order(const Kernel& kernel, const BoxShape& box, std::uint64_t first, std::uint64_t last,
                       std::uint64_t (*clock)() = ticks);

}  // namespace heddle::detail::host
