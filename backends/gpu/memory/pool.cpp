#include <heddle/backends/gpu/memory/pool.hpp>

#include <algorithm>
#include <cstdint>

#include <heddle/base/rounding.hpp>

namespace heddle::detail::gpu {

/// The smallest block that is ready, and at most a quarter too large.
std::list<GpuPool::Block>::iterator GpuPool::find(const Call& call, std::size_t bytes, const void* queue) {
  const auto is_ready = [&](const Block& block) {
    return block.last_use == nullptr || (block.queue == queue && kind_ == MemoryKind::device) ||
           driver::is_complete(call, block.last_use);
  };
  auto best = kept_.end();
  for (auto block = kept_.begin(); block != kept_.end(); ++block) {
    const bool fits = block->bytes >= bytes && block->bytes - bytes <= bytes / 4;
    if (fits && (best == kept_.end() || block->bytes < best->bytes) && is_ready(*block)) best = block;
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
    if (found->last_use != nullptr) driver::release(found->last_use);
    block = {found->start, found->bytes};
    kept_bytes_ -= block.bytes;
    kept_.erase(found);
  } else if ((block.start = driver::allocate(call, device_, kind_, block.bytes)) == nullptr) {
    return nullptr;
  }
  void* const data = static_cast<char*>(block.start) + -reinterpret_cast<std::uintptr_t>(block.start) % alignment;
  in_use_.emplace(data, block);
  return data;
}

bool GpuPool::give_back(void* data, const Queue* user) {
  const Call call{"freeing", "device memory"};
  const std::scoped_lock lock(mutex_);
  auto entry = in_use_.extract(data);
  if (entry.empty()) return false;
  Block& block = entry.mapped();
  if (user != nullptr) block = {block.start, block.bytes, user->name, driver::record(call, user->stream)};
  kept_bytes_ += block.bytes;
  // One that could never be kept goes first, so that it does not push the others out.
  kept_.insert(block.bytes > limit_ ? kept_.begin() : kept_.end(), block);
  trim(call, limit_);
  return true;
}

void GpuPool::limit(int device, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  device_ = device;
  limit_ = bytes;
  trim({"freeing", "device memory"}, limit_);
}

void GpuPool::empty(const Call& call) {
  const std::scoped_lock lock(mutex_);
  trim(call, 0);
}

void GpuPool::trim(const Call& call, std::size_t bytes) {
  while (kept_bytes_ > bytes || kept_.size() > most_blocks) {
    const Block block = kept_.front();
    kept_.pop_front();
    kept_bytes_ -= block.bytes;
    if (block.last_use != nullptr) {
      driver::wait_for_event(call, block.last_use);
      driver::release(block.last_use);
    }
    driver::free(device_, kind_, block.start);
  }
}

}  // namespace heddle::detail::gpu
