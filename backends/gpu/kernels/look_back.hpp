// How the tiles of a single-pass scan learn the total of all earlier tiles.
//
// Totals are published in levels: one for each tile, one for each warp_size of those, and so on. A tile's number,
// written in that base, says how many entries of each level precede it. So a tile always joins the same entries in the
// same order, whatever the timing, and floating-point scans give the same bits from run to run. No entry waits for
// another of its own level, so there is no chain through the tiles.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/backends/gpu/launch.hpp>
#include <heddle/backends/gpu/teams/groups.hpp>
#include <heddle/base/atomic.hpp>

namespace heddle::detail::gpu {

/// A published value. Each 4 bytes of it share one atomic word with the launch's number, its epoch, so that it needs no
/// flag and no fence, and what earlier launches left needs no clearing.
template <class T>
struct PublishedTotal {
  static constexpr std::size_t words = (sizeof(T) + 3) / 4;

  HEDDLE_FORCEINLINE_FUNCTION void publish(const T& value, unsigned epoch) {
    std::uint32_t parts[words] = {};
    __builtin_memcpy(parts, static_cast<const void*>(&value), sizeof(T));
    for (std::size_t w = 0; w < words; ++w) heddle::atomic_store(&tagged[w], std::uint64_t{epoch} << 32 | parts[w]);
  }

  HEDDLE_FORCEINLINE_FUNCTION void await(T& value, unsigned epoch) const {
    std::uint32_t parts[words];
    for (bool whole = false; !whole;) {
      whole = true;
      for (std::size_t w = 0; w < words; ++w) {
        const std::uint64_t word = heddle::atomic_load(&tagged[w]);
        whole = whole && word >> 32 == epoch;
        parts[w] = static_cast<std::uint32_t>(word);
      }
      if (!whole) simt::pause();
    }
    __builtin_memcpy(static_cast<void*>(&value), parts, sizeof(T));
  }

  std::uint64_t tagged[words];
};

/// Called by a whole warp. Publishes a tile's total, and gives the first thread the join of all earlier tiles.
template <class Reduction, class T>
HEDDLE_FORCEINLINE_FUNCTION T look_back(const Reduction& reduction, const ScanPlan& plan, unsigned tile, unsigned epoch,
                                        T total) {
  const WarpPart warp = WarpPart::warp();  // With a constant width, the lanes of each step would each hold a register.
  auto* level = reinterpret_cast<PublishedTotal<T>*>(plan.tagged);
  T before = gpu::identity_of(reduction);
  bool ends_entry = true;  // Whether this tile is the last of its entry at this level, whose value is then `total`.
  for (unsigned entries = plan.tiles;; level += entries, entries /= warp_size(), tile /= warp_size()) {
    if (ends_entry && warp.rank() == 0) level[tile].publish(total, epoch);
    if (tile == 0) return before;

    const unsigned digit = tile % warp_size();
    T earlier = gpu::identity_of(reduction);
    if (warp.rank() < digit) level[tile - digit + warp.rank()].await(earlier, epoch);
    warp.fold(reduction, earlier);

    ends_entry = ends_entry && digit == warp_size() - 1;
    if (ends_entry) {
      const T own = total;
      total = earlier;
      reduction.join(&total, &own);
    }
    reduction.join(&earlier, &before);
    before = earlier;
  }
}

}  // namespace heddle::detail::gpu
