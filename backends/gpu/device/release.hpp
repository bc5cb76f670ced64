// Letting go of what any kernel, of any device, may still use.
//
// That takes a wait for every device. A capture forbids such a wait, and what was to follow it then follows the next.
#pragma once

#include <memory>

#include <heddle/backends/gpu/device/workspace.hpp>

namespace heddle::detail::gpu {

/// Waits for every device, and releases what was put off. False if it could wait for only some of their work.
bool wait_for_devices(const Call& call);
/// The same, but it releases only memory, and so runs none of the program's code.
bool reclaim_memory(const Call& call);

/// To follow this thread's `wait_for_devices`. If that fell short, the memory also outlives the graphs that this thread
/// is capturing, whose kernels may use it.
void free_after_wait(MemoryBlock block) noexcept;

// These put a release off, and do not call the driver.
void free_later(MemoryBlock block);
void destroy_later(std::shared_ptr<void> object);

}  // namespace heddle::detail::gpu
