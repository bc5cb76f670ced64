// How a thread on the host finds its counter in a pool.
#pragma once

#include <cstdint>

#include <heddle/base/error.hpp>
#include <heddle/memory/resource.hpp>

namespace heddle::detail::random {

/// The counters of one stream, which fill a cache line. Any thread may advance counter 0, atomically. Counter
/// `WorkerState::family` belongs to one worker, which needs no atomic.
inline constexpr std::uint64_t host_pitch = memory_alignment / sizeof(std::uint64_t);

/// The index of the calling thread's own counter, or UINT64_MAX if it has none. Also sets WorkerState::keeps_place. It
/// is declared const, as `pthread_self` is, so that the compiler can hoist it out of a kernel's loop: the result does
/// not change while a thread runs its part of a launch.
[[gnu::const]] std::uint64_t own_place() noexcept;

/// The stream of a thread that has no counter of its own.
int shared_stream(int streams);

HEDDLE_FORCEINLINE_FUNCTION void check_stream(int stream, int streams) {
  if (stream >= 0 && stream < streams) return;
  fail({"get_state: a random pool of ", streams, " states has no state ", stream,
        streams == 0 ? "; give the pool a seed" : ""});
}

}  // namespace heddle::detail::random
