// Frees memory and objects that a kernel on any device may still be using.
//
// That needs a wait for every device. A stream capture forbids such a wait, so the release is then deferred until the
// next complete one.
#pragma once

#include <memory>

#include <heddle/backends/gpu/device/workspace.hpp>

namespace heddle::detail::gpu {

/// Waits for every device, and releases what was deferred. False if it could wait for only some of their work.
bool wait_for_devices(const Call& call);
/// The same, but it releases only memory, and so runs none of the program's code.
bool reclaim_memory(const Call& call);

/// Call after `wait_for_devices`, on the same thread. If that wait was partial, the memory is kept until a complete
/// one, and also outlives the graphs that this thread is capturing, whose kernels may use it.
void free_after_wait(MemoryBlock block) noexcept;

// These defer a release, and do not call the driver.
void free_later(MemoryBlock block);
void destroy_later(std::shared_ptr<void> object);

}  // namespace heddle::detail::gpu
