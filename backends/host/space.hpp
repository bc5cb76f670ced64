// What Serial and OpenMP have in common as execution spaces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>

#include <heddle/base/forward.hpp>
#include <heddle/base/label.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/memory/host_space.hpp>
#include <heddle/memory/scratch_space.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle::detail::host {

struct Instance;

/// The caller is the new instance's first owner.
Instance* make_instance(const Instance& parent, int threads);
void retain(Instance* instance) noexcept;
void release(Instance* instance) noexcept;
int thread_count(const Instance& instance);
std::uint32_t instance_id(const Instance& instance);
void fence(Instance& instance, Label label);
/// The threads of one part of a partition: at least 1.
int share_of_threads(const Instance& whole, const double* weights, std::size_t count, std::size_t part);

namespace exposed {
/// A shared handle to an instance. Space supplies `name()` and `default_instance()`.
template <class Space>
class HostExecution {
 public:
  using execution_space = Space;
  using memory_space = HostSpace;
  using device_type = Device<execution_space, memory_space>;
  using array_layout = LayoutRight;
  using size_type = HostSpace::size_type;
  using index_type = HostSpace::index_type;
  using scratch_memory_space = ScratchMemorySpace<Space>;

  HostExecution() = default;
  // For the device too, since a function that is compiled for both host and device may hold a handle.
  HEDDLE_FUNCTION HostExecution(const HostExecution& other) noexcept : own_(other.own_) {
    HEDDLE_DETAIL_ON_HOST_PASS((if (own_ != nullptr) retain(own_);))
  }
  HEDDLE_FUNCTION HostExecution& operator=(HostExecution other) noexcept {
    Instance* const old = own_;
    own_ = other.own_;
    other.own_ = old;
    return *this;
  }
  HEDDLE_FUNCTION ~HostExecution() { HEDDLE_DETAIL_ON_HOST_PASS((if (own_ != nullptr) release(own_);)) }

  /// A launch is over when it returns, so this waits only for those of other host threads.
  void fence(Label label = {}) const { host::fence(impl_instance(), label); }

  /// The number of threads of the default instance, or of the one given. It is static because programs call it both on
  /// the class and on an object.
  static int concurrency() { return host::thread_count(Space::default_instance()); }
  static int concurrency(const Space& space) { return space.impl_thread_pool_size(); }

  /// Writes one line that describes the space's default instance.
  void print_configuration(std::ostream& out, bool /*verbose*/ = false) const {
    lifecycle_of(static_cast<const Space*>(this)).describe(out);
  }

  /// Whether both refer to the same instance.
  friend bool operator==(const HostExecution& a, const HostExecution& b) { return a.own_ == b.own_; }

  int impl_thread_pool_size() const { return host::thread_count(impl_instance()); }
  std::uint32_t impl_instance_id() const { return host::instance_id(impl_instance()); }
  Instance& impl_instance() const { return own_ != nullptr ? *own_ : Space::default_instance(); }

  /// A new instance with a pool of `threads`.
  static Space impl_with_threads(int threads) {
    Space space;
    space.own_ = host::make_instance(Space::default_instance(), threads);
    return space;
  }

 private:
  Instance* own_ = nullptr;  ///< Null for the default instance, so that making and copying that costs nothing.
};
}  // namespace exposed

template <class Space>
using ExecutionSpace = exposed::HostExecution<Space>;

}  // namespace heddle::detail::host
