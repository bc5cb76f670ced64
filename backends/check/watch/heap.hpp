// The device's memory, and the cells that shadow it.
//
// All of it lies in one reserved range, so that one comparison tells it from the host's. A page has no cells until part
// of it is touched, and then one for each unit of the smallest access so far.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include <heddle/backends/check/report/places.hpp>
#include <heddle/backends/check/watch/hook_state.hpp>
#include <heddle/backends/gpu/memory_space.hpp>

namespace heddle::detail::check {

inline constexpr int device_count = 2;

/// One allocation.
struct Region {
  Extent extent{};
  gpu::MemoryKind kind = gpu::MemoryKind::device;
  int device = -1;           ///< The only one that may touch it, if any.
  bool is_internal = false;  ///< The engine's own, or a block's shared memory.
  bool is_freed = false;
  std::string label{};
  std::size_t element_bytes = 0;  ///< 0 unless it is a View's.
  std::vector<std::size_t> strides{};
  Trace freed_at{};

  /// Its label, and the element at an address.
  std::string name(std::uintptr_t address) const;
};

/// Fills memory with what a read of unwritten memory finds: NaN, or a large negative number.
void poison(Extent extent);
bool is_poison(Extent extent);

class Heap {
 public:
  /// Reserves addresses, and sets `arena`. There is one for each process, which is never destroyed.
  Heap();

  /// Null if there are no addresses left. The memory cannot be used until it is opened.
  void* allocate(gpu::MemoryKind kind, std::size_t bytes, int home = -1);
  /// Makes part of an allocation usable, and unwritten. It may be opened again.
  Region& open(Extent extent, bool is_internal);
  /// The addresses are not used again until many more have been freed.
  void free(void* data, Trace freed_at);

  /// Whether the program has memory of any other device.
  bool has_memory_beside(int device) const { return regions_on_[0] + regions_on_[1] != regions_on_[device]; }

  /// The region that holds all of the extent, which must start in the arena. Needs no lock.
  Region* holder(Extent extent) const {
    Region* const region = page_at(extent.start).region;
    const bool inside = region != nullptr && region->extent.holds(extent.start) &&
                        extent.bytes <= region->extent.start + region->extent.bytes - extent.start;
    return inside ? region : nullptr;
  }
  /// The region, freed or not, that an address in the arena is meant for. Null if there is none.
  const Region* nearest(std::uintptr_t address) const;

  /// Calls visit(cell, the bytes that it stands for) for an extent that the region holds.
  template <class Visit>
  void for_cells(const Region& region, Extent extent, const Visit& visit) {
    for_pages(region, extent, [&](Page& page, Extent in_use, Extent part) {
      if (page.cells == nullptr && part.bytes == in_use.bytes && part.bytes > 16) return visit(page.whole, part);
      const int shift = std::countr_zero(part.start | part.bytes | in_use.bytes | 8);
      if (page.cells == nullptr || shift < page.shift) divide(page, in_use, shift);
      const std::size_t unit = std::size_t{1} << page.shift;
      ShadowCell* cell = page.cells + ((part.start - in_use.start) >> page.shift);
      for (std::size_t done = 0; done < part.bytes; done += unit) visit(*cell++, Extent{part.start + done, unit});
    });
  }
  /// Makes the extent unwritten again.
  void wipe(const Region& region, Extent extent);
  /// Keeps only whether each cell was written, so that stamps can start again.
  void forget_accesses();

 private:
  static constexpr std::size_t page_size = 4096;
  struct Page {
    Region* region;
    ShadowCell* cells;
    ShadowCell whole;  ///< Stands for all of the page while it has no cells.
    int shift;
  };
  /// Addresses around a region, whose size is a power of two.
  struct Slot {
    std::size_t bytes;
    Region region;
  };

  Page& page_at(std::uintptr_t address) const { return pages_[(address - arena.memory.start) / page_size]; }

  /// Calls visit(page, the region's part of it, the extent's part of it).
  template <class Visit>
  void for_pages(const Region& region, Extent extent, const Visit& visit) {
    const std::uintptr_t end = extent.start + extent.bytes, region_end = region.extent.start + region.extent.bytes;
    for (std::uintptr_t at = extent.start, next = 0; at < end; at = next) {
      const std::uintptr_t start = at / page_size * page_size;
      next = start + page_size;
      visit(page_at(at), Extent{start, std::min(next, region_end) - start}, Extent{at, std::min(next, end) - at});
    }
  }

  void divide(Page& page, Extent in_use, int shift);
  static void drop_cells(Page& page);
  void close(Region& region);
  Slot& slot_at(std::uintptr_t address);

  Page* pages_ = nullptr;
  std::size_t used_ = 0;
  std::array<std::size_t, device_count> regions_on_{};  ///< The program's, that are open.
  std::map<std::uintptr_t, Slot> slots_;
  std::array<std::deque<std::uintptr_t>, 64> freed_;  ///< Slots of each size, the oldest first.
};

}  // namespace heddle::detail::check
