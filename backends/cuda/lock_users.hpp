// Points the source files whose kernels take locks at a device's table. For the compiled library.
#pragma once

#include <heddle/backends/cuda/devices.hpp>

namespace heddle::detail::cuda {

/// Does so for one file, whose `program_locks` is the symbol.
void share_locks(const Call& call, OpenDevice& device, const void* symbol);
/// Does so for each LockUser that the device has not seen.
void share_locks_with_new_users(const Call& call, OpenDevice& device);

}  // namespace heddle::detail::cuda
