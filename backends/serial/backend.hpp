// The execution space that runs on the calling thread.
#pragma once

#include <heddle/backends/host/backend.hpp>
#include <heddle/backends/serial/forward.hpp>

namespace heddle {

/// The execution space that runs each kernel on the calling thread. A launch has finished when it returns.
class Serial : public detail::host::ExecutionSpace<Serial> {
 public:
  Serial() = default;
  /// An instance whose launches do not wait for those of any other.
  explicit Serial(NewInstance /*tag*/) : Serial(impl_with_threads(1)) {}

  static constexpr const char* name() { return "Serial"; }
  /// For the back end: the state that all default-constructed `Serial` objects share.
  [[gnu::const]] static detail::host::Instance& default_instance() noexcept;

  static constexpr int impl_hardware_thread_id() { return 0; }
  static constexpr int impl_max_hardware_threads() { return 1; }
};

template <>
struct detail::Backend<Serial> : detail::host::Backend<Serial> {};

}  // namespace heddle
