#include <heddle/containers/memory_pool/shape.hpp>

#include <algorithm>
#include <bit>
#include <climits>
#include <ostream>

#include <heddle/base/error.hpp>

namespace heddle::detail::memory_pool {
namespace {

constexpr std::uint64_t usual_least_block = 64, usual_greatest_block = 4096, usual_superblock = 1 << 20;
constexpr std::uint64_t greatest_superblock = std::uint64_t{1} << 31, greatest_capacity = std::uint64_t{1} << 60;
/// A pool that is given no size of superblock has at least this many if it can, so that it holds many sizes at once.
constexpr std::uint64_t enough_superblocks = 32;

std::uint64_t checked_bytes(const char* what, Number bytes, std::uint64_t most) {
  if (bytes.negative() || bytes.as() > most)
    fail({"MemoryPool: ", what, " is ", bytes, " bytes, but it must be from 0 to ", most});
  return bytes.as();
}

/// 0 stands for a size that was not given.
void require_order(const char* small, std::uint64_t small_bytes, const char* large, std::uint64_t large_bytes) {
  if (large_bytes == 0 || small_bytes <= large_bytes) return;
  fail({"MemoryPool: ", small, " (", small_bytes, " bytes) is larger than ", large, " (", large_bytes, " bytes)"});
}

unsigned exponent_for(std::uint64_t bytes) { return static_cast<unsigned>(std::countr_zero(std::bit_ceil(bytes))); }

}  // namespace

PoolShape choose_shape(Number capacity, Number least_block, Number greatest_block, Number superblock) {
  constexpr const char* names[] = {"the least block", "the greatest block", "a superblock", "the capacity"};
  const std::uint64_t given[] = {checked_bytes(names[0], least_block, greatest_superblock),
                                 checked_bytes(names[1], greatest_block, greatest_superblock),
                                 checked_bytes(names[2], superblock, greatest_superblock),
                                 checked_bytes(names[3], capacity, greatest_capacity)};
  for (int large = 1; large < 4; ++large) {
    for (int small = 0; small < large; ++small) require_order(names[small], given[small], names[large], given[large]);
  }
  std::uint64_t least = given[0], greatest = given[1], super = given[2], total = given[3];
  if (total == 0) return {};

  // The capacity is a multiple of `unit`. Programs that size a pool tightly rely on this rounding, which is Kokkos'.
  const std::uint64_t usual_unit = least == 0 ? std::max(usual_superblock, greatest) : greatest_superblock;
  const std::uint64_t unit = std::bit_ceil(super != 0 ? super : std::min(total, usual_unit));
  total = (total + unit - 1) / unit * unit;
  if (greatest == 0) greatest = least == 0 ? std::min(usual_greatest_block, unit) : unit;
  if (least == 0) least = std::min(usual_least_block, greatest);
  if (super == 0)
    super = std::max(greatest, std::min({unit, usual_superblock, std::bit_floor(total / enough_superblocks)}));

  const std::uint64_t count = total >> exponent_for(super);
  if (count > INT_MAX) fail({"MemoryPool: the capacity needs ", count, " superblocks, but the most is ", INT_MAX});
  return {exponent_for(least), exponent_for(greatest), exponent_for(super), static_cast<unsigned>(count)};
}

PoolUsage usage_of(const PoolShape& shape, const State* states) {
  PoolUsage usage{};
  if (shape.superblocks == 0) return usage;
  usage.capacity_superblocks = shape.superblocks;
  usage.capacity_bytes = usage.capacity_superblocks << shape.superblock;
  usage.superblock_bytes = std::size_t{1} << shape.superblock;
  usage.max_block_bytes = std::size_t{1} << shape.greatest_block;
  usage.min_block_bytes = std::size_t{1} << shape.least_block;
  for (unsigned k = 0; k < shape.superblocks; ++k) {
    const std::size_t used = count_of(states[k]), block = block_of(states[k]);
    if (used == 0) continue;
    ++usage.consumed_superblocks;
    usage.consumed_blocks += used;
    usage.consumed_bytes += used << block;
    usage.reserved_blocks += (usage.superblock_bytes >> block) - used;
    usage.reserved_bytes += usage.superblock_bytes - (used << block);
  }
  return usage;
}

void print(std::ostream& out, const PoolShape& shape, const State* states) {
  const PoolUsage usage = usage_of(shape, states);
  out << "MemoryPool: " << usage.consumed_superblocks << " of " << usage.capacity_superblocks << " superblocks of "
      << usage.superblock_bytes << " bytes are in use\n";
  for (unsigned k = 0; k < shape.superblocks; ++k) {
    const unsigned used = count_of(states[k]), block = block_of(states[k]);
    if (used == 0) continue;
    out << "  superblock " << k << ": " << used << " of " << (usage.superblock_bytes >> block) << " blocks of "
        << (1U << block) << " bytes\n";
  }
}

}  // namespace heddle::detail::memory_pool
