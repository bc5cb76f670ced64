// How a thread on the host finds its counter in a pool.
#pragma once

#include <cstdint>

#include <heddle/base/error.hpp>
#include <heddle/memory/resource.hpp>

namespace heddle::detail::random {

/// A stream fills a cache line. Anyone may step word 0, atomically; word `WorkerState::family` is one worker's own.
inline constexpr std::uint64_t host_pitch = memory_alignment / sizeof(std::uint64_t);

/// The word that is the calling thread's own, or one past any pool if it has none.
/// Also marks the running launch: see WorkerState::keeps_place.
/// It is declared const, as `pthread_self` is, because one call serves a whole piece of a launch. With no argument to
/// load again, the compiler lifts it out of the kernel's loop.
[[gnu::const]] std::uint64_t own_place() noexcept;

/// The stream of a thread that has no counter of its own.
int shared_stream(int streams);

HEDDLE_FORCEINLINE_FUNCTION void check_stream(int stream, int streams) {
  if (stream >= 0 && stream < streams) return;
  fail({"get_state: a random pool of ", streams, " states has no state ", stream,
        streams == 0 ? "; give the pool a seed" : ""});
}

}  // namespace heddle::detail::random
