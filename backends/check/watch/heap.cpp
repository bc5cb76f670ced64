#include <heddle/backends/check/watch/heap.hpp>

#include <cstring>
#include <numeric>

#include <heddle/base/error.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/memory/pages.hpp>

namespace heddle::detail::check {

constinit Arena arena = {};

namespace {

constexpr std::uint64_t poison_word = 0xFFFADEAD'FFFADEAD;
/// Unused addresses on each side of a region, at least. A multiple of every system's page.
constexpr std::size_t least_gap = 64 << 10;
/// How many freed slots of a size wait, and how many addresses they may take.
constexpr std::size_t most_quarantined = 1024, most_quarantined_bytes = std::size_t{4} << 30;

bool is_counted(const Region& region) { return region.device >= 0 && !region.is_internal && region.extent.bytes != 0; }
char* pointer_to(std::uintptr_t address) { return reinterpret_cast<char*>(address); }
char poison_at(std::uintptr_t address) { return reinterpret_cast<const char*>(&poison_word)[address % 8]; }
ShadowCell* mapped_cells(std::uintptr_t address, int shift) {
  return arena.cells[shift] + ((address - arena.memory.start) >> shift);
}

}  // namespace

std::string Region::name(std::uintptr_t address) const {
  std::string text = (element_bytes != 0 ? "View \"" : "the allocation \"") + label + '"';
  const auto offset = static_cast<std::ptrdiff_t>(address - extent.start);
  if (element_bytes == 0 || !extent.holds(address)) {
    const auto unit = static_cast<std::ptrdiff_t>(std::max<std::size_t>(element_bytes, 1));
    return text + (element_bytes != 0 ? ", element " : ", byte ") +
           std::to_string((offset < 0 ? offset - unit + 1 : offset) / unit) + " of " +
           std::to_string(extent.bytes / unit);
  }
  std::vector<std::size_t> order(strides.size()), index(strides.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](std::size_t r) { return strides[r]; });
  std::size_t left = offset / element_bytes;
  for (const std::size_t r : order) {
    if (strides[r] == 0) continue;
    index[r] = left / strides[r];
    left %= strides[r];
  }
  for (std::size_t r = 0; r < index.size(); ++r) text += (r == 0 ? ", element (" : ", ") + std::to_string(index[r]);
  return index.empty() ? text : text + ')';
}

void poison(Extent extent) {
  std::uintptr_t at = extent.start;
  const std::uintptr_t end = at + extent.bytes;
  for (; at < end && at % 8 != 0; ++at) *pointer_to(at) = poison_at(at);
  for (; at + 8 <= end; at += 8) std::memcpy(pointer_to(at), &poison_word, 8);
  for (; at < end; ++at) *pointer_to(at) = poison_at(at);
}

bool is_poison(Extent extent) {
  for (std::uintptr_t at = extent.start; extent.holds(at); ++at) {
    if (*pointer_to(at) != poison_at(at)) return false;
  }
  return true;
}

Heap::Heap() {
  const std::size_t wanted = std::clamp<std::size_t>(std::bit_ceil(physical_memory_bytes()) * 8, 1UL << 34, 1UL << 40);
  for (std::size_t bytes = wanted; bytes >= std::size_t{1} << 26; bytes /= 2) {
    const std::size_t cells = bytes + bytes / 2 + bytes / 4 + bytes / 8;
    char* const mapping =
        map_sparse_pages(huge_page_bytes + bytes + cells * sizeof(ShadowCell) + bytes / page_size * sizeof(Page));
    if (mapping == nullptr) continue;
    arena.memory = {round_up(address_of(mapping), huge_page_bytes), bytes};
    auto* next = reinterpret_cast<ShadowCell*>(arena.memory.start + bytes);
    for (int shift = 0; shift < 4; ++shift) arena.cells[shift] = std::exchange(next, next + (bytes >> shift));
    pages_ = reinterpret_cast<Page*>(next);
    return;
  }
  fail(
      {"Check cannot reserve addresses for its detector. Lift the limit on virtual memory, or run with "
       "--heddle-check-detect=no"});
}

