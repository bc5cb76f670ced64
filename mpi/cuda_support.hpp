// Asks MPI whether it reaches CUDA's device memory. Only the compiled library includes this.
#pragma once

namespace heddle::detail::wire {

/// MPI must be running. One that has no way to say counts as not reaching it.
bool supports_cuda();

}  // namespace heddle::detail::wire
