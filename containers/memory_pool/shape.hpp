// The sizes of a MemoryPool, and the word that records the state of a superblock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>

#include <heddle/base/macros.hpp>
#include <heddle/base/number.hpp>

namespace heddle::detail::memory_pool {

/// Each size is a power of two, and is kept as its exponent.
struct PoolShape {
  unsigned least_block = 0, greatest_block = 0, superblock = 0;
  unsigned superblocks = 0;

  /// A superblock has a bit for each block of the least size, in words of 32.
  HEDDLE_FUNCTION unsigned words_for(unsigned block) const { return ((1U << (superblock - block)) + 31) / 32; }
};

/// From the arguments of MemoryPool's constructor.
PoolShape choose_shape(Number capacity, Number least_block, Number greatest_block, Number superblock);

/// From the lowest bit: a count of the blocks that are in use or reserved (32 bits), the exponent of their size (5),
/// and a version, which grows whenever the count falls. A superblock whose count is 0 may be given another size.
using State = std::uint64_t;
inline constexpr State one_fewer = (State{1} << 37) - 1;

HEDDLE_FORCEINLINE_FUNCTION unsigned count_of(State state) { return static_cast<unsigned>(state); }
HEDDLE_FORCEINLINE_FUNCTION unsigned block_of(State state) { return static_cast<unsigned>(state >> 32) % 32; }
/// For an empty superblock.
HEDDLE_FORCEINLINE_FUNCTION State with_block(State state, unsigned block) {
  return state >> 37 << 37 | State{block} << 32;
}

namespace exposed {
/// A superblock is consumed if any of its blocks is, and its other blocks are then reserved for that size.
struct PoolUsage {
  std::size_t capacity_bytes, superblock_bytes, max_block_bytes, min_block_bytes;
  std::size_t capacity_superblocks, consumed_superblocks;
  std::size_t consumed_blocks, consumed_bytes, reserved_blocks, reserved_bytes;
};
}  // namespace exposed
using exposed::PoolUsage;

/// The states are on the host.
PoolUsage usage_of(const PoolShape& shape, const State* states);
void print(std::ostream& out, const PoolShape& shape, const State* states);

}  // namespace heddle::detail::memory_pool
