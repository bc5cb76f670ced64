// What can be asked of all execution spaces at once.
#pragma once

#include <heddle/base/forward.hpp>

namespace heddle {

/// True after `initialize` and until `finalize`.
[[nodiscard]] bool is_initialized() noexcept;
/// True after `finalize`.
[[nodiscard]] bool is_finalized() noexcept;

#ifdef HEDDLE_DETAIL_HAS_DEVICE
/// The number of the GPU in use.
[[nodiscard]] int device_id() noexcept;
/// The number of GPUs.
[[nodiscard]] int num_devices() noexcept;
#else
/// The number of the GPU in use; -1 in a build with no device back end.
[[nodiscard]] constexpr int device_id() noexcept { return -1; }
/// The number of GPUs; -1 in a build with no device back end.
[[nodiscard]] constexpr int num_devices() noexcept { return -1; }
#endif

}  // namespace heddle
