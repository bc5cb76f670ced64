// The GPU that the interpreter stands for, and how it runs a launch.
#pragma once

#include "machine/block.hpp"

namespace heddle::interpreter {

/// The limits are those of compute capability 9.0.
namespace gpu {
inline constexpr int most_devices = 16;
inline constexpr int multiprocessors = 2, threads_per_multiprocessor = 2048, blocks_per_multiprocessor = 32;
inline constexpr Word shared_per_multiprocessor = 228 << 10, reserved_shared_per_block = 1 << 10;
inline constexpr Word shared_per_block = 48 << 10, shared_per_block_on_request = 227 << 10;
inline constexpr dim3 largest_block{1024, 1024, 64}, largest_grid{0x7FFFFFFF, 0xFFFF, 0xFFFF};
}  // namespace gpu

/// How many blocks run at once on one multiprocessor.
Word resident_blocks(const Function& kernel, Word threads, Word dynamic_shared_bytes);

inline constinit bool one_block_at_a_time = false;

/// Blocks start in order, each when there is room, so one that waits for a block that cannot start waits for ever.
void run_grid(Launch& launch, SeededRandom& random);

}  // namespace heddle::interpreter
