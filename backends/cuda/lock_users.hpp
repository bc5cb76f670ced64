// The source files whose kernels take locks, for the compiled library.
#pragma once

#include <vector>

namespace heddle::detail::cuda {

/// The `program_locks` of each that is loaded now.
std::vector<const void*> lock_users();

}  // namespace heddle::detail::cuda
