// The process's devices, as the core and the spaces reach them.
#include <iterator>
#include <optional>
#include <ostream>

#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/backends/gpu/device/release.hpp>
#include <heddle/backends/gpu/launch.hpp>
#include <heddle/base/error.hpp>
#include <heddle/machine/forking.hpp>
#include <heddle/runtime/runtime.hpp>
#include <heddle/space/device_hooks.hpp>
#include <heddle/tools/events.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::gpu {

// Every GPU has 48 KiB for a block.
constinit TeamLimits team_limits = {.team_size = 1024,
                                    .vector_length = 32,
                                    .scratch_bytes = {std::size_t{1} << 30, std::size_t{1} << 40},
                                    .portable_scratch_bytes = {46 << 10, 80 << 20}};

// Never destroyed: a static object may hold an instance.
std::list<GpuDevice>& devices() {
  static auto* const all = new std::list<GpuDevice>(1);
  return *all;
}

namespace {

GpuDevice& default_device() { return devices().front(); }

constinit std::mutex starting;
constinit std::atomic<bool> has_second_device{false};
constinit std::optional<std::size_t> cache_bytes;

void start_device(GpuDevice& device, const driver::Properties& properties) {
  device.start(properties, cache_bytes.value_or(properties.memory_bytes / 32));
}

/// Memory comes from the device of the instance that will use it first.
template <MemoryKind Kind>
detail::Memory try_allocate(Label label, std::size_t bytes, std::size_t alignment, const void* queue) {
  const Call call{"allocating", label};
  GpuDevice& device = queue != nullptr ? static_cast<const GpuInstance*>(queue)->device : default_device();
  device.require(call);
  void* const data = device.allocate(call, Kind, bytes, alignment, nullptr);
  if (data != nullptr) driver::note_use(label, data, bytes, false);
  return {data, false};
}

template <MemoryKind Kind>
void give_back(void* data) noexcept {
  if (data != nullptr) free_after_wait({Kind, data});
}

void fence_all() {
  const Call call{"fence", "all instances"};
  if (in_host_node || wait_for_devices(call)) return;
  fail({call.name, " ", label_of(call),
        ": a device cannot be waited for while one of its streams is being captured. Give deep_copy an instance"});
}

void leave_devices_to_parent() {
  for (GpuDevice& device : devices()) device.abandon("the child of a fork() cannot use its parent's GPU");
  device_hooks = {};
}

void start(const InitializationSettings& settings) {
  const driver::Properties properties = driver::open(settings);
  team_limits.vector_length = static_cast<int>(warp_size());
  if (settings.has_cache_mib()) cache_bytes = static_cast<std::size_t>(settings.get_cache_mib()) << 20;
  start_device(default_device(), properties);
  if (!default_device().is_running()) return;
  devices().resize(static_cast<std::size_t>(properties.devices));
  device_hooks.wait = []() noexcept {
    for (GpuDevice& device : devices()) {
      if (device.has_work() && !in_host_node)
        or_abort([&] { static_cast<void>(device.wait({"fence", "all instances"})); });
    }
  };
  device_hooks.wait_for_all = []() noexcept { or_abort([] { wait_for_devices({"fence", "all instances"}); }); };
  device_hooks.home_of = [](const void* data) {
    const int home = data != nullptr ? driver::device_of({"asking for", "the device of an array"}, data) : -1;
    return home >= 0 ? home : default_device().number();
  };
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

GpuDevice& device_numbered(const Call& call, int number) {
  const driver::Properties& first = require_device(call);
  if (number == first.device) return default_device();
  if (number < 0 || number >= first.devices)
    fail({call.name, " ", label_of(call), ": there is no device ", number, "; they are 0 to ", first.devices - 1});
  GpuDevice& device = *std::next(devices().begin(), number < first.device ? number + 1 : number);
  const std::scoped_lock lock(starting);
  if (!device.is_running()) {
    start_device(device, driver::open_device(call, number));
    has_second_device = true;
  }
  return device;
}

bool uses_several_devices() { return has_second_device.load(std::memory_order_relaxed); }

GpuInstance* make_instance(GpuInstance* on_device_of) {
  return make_instance_on(require_instance({"making", "an instance"}, on_device_of).device.number());
}

GpuInstance* make_instance_on(int device) {
  const Call call{"making", "an instance"};
  GpuDevice& owner = device_numbered(call, device);
  return owner.add_instance(driver::create_stream(call, device), false, true);
}

GpuInstance* adopt_stream(void* stream, bool owns) {
  const Call call{"making", "an instance"};
  require_device(call);
  const driver::GpuStream known = driver::identify_stream(call, stream);
  return device_numbered(call, known.device).add_instance(known, true, owns);
}

void retain(GpuInstance* instance) noexcept { instance->owners.fetch_add(1, std::memory_order_relaxed); }

void release(GpuInstance* instance) noexcept {
  if (instance->owners.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  or_abort([&] { instance->device.retire(*instance); });
  delete instance;
}

void* stream_of(GpuInstance* instance) {
  GpuInstance& checked = require_instance({"asking for", "a stream"}, instance);
  checked.is_lent.store(true, std::memory_order_relaxed);
  checked.last_thread.store(std::this_thread::get_id(), std::memory_order_relaxed);
  return checked.stream.handle;
}
int device_of(GpuInstance* instance) {
  return require_instance({"asking for", "the device"}, instance).device.number();
}
const void* queue_of_instance(GpuInstance* instance) { return &resolve(instance); }
std::uint32_t instance_id(GpuInstance* instance) { return resolve(instance).id; }
std::uint32_t device_word(GpuInstance* instance) {
  return tools::device_word(tools::DeviceType::Cuda, resolve(instance).id, resolve(instance).device.number());
}

void fence(GpuInstance* instance, Label label) {
  if (!resolve(instance).device.is_running() || in_host_node) return;  // Nothing can be waited for.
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
