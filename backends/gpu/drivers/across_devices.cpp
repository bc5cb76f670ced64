// The library's own kernels, for memory that may be on another device than their instance.
#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/backends/gpu/launch.hpp>
#include <heddle/memory/allocation.hpp>

namespace heddle::detail::gpu {
namespace {

/// From the first element that a plan reads to its last.
std::size_t source_span(const CopyPlan& plan) {
  std::size_t span = 1, covered = 1;
  for (const CopyPlan::Dimension* dimension = plan.dimension; covered < plan.size; ++dimension) {
    span += (dimension->extent - 1) * dimension->from;
    covered *= dimension->extent;
  }
  return span;
}

}  // namespace

GpuInstance* instance_for(const Call& call, GpuInstance* instance, const void* data) {
  if (!uses_several_devices()) return instance;
  const int asked = require_instance(call, instance).device.number(), home = driver::device_of(call, data);
  return home < 0 || home == asked ? instance : &device_numbered(call, home).default_instance();
}

void where_memory_is(const Call& call, GpuInstance* instance, const void* to, const StridedSource& source,
                     FunctionRef<GpuInstance*, const void*> run) {
  if (!uses_several_devices()) return run(instance, source.data);
  const int from_device = source.data != nullptr ? driver::device_of(call, source.data) : -1;
  const bool follows_source = from_device >= 0 && driver::device_of(call, to) < 0;
  GpuInstance* const runner = instance_for(call, instance, follows_source ? source.data : to);
  if (runner != instance) driver::wait_for_stream(call, resolve(instance).stream);

  if (from_device < 0 || from_device == resolve(runner).device.number()) {
    run(runner, source.data);
  } else {
    const std::size_t bytes = source_span(*source.plan) * source.element_bytes;
    detail::Memory staged{};
    const Allocation owner(*source.staging, "deep_copy", bytes, source.alignment, staged, queue_of_instance(runner));
    drive_transfer(call, runner, staged.data, source.data, bytes);
    run(runner, staged.data);
  }
  if (runner != instance) driver::wait_for_stream(call, resolve(runner).stream);
}

}  // namespace heddle::detail::gpu
