// The collectives of the emulated device's warps and blocks, for the engine and for a program's own calls.
//
// A meeting is one collective operation in progress: its threads wait until all have arrived.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::detail::check {

/// A bit for each thread of a warp.
using Mask = std::uint64_t;

/// 32 or 64. It is set before the first kernel runs.
extern constinit int warp_width;

/// Threads meet only if they all come for the same kind.
enum class Collective : unsigned char { engine, sync, shuffle, vote };

/// What a thread brings to a meeting of the threads in `mask`. Its `to` gets the `from` of thread `source`.
struct Offer {
  bool goes_with(const Offer& other) const { return kind == other.kind && mask == other.mask && bytes == other.bytes; }

  Collective kind = Collective::engine;
  Mask mask = 0;
  bool vote = false;
  const void* from = nullptr;
  void* to = nullptr;
  std::size_t bytes = 0;
  unsigned source = 0;
};

struct Votes {
  Mask present, yes;
};

/// For the engine: a shuffle, or with no bytes a memory barrier.
void meet(Mask mask, const void* from, void* to, std::size_t bytes, unsigned source);
Votes meet(const Offer& offer);
/// The threads of the warp that come to this site together.
Mask active_lanes(int site);
/// A barrier of the block, which counts the true votes.
unsigned count_at_barrier(bool vote, int site);
/// Reports a mask that needs more than 32 bits, and gives those.
unsigned narrow_mask(Mask mask);

}  // namespace heddle::detail::check
