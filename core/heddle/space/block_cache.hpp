// Large blocks of host memory, straight from the system, and a bounded cache of the freed ones.
#pragma once

#include <cstddef>

#include <heddle/space/pages.hpp>

namespace heddle::detail {

/// Aligned to a huge page.
struct Block {
  char* start = nullptr;
  std::size_t bytes = 0;
  bool untouched = false;  ///< New from the system, and so zero.
};

/// At least `bytes`; the start is null if the system has none to give.
Block take_block(std::size_t bytes);
void return_block(Block block);

/// The cache holds at most this many bytes. It also never lifts the total above the most that was in use at once.
void limit_block_cache(std::size_t bytes);
std::size_t block_cache_limit();
/// 1 GiB, or a 32nd of the machine's memory if that is less; less still on several NUMA nodes.
std::size_t default_block_cache_limit();
std::size_t block_cache_bytes();
/// Gives everything back to the system, and says whether there was anything.
bool empty_block_cache();

}  // namespace heddle::detail
