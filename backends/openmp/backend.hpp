// The execution space that runs on a pool of OpenMP threads.
#pragma once

#include <heddle/backends/host/backend.hpp>
#include <heddle/backends/openmp/forward.hpp>

namespace heddle {

/// The execution space that runs kernels on a pool of OpenMP threads. A launch has finished when it returns.
class OpenMP : public detail::host::ExecutionSpace<OpenMP> {
 public:
  OpenMP() = default;
  /// A new instance with that many threads, or fewer if OpenMP limits them. Its launches do not wait for those of other
  /// instances. Throws `std::runtime_error` before `initialize`, or if the count is out of range.
  explicit OpenMP(int threads) : OpenMP(impl_with_threads(threads)) {}

  static constexpr const char* name() { return "OpenMP"; }
  /// For the back end: the state that all default-constructed `OpenMP` objects share.
  [[gnu::const]] static detail::host::Instance& default_instance() noexcept;

  /// Whether the caller is inside an OpenMP kernel.
  static bool in_parallel(const OpenMP& /*space*/ = {}) { return detail::running_worker().in_pool; }

  HEDDLE_FUNCTION static int impl_hardware_thread_id() {
    int id = 0;
    HEDDLE_DETAIL_ON_HOST_PASS((id = detail::running_worker().id;))
    return id;
  }
  HEDDLE_FUNCTION static int impl_thread_pool_rank() { return impl_hardware_thread_id(); }
  static int impl_max_hardware_threads() { return concurrency(); }
};

template <>
struct detail::Backend<OpenMP> : detail::host::Backend<OpenMP> {};

}  // namespace heddle