void* Heap::allocate(gpu::MemoryKind kind, std::size_t bytes, int home) {
  if (bytes > arena.memory.bytes) return nullptr;
  const std::size_t gap = std::max(least_gap, std::bit_floor(bytes) / 4), size = std::bit_ceil(bytes + 2 * gap);
  auto& waiting = freed_[std::countr_zero(size)];
  const std::size_t fresh = round_up(used_, gap);
  const bool has_room = fresh + size <= arena.memory.bytes;
  std::uintptr_t start = arena.memory.start + fresh;
  if (waiting.size() > std::clamp<std::size_t>(most_quarantined_bytes / size, 1, most_quarantined) ||
      (!has_room && !waiting.empty())) {
    start = waiting.front();
    waiting.pop_front();
  } else if (has_room) {
    used_ = fresh + size;
  } else {
    return nullptr;
  }
  slots_[start] = {size, {.extent = {start + gap, 0}, .kind = kind, .device = home}};
  return pointer_to(start + gap);
}

Region& Heap::open(Extent extent, bool is_internal) {
  Region& region = slot_at(extent.start).region;
  close(region);
  region.extent = extent;
  region.is_internal = is_internal;
  if (is_counted(region)) ++regions_on_[region.device];
  for_pages(region, extent, [&](Page& page, Extent, Extent) { page = {&region, nullptr, {never_written, {}}, 0}; });
  if (extent.bytes >= 4 * huge_page_bytes) {  // Pays for itself in fewer faults, and is a small part of the size.
    prefer_huge_pages(pointer_to(extent.start), extent.bytes);
    for (const int shift : {2, 3})
      prefer_huge_pages(reinterpret_cast<char*>(mapped_cells(extent.start, shift)),
                        (extent.bytes >> shift) * sizeof(ShadowCell));
  }
  poison(extent);
  return region;
}

void Heap::free(void* data, Trace freed_at) {
  const auto& [start, slot] = *std::prev(slots_.upper_bound(address_of(data)));
  Region& region = slot_at(start).region;
  close(region);
  discard_pages(pointer_to(start), slot.bytes);
  region.is_freed = true;
  region.freed_at = std::move(freed_at);
  freed_[std::countr_zero(slot.bytes)].push_back(start);
}

void Heap::close(Region& region) {
  if (is_counted(region)) --regions_on_[region.device];
  unsigned mapped_shifts = 0;
  for_pages(region, region.extent, [&](Page& page, Extent, Extent) {
    if (region.is_internal)
      drop_cells(page);
    else if (page.cells != nullptr)
      mapped_shifts |= 1U << page.shift;
    page = {};
  });
  const std::size_t bytes = round_up(region.extent.bytes, least_gap);
  for (int shift = 0; shift < 4; ++shift) {
    if ((mapped_shifts >> shift & 1) != 0)
      discard_pages(reinterpret_cast<char*>(mapped_cells(region.extent.start, shift)),
                    (bytes >> shift) * sizeof(ShadowCell));
  }
}

Heap::Slot& Heap::slot_at(std::uintptr_t address) { return std::prev(slots_.upper_bound(address))->second; }

const Region* Heap::nearest(std::uintptr_t address) const {
  const auto after = slots_.upper_bound(address);
  if (after == slots_.begin()) return nullptr;
  const auto& [start, slot] = *std::prev(after);
  return address - start < slot.bytes ? &slot.region : nullptr;
}

/// The engine's cells are kept where the quick path does not find them, since it orders accesses by iteration.
void Heap::divide(Page& page, Extent in_use, int shift) {
  const std::size_t count = in_use.bytes >> shift;
  ShadowCell* const cells = page.region->is_internal ? new ShadowCell[count] : mapped_cells(in_use.start, shift);
  for (std::size_t i = 0; i < count; ++i)
    cells[i] = page.cells != nullptr ? page.cells[i >> (page.shift - shift)] : page.whole;
  drop_cells(page);
  page.cells = cells;
  page.shift = shift;
}

void Heap::drop_cells(Page& page) {
  if (page.region->is_internal)
    delete[] page.cells;
  else if (page.cells != nullptr)
    discard_pages(reinterpret_cast<char*>(page.cells), (page_size >> page.shift) * sizeof(ShadowCell));
  page.cells = nullptr;
}

void Heap::wipe(const Region& region, Extent extent) {
  for_pages(region, extent, [&](Page& page, Extent in_use, Extent part) {
    if (part.bytes == in_use.bytes) drop_cells(page);
  });
  for_cells(region, extent, [](ShadowCell& cell, Extent) { cell = {never_written, {}}; });
  poison(extent);
}

void Heap::forget_accesses() {
  for (auto& [start, slot] : slots_) {
    if (slot.region.is_freed) continue;
    for_cells(slot.region, slot.region.extent, [](ShadowCell& cell, Extent) {
      cell = {std::min(cell.write, written_long_ago), {}};
    });
  }
}

}  // namespace heddle::detail::check
