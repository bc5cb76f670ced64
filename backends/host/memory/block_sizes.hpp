// The sizes of the blocks in which loops and copies go through memory. None of them may decide the order of a sum.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include <heddle/machine/topology.hpp>

namespace heddle::detail::host {

struct BlockSizes {
  /// The bounds keep a virtual machine's invented cache from mattering much.
  explicit constexpr BlockSizes(const CacheSizes& caches)
      : copy_tile_bytes(within(caches.first, 16 << 10, 128 << 10)),
        transposed_tile_bytes(within(caches.second / 4, 32 << 10, 512 << 10)),
        uncached_copy_bytes(within(caches.last / 2, 4 << 20, 64 << 20)),
        scan_term_bytes(within(caches.second / 2, 64 << 10, 1 << 20)),
        scan_iterations(scan_term_bytes / 16) {}

  std::size_t copy_tile_bytes;
  std::size_t transposed_tile_bytes;  ///< Its source, its buffer and its destination are in cache together.
  std::size_t uncached_copy_bytes;    ///< From this size a copy's two ends do not fit in cache, so it writes past it.
  std::size_t scan_term_bytes;        ///< The most that the listed terms of a scan's tile take.
  std::size_t scan_iterations;        ///< A tile's data, at 32 bytes an iteration, is still near for the second pass.

 private:
  static constexpr std::size_t within(std::size_t bytes, std::size_t least, std::size_t most) {
    return std::bit_floor(std::clamp(bytes, least, most));
  }
};

inline const BlockSizes& block_sizes() {
  static const BlockSizes sizes(this_machine().caches);
  return sizes;
}

}  // namespace heddle::detail::host
