// Holds a team to the scratch that it asked for, though the engine gives it a little more.
#include <heddle/backends/check/watch/detector.hpp>

#include <algorithm>

namespace heddle::detail::check {

void Detector::open_scratch(RunningBlock& running_block) {
  running_block.refused_bytes = running_block.scratch_padding[0] = running_block.scratch_padding[1] = 0;
  for (const Extent& level : running_block.scratch) {
    if (level.bytes != 0) heap_.wipe(*heap_.holder(level), level);
  }
}

void Detector::note_scratch_padding(std::uintptr_t end, std::size_t padding) {
  RunningBlock& running_block = *strand_->running_block;
  for (const int level : {0, 1}) {
    if (!running_block.scratch[level].holds(end - 1)) continue;
    strand_->scratch_padding[level] += padding;
    running_block.scratch_padding[level] =
        std::max(running_block.scratch_padding[level], strand_->scratch_padding[level]);
  }
}

void Detector::note_refused_scratch(std::size_t wanted, std::size_t left) {
  strand_->running_block->refused_bytes = wanted;
  strand_->running_block->left_bytes = left;
}

bool Detector::strays_from_scratch(Extent extent, Use use) const {
  const gpu::Grid& grid = order_.operation().grid;
  const RunningBlock& running_block = *strand_->running_block;
  for (const int level : {0, 1}) {
    if (running_block.scratch[level].holds(extent.start)) {
      return extent.start + extent.bytes - running_block.scratch[level].start >
             grid.scratch_asked[level] + running_block.scratch_padding[level];
    }
  }
  // Level 1 is a part of one buffer for each block, after which may come a large functor.
  const Extent all = {address_of(grid.shape.level1), grid.blocks * grid.shape.scratch_bytes[1]};
  if (all.bytes == 0 || extent.start < all.start) return false;
  return all.holds(extent.start) || (writes(use) && heap_.holder({extent.start, 1}) == heap_.holder(all));
}

}  // namespace heddle::detail::check
