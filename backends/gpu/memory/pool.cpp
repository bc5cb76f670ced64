#include <heddle/backends/gpu/memory/pool.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

#include <heddle/base/rounding.hpp>

namespace heddle::detail::gpu {

/// The smallest block that is ready, and at most a quarter too large.
std::list<GpuPool::Block>::iterator GpuPool::find(const Call& call, std::size_t bytes, const void* queue) {
  const auto is_ready = [&](const Mark& mark) {
    return (mark.queue == queue && kind_ == MemoryKind::device) || driver::is_complete(call, mark.event);
  };
  auto best = kept_.end();
  for (auto block = kept_.begin(); block != kept_.end(); ++block) {
    const bool fits = block->bytes >= bytes && block->bytes - bytes <= bytes / 4;
    if (fits && (best == kept_.end() || block->bytes < best->bytes) && std::ranges::all_of(block->marks, is_ready))
      best = block;
  }
  return best;
}

void* GpuPool::take(const Call& call, std::size_t bytes, std::size_t alignment, const void* queue) {
  if (bytes > PTRDIFF_MAX) return nullptr;
  const std::scoped_lock lock(mutex_);
  // With nothing kept, a block is no larger than an atomic on its last byte needs, so that a checker sees an overrun.
  const std::size_t unit = limit_ != 0 ? driver::allocation_alignment : 4;
  const std::size_t slack = alignment > driver::allocation_alignment ? alignment : 0;
  Block block{nullptr, round_up(std::max<std::size_t>(bytes, 1), unit) + slack};

  if (const auto found = find(call, block.bytes, queue); found != kept_.end()) {
    for (const Mark& mark : found->marks) driver::release(mark.event);
    block = {found->start, found->bytes};
    kept_bytes_ -= block.bytes;
    kept_.erase(found);
  } else if ((block.start = driver::allocate(call, kind_, block.bytes)) == nullptr) {
    trim(call, 0);
    if ((block.start = driver::allocate(call, kind_, block.bytes)) == nullptr) return nullptr;
  }
  void* const data = static_cast<char*>(block.start) + -reinterpret_cast<std::uintptr_t>(block.start) % alignment;
  in_use_.emplace(data, std::move(block));
  return data;
}

bool GpuPool::give_back(void* data, std::span<const Queue> queues) {
  const Call call{"freeing", "device memory"};
  const std::scoped_lock lock(mutex_);
  auto entry = in_use_.extract(data);
  if (entry.empty()) return false;
  Block& block = entry.mapped();
  for (const Queue& queue : queues) {
    if (const driver::Event event = driver::record(call, queue.stream)) block.marks.push_back({queue.name, event});
  }
  kept_bytes_ += block.bytes;
  // One that could never be kept goes first, so that it does not push the others out.
  kept_.insert(block.bytes > limit_ ? kept_.begin() : kept_.end(), std::move(block));
  trim(call, limit_);
  return true;
}

void GpuPool::limit(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  limit_ = bytes;
  trim({"freeing", "device memory"}, limit_);
}

void GpuPool::trim(const Call& call, std::size_t bytes) {
  while (kept_bytes_ > bytes || kept_.size() > most_blocks) {
    const Block block = std::move(kept_.front());
    kept_.pop_front();
    kept_bytes_ -= block.bytes;
    for (const Mark& mark : block.marks) {
      driver::wait_for_event(call, mark.event);
      driver::release(mark.event);
    }
    driver::free(kind_, block.start);
  }
}

}  // namespace heddle::detail::gpu
