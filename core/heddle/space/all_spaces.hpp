// What can be asked of all execution spaces at once.
#pragma once

#include <heddle/base/forward.hpp>

namespace heddle {

[[nodiscard]] bool is_initialized() noexcept;
[[nodiscard]] bool is_finalized() noexcept;

/// The GPU in use and the number of GPUs; -1 in a build with no device back end.
#ifdef HEDDLE_DETAIL_HAS_DEVICE
[[nodiscard]] int device_id() noexcept;
[[nodiscard]] int num_devices() noexcept;
#else
[[nodiscard]] constexpr int device_id() noexcept { return -1; }
[[nodiscard]] constexpr int num_devices() noexcept { return -1; }
#endif

}  // namespace heddle
