// What Cuda and Check have in common as execution spaces.
#pragma once

#include <cstdint>
#include <iosfwd>

#include <heddle/backends/gpu/memory_space.hpp>
#include <heddle/base/label.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/memory/scratch_space.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::detail::gpu {

/// A stream, with the memory that its launches reuse. In the functions below, null stands for the default instance.
struct GpuInstance;

/// The caller is the first owner of each. An instance destroys a user's stream only if it `owns` it.
GpuInstance* make_instance(GpuInstance* on_device_of = nullptr);
GpuInstance* make_instance_on(int device);
GpuInstance* adopt_stream(void* stream, bool owns);
void retain(GpuInstance* instance) noexcept;
void release(GpuInstance* instance) noexcept;

void* stream_of(GpuInstance* instance);
int device_of(GpuInstance* instance);
const void* queue_of_instance(GpuInstance* instance);
std::uint32_t instance_id(GpuInstance* instance);
void fence(GpuInstance* instance, Label label);

int concurrency();
const char* why_unavailable();
void describe(std::ostream& out);

namespace exposed {
/// A shared handle to an instance. A copy that is made in a kernel does not keep the instance alive.
template <class Space, class Memory>
class GpuExecution {
 public:
  using execution_space = Space;
  using memory_space = Memory;
  using device_type = Device<execution_space, memory_space>;
  using array_layout = LayoutLeft;
  using size_type = unsigned;
  using index_type = int;
  using scratch_memory_space = ScratchMemorySpace<Space>;

  GpuExecution() = default;
  HEDDLE_FUNCTION GpuExecution(const GpuExecution& other) noexcept : own_(other.own_) {
    HEDDLE_IF_ON_HOST((if (own_ != nullptr) retain(own_);))
  }
  HEDDLE_FUNCTION GpuExecution& operator=(GpuExecution other) noexcept {
    GpuInstance* const old = own_;
    own_ = other.own_;
    other.own_ = old;
    return *this;
  }
  HEDDLE_FUNCTION ~GpuExecution() { HEDDLE_IF_ON_HOST((if (own_ != nullptr) release(own_);)) }

  /// A new instance on one of the `num_devices()` devices. Throws `std::runtime_error` if there is no such device.
  static Space on_device(int device) { return impl_adopt(gpu::make_instance_on(device)); }
  int device_number() const { return gpu::device_of(own_); }

  /// Waits for the work on this instance.
  void fence(Label label = {}) const { gpu::fence(own_, label); }

  /// How many threads the default device can hold at once. It is static because programs call it both on the class and
  /// on an object.
  static int concurrency() { return gpu::concurrency(); }

  /// Writes one line that describes the default device.
  void print_configuration(std::ostream& out, bool /*verbose*/ = false) const { describe(out); }

  /// Whether both refer to the same instance.
  friend bool operator==(const GpuExecution& a, const GpuExecution& b) { return a.own_ == b.own_; }

  /// Empty if there is a device to run on.
  static const char* impl_why_unavailable() { return why_unavailable(); }
  std::uint32_t impl_instance_id() const { return instance_id(own_); }
  const void* impl_queue() const { return queue_of_instance(own_); }
  GpuInstance* impl_instance() const { return own_; }
  /// Takes over the caller's share of the instance.
  static Space impl_adopt(GpuInstance* instance) {
    Space space;
    space.own_ = instance;
    return space;
  }

 protected:
  explicit GpuExecution(GpuInstance* own) : own_(own) {}

 private:
  GpuInstance* own_ = nullptr;
};
}  // namespace exposed

template <class Space, class Memory>
using ExecutionSpace = exposed::GpuExecution<Space, Memory>;

}  // namespace heddle::detail::gpu
