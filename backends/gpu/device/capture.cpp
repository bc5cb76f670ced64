// What a device does while a program captures its streams.
#include <algorithm>

#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/backends/gpu/device/release.hpp>
#include <heddle/base/error.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::gpu {

CapturedMemory::~CapturedMemory() {
  for (const MemoryBlock block : workspace.take_blocks()) free_later(block);
}

driver::StreamCapture GpuInstance::capture(const Call& call) const {
  return is_adopted || is_lent.load(std::memory_order_relaxed) ? driver::capture_of(call, stream)
                                                               : driver::StreamCapture();
}

bool GpuDevice::has_capture(const Call& call) {
  if (driver::has_capture(call, number())) return true;
  const std::scoped_lock lock(listing_);
  return std::ranges::any_of(
      instances_, [&](const GpuInstance* instance) { return instance->is_adopted && instance->capture(call).is_on; });
}

std::shared_ptr<CapturedMemory> GpuDevice::captured_memory(const Call& call, GpuInstance& instance) {
  const driver::StreamCapture capture = instance.capture(call);
  if (!capture.is_on) return nullptr;
  if (capture.graph == nullptr) {
    fail({call.name, " ", label_of(call),
          ": the instance can take no work until a stream capture ends, since that capture has failed or is of a "
          "stream that this one waits for"});
  }
  const std::scoped_lock lock(listing_);
  return memory_of(call, instance, capture);
}

void GpuDevice::share_with_captures(const Call& call, const std::shared_ptr<void>& freed) {
  const std::scoped_lock lock(listing_);
  for (GpuInstance* instance : instances_) {
    if (instance->last_thread.load(std::memory_order_relaxed) != std::this_thread::get_id()) continue;
    const driver::StreamCapture capture = instance->capture(call);
    if (capture.graph != nullptr) memory_of(call, *instance, capture)->freed.push_back(freed);
  }
}

std::shared_ptr<CapturedMemory> GpuDevice::memory_of(const Call& call, GpuInstance& instance,
                                                     const driver::StreamCapture& capture) const {
  using Share = std::shared_ptr<CapturedMemory>;
  if (Share known = instance.captured.lock(); known != nullptr && instance.capture_id == capture.id) return known;
  Share memory = std::make_shared<CapturedMemory>();
  driver::watch_graph(
      call, number(), capture.graph, [](void* share) { delete static_cast<Share*>(share); }, new Share(memory));
  instance.capture_id = capture.id;
  instance.captured = memory;
  return memory;
}

}  // namespace heddle::detail::gpu
