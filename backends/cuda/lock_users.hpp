// Points the source files whose kernels take locks at a device's table. For the compiled library.
#pragma once

#include <heddle/backends/cuda/devices.hpp>

namespace heddle::detail::cuda {

/// Sets the pointer of one source file. `symbol` is the address of its `program_locks`.
void share_locks(const Call& call, OpenDevice& device, const void* symbol);
/// Sets the pointer of each LockUser that the device has not seen yet.
void share_locks_with_new_users(const Call& call, OpenDevice& device);

}  // namespace heddle::detail::cuda
