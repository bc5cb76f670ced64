#include <heddle/space/block_cache.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <mutex>

#include <heddle/base/rounding.hpp>
#include <heddle/space/machine/placement.hpp>

namespace heddle::detail {
namespace {

/// Has no destructor to run, so blocks can be freed while the program exits.
struct Cache {
  std::mutex mutex;
  std::array<Block, 32> blocks;  ///< Oldest first.
  std::size_t count = 0, cached = 0, limit = 0, in_use = 0, most_in_use = 0;

  Block remove(std::size_t index) {
    const Block block = blocks[index];
    std::shift_left(blocks.begin() + index, blocks.begin() + count, 1);
    --count;
    cached -= block.bytes;
    return block;
  }

  void drop_oldest() {
    const Block block = remove(0);
    unmap_pages(block.start, block.bytes);
  }

  void shrink_to(std::size_t bytes) {
    while (cached > bytes) drop_oldest();
  }

  /// The newest block that wastes at most a 32nd: it is the likeliest to be in the processor's cache.
  Block reuse(std::size_t bytes) {
    for (std::size_t i = count; i-- > 0;) {
      if (blocks[i].bytes >= bytes && blocks[i].bytes - bytes <= bytes / 32) return remove(i);
    }
    return {};
  }
};
constinit Cache cache;

}  // namespace

Block take_block(std::size_t bytes) {
  if (bytes > PTRDIFF_MAX) return {};
  bytes = round_up(bytes, page_bytes());
  const std::scoped_lock lock(cache.mutex);
  Block block = cache.reuse(bytes);
  if (block.start == nullptr) {
    cache.shrink_to(cache.most_in_use - std::min(cache.most_in_use, cache.in_use + bytes));
    block = {map_huge_pages(bytes), bytes, true};
    if (block.start == nullptr) return {};
  }
  cache.in_use += block.bytes;
  cache.most_in_use = std::max(cache.most_in_use, cache.in_use);
  return block;
}

void return_block(Block block) {
  const std::scoped_lock lock(cache.mutex);
  cache.in_use -= block.bytes;
  if (block.bytes > cache.limit) {
    unmap_pages(block.start, block.bytes);
    return;
  }
  cache.shrink_to(cache.limit - block.bytes);
  if (cache.count == cache.blocks.size()) cache.drop_oldest();
  cache.blocks[cache.count++] = {block.start, block.bytes, false};
  cache.cached += block.bytes;
}

void limit_block_cache(std::size_t bytes) {
  const std::scoped_lock lock(cache.mutex);
  cache.limit = bytes;
  cache.shrink_to(bytes);
}

std::size_t block_cache_limit() {
  const std::scoped_lock lock(cache.mutex);
  return cache.limit;
}

std::size_t default_block_cache_limit() {
  return block_cache_room(this_machine(), share_of(this_machine(), this_process()), physical_memory_bytes());
}

std::size_t block_cache_bytes() {
  const std::scoped_lock lock(cache.mutex);
  return cache.cached;
}

bool empty_block_cache() {
  const std::scoped_lock lock(cache.mutex);
  const bool had_any = cache.count > 0;
  cache.shrink_to(0);
  return had_any;
}

}  // namespace heddle::detail
