#include <heddle/memory/host_space.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

#include <heddle/base/rounding.hpp>
#include <heddle/machine/if_linked.hpp>
#include <heddle/memory/heap.hpp>
#include <heddle/memory/pages.hpp>

// Present when the program runs under a sanitizer that watches the heap, however this library was compiled.
extern "C" __attribute__((weak)) std::size_t __sanitizer_get_allocated_size(const volatile void*);  // NOLINT

namespace heddle {
namespace detail {
namespace {

/// Sanitizers get plain heap blocks of the exact size, so that they see overruns and use after free.
bool sanitized() {
  static const auto found = HEDDLE_DETAIL_IF_LINKED(__sanitizer_get_allocated_size);
  return found != nullptr;
}

/// Blocks of this size or more are mapped directly, as glibc's malloc would do. Doing it here tells us that the memory
/// is zero, and keeps the advice to use huge pages from outliving the block. Smaller blocks come from malloc, so that
/// the whole program can reuse them once they are freed.
constexpr std::size_t least_mapped_bytes = std::size_t{32} << 20;

/// Stands just before the data.
struct Header {
  char* start;
  std::size_t bytes;  ///< Below least_mapped_bytes if the memory came from malloc.
};

void* place(Header header, std::size_t offset, std::size_t alignment) {
  char* data = header.start + offset + sizeof(Header);
  data += -reinterpret_cast<std::uintptr_t>(data) % alignment;
  new (data - sizeof(Header)) Header{header};
  return data;
}

// Arrays that all began on a page boundary would compete for the same cache sets, and a load from one would wait for
// a store to another. So each starts at its own offset, both within a small page and across them.
constexpr std::size_t page = 4096, offsets = 16, offset_step = page + 23 * memory_alignment;

std::size_t next_offset() {
  static std::atomic<std::size_t> count{0};
  return count.fetch_add(1, std::memory_order_relaxed) % offsets * offset_step;
}

Memory try_allocate(Label /*label*/, std::size_t bytes, std::size_t alignment, const void* /*queue*/) {
  if (bytes > PTRDIFF_MAX) return {};
  if (sanitized()) {
    void* data = nullptr;
    return {posix_memalign(&data, alignment, bytes) == 0 ? data : nullptr, false};
  }
  const std::size_t padded = bytes + sizeof(Header) + alignment;
  const bool staggered = bytes >= (64 << 10);
  const std::size_t offset = staggered ? next_offset() : 0;
  if (const std::size_t heap_bytes = padded + (staggered ? page : 0); heap_bytes < least_mapped_bytes) {
    auto* const start = static_cast<char*>(take_from_heap(heap_bytes));
    if (start == nullptr) return {};
    // The offset counts from a page boundary, wherever malloc has put the block.
    const std::size_t skipped = staggered ? (offset - reinterpret_cast<std::uintptr_t>(start)) % page : 0;
    return {place({start, heap_bytes}, skipped, alignment), false};
  }
  const std::size_t mapped_bytes = round_up(std::max(padded + offset, least_mapped_bytes), page_bytes());
  unpin_heap(mapped_bytes);  // Its idle pages would add to the peak, and cost less to fault in again than these do.
  char* const start = map_pages(mapped_bytes);
  if (start == nullptr) return {};
  return {place({start, mapped_bytes}, offset, alignment), true};
}

void free_memory(void* data) {
  if (data == nullptr || sanitized()) return std::free(data);
  const Header header = static_cast<Header*>(data)[-1];
  if (header.bytes < least_mapped_bytes) return return_to_heap(header.start, header.bytes);
  unmap_pages(header.start, header.bytes);
}

}  // namespace
}  // namespace detail

const detail::MemoryResource& HostSpace::resource() {
  static constexpr detail::MemoryResource host{name(), detail::try_allocate, detail::free_memory};
  return host;
}

}  // namespace heddle
