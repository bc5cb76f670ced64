#include <heddle/memory/heap.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>

#include <heddle/machine/quota.hpp>
#include <heddle/memory/pages.hpp>

namespace heddle::detail {
namespace {

constexpr std::size_t least_pinning_bytes = 16 << 10;
/// malloc would put a smaller block on a list when it is freed, where it would go on pinning.
constexpr std::size_t pin_bytes = 2048;

// Threads that race here can only misjudge whether to pin.
constinit std::atomic<void*> pin{nullptr};
constinit std::atomic<std::size_t> idle_bytes{0};  ///< Freed, and not taken again since.

/// Where the heap ended before the first block. One that malloc maps on its own lies outside, and must be freed whole.
std::uintptr_t heap_start() {
  static const std::uintptr_t start = heap_end();
  return start;
}

}  // namespace

std::size_t most_idle_heap_bytes() {
  static const std::size_t most = memory_share(physical_memory_bytes()) / 32;
  return most;
}

void* take_from_heap(std::size_t bytes) {
  if (bytes >= least_pinning_bytes) {
    heap_start();
    const std::size_t idle = pin.load(std::memory_order_relaxed) != nullptr ? idle_bytes.load() : 0;
    idle_bytes.store(idle - std::min(idle, bytes), std::memory_order_relaxed);
  }
  return std::malloc(bytes);
}

void return_to_heap(void* block, std::size_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(block);
  if (bytes < least_pinning_bytes || address + bytes < heap_start() || address >= heap_end()) return std::free(block);
  if (idle_bytes.fetch_add(bytes, std::memory_order_relaxed) + bytes > most_idle_heap_bytes()) {
    std::free(block);
    return unpin_heap();
  }
  // A block that starts just after the pin does not move it, or it would creep up the heap.
  const auto pinned = reinterpret_cast<std::uintptr_t>(pin.load(std::memory_order_relaxed));
  if (address < pinned + least_pinning_bytes || has_mapping_limit()) return std::free(block);
  void* const rest = std::realloc(block, pin_bytes);
  std::free(rest != nullptr ? pin.exchange(rest) : block);
}

void unpin_heap(std::size_t bytes) {
  if (idle_bytes.load(std::memory_order_relaxed) <= bytes) std::free(pin.exchange(nullptr));
}

}  // namespace heddle::detail
