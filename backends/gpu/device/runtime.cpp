// The process's devices, as the core and the spaces reach them.
#include <ostream>

#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/base/error.hpp>
#include <heddle/machine/forking.hpp>
#include <heddle/runtime/runtime.hpp>
#include <heddle/space/device_hooks.hpp>
#include <heddle/tools/events.hpp>

namespace heddle::detail::gpu {

// Never destroyed: a static object may hold an instance.
std::list<GpuDevice>& devices() {
  static auto* const all = new std::list<GpuDevice>(1);
  return *all;
}

namespace {

GpuDevice& default_device() { return devices().front(); }

/// Memory comes from the device of the instance that will use it first.
template <MemoryKind Kind>
detail::Memory try_allocate(Label label, std::size_t bytes, std::size_t alignment, const void* queue) {
  const Call call{"allocating", label};
  const auto* const user = static_cast<const GpuInstance*>(queue);
  GpuDevice& device = user != nullptr ? user->device : default_device();
  device.require(call);
  void* const data = device.allocate(call, Kind, bytes, alignment, user);
  if (data != nullptr) driver::note_use(label, data, bytes, false);
  return {data, false};
}

template <MemoryKind Kind>
void give_back(void* data) noexcept {
  if (data == nullptr) return;
  for (GpuDevice& device : devices()) {
    if (device.free(Kind, data)) return;
  }
  or_abort([] { fail({"the pointer to free is not from this memory space, or is freed already"}); });
}

void fence_all() {
  for (GpuDevice& device : devices()) device.fence();
}

void leave_devices_to_parent() {
  for (GpuDevice& device : devices()) device.abandon("the child of a fork() cannot use its parent's GPU");
  device_hooks = {};
}

void start(const InitializationSettings& settings) {
  const driver::Properties properties = driver::open(settings);
  default_device().start(properties, settings.has_cache_mib() ? static_cast<std::size_t>(settings.get_cache_mib()) << 20
                                                              : properties.memory_bytes / 32);
  if (!default_device().is_running()) return;
  device_hooks.wait = []() noexcept {
    for (GpuDevice& device : devices()) {
      if (device.has_work()) or_abort([&] { device.fence(); });
    }
  };
  device_hooks.wait_for_all = []() noexcept { or_abort([] { fence_all(); }); };
  if (!properties.survives_fork) in_forked_children(leave_devices_to_parent);
}

void stop() {
  if (!default_device().is_running()) return;
  for (GpuDevice& device : devices()) device.stop();
  driver::close();
  device_hooks = {};
}

}  // namespace

const Lifecycle& lifecycle() {
  static constexpr Lifecycle device = {start, stop, fence_all, describe, tools::DeviceType::Cuda};
  return device;
}

GpuInstance& resolve(GpuInstance* instance) {
  return instance != nullptr ? *instance : default_device().default_instance();
}

GpuInstance& require_instance(const Call& call, GpuInstance* instance) {
  GpuInstance& resolved = resolve(instance);
  resolved.device.require(call);
  return resolved;
}

const driver::Properties& require_device(const Call& call) {
  return require_instance(call, nullptr).device.properties();
}

MemoryResource resource_for(MemoryKind kind, const char* name) {
  using enum MemoryKind;
  if (kind == device) return {name, try_allocate<device>, give_back<device>, true};
  if (kind == shared) return {name, try_allocate<shared>, give_back<shared>, true};
  return {name, try_allocate<pinned>, give_back<pinned>, true};
}

GpuInstance* make_instance(GpuInstance* on_device_of) {
  const Call call{"making", "an instance"};
  GpuDevice& device = require_instance(call, on_device_of).device;
  return device.add_instance(driver::create_stream(call), true);
}

GpuInstance* adopt_stream(void* stream, bool owns) {
  const Call call{"making", "an instance"};
  require_device(call);
  driver::check_stream(call, stream);
  return default_device().add_instance(stream, owns);
}

void retain(GpuInstance* instance) noexcept { instance->owners.fetch_add(1, std::memory_order_relaxed); }

void release(GpuInstance* instance) noexcept {
  if (instance->owners.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  or_abort([&] { instance->device.retire(*instance); });
  delete instance;
}

void* stream_of(GpuInstance* instance) { return require_instance({"asking for", "a stream"}, instance).stream; }
const void* queue_of_instance(GpuInstance* instance) { return &resolve(instance); }
std::uint32_t instance_id(GpuInstance* instance) { return resolve(instance).id; }
std::uint32_t device_word(GpuInstance* instance) {
  return tools::device_word(tools::DeviceType::Cuda, resolve(instance).id);
}

void fence(GpuInstance* instance, Label label) {
  if (!resolve(instance).device.is_running()) return;  // Nothing can have been queued.
  const Call call{"fence", label};
  const auto wait = [&] { driver::wait_for_stream(call, require_instance(call, instance).stream); };
  if (tools::listening()) return tools::report_fence(label, device_word(instance), wait);
  wait();
}

int concurrency() {
  const driver::Properties& properties = require_device({"asking for", "concurrency"});
  return static_cast<int>(properties.multiprocessors * properties.threads_per_multiprocessor);
}

const char* why_unavailable() { return default_device().properties().unavailable.c_str(); }

void describe(std::ostream& out) { out << "  " << default_device().properties().description << '\n'; }

}  // namespace heddle::detail::gpu

int heddle::device_id() noexcept { return detail::gpu::default_device().properties().device; }
int heddle::num_devices() noexcept { return detail::gpu::default_device().properties().devices; }
