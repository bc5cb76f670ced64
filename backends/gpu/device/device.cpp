#include <heddle/backends/gpu/device/device.hpp>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>
#include <ostream>
#include <vector>

#include <heddle/backends/gpu/memory/pool.hpp>
#include <heddle/base/error.hpp>
#include <heddle/machine/forking.hpp>
#include <heddle/runtime/runtime.hpp>
#include <heddle/space/device_hooks.hpp>
#include <heddle/tools/events.hpp>

namespace heddle::detail::gpu {
namespace {

struct Runtime {
  driver::Properties properties;
  std::atomic<bool> running{false};
  std::atomic<std::uint64_t> queued{0}, awaited{0};  ///< Work in all, and how much of it is known to be complete.
  std::array<GpuPool, 3> pools{GpuPool(MemoryKind::device), GpuPool(MemoryKind::shared), GpuPool(MemoryKind::pinned)};
  GpuInstance default_instance;

  std::mutex listing;  ///< Guards what follows.
  std::vector<Queue> queues;
  std::uint32_t last_id = 1;
};

// Never destroyed: a static object may hold an instance.
Runtime& runtime() {
  static auto* const only = new Runtime;
  return *only;
}

GpuInstance& resolve(GpuInstance* instance) { return instance != nullptr ? *instance : runtime().default_instance; }
GpuPool& pool_of(MemoryKind kind) { return runtime().pools[static_cast<std::size_t>(kind)]; }

/// For destructors, where an error of the device can only end the program.
template <class Action>
void or_abort(const Action& action) noexcept {
  try {
    action();
  } catch (const std::exception& error) {
    heddle::abort(error.what());
  }
}

template <MemoryKind Kind>
detail::Memory try_allocate(Label label, std::size_t bytes, std::size_t alignment, const void* queue) {
  const Call call{"allocating", label};
  require_device(call);
  void* const data = pool_of(Kind).take(call, bytes, alignment, queue);
  if (data != nullptr) driver::note_use(label, data, bytes, false);
  return {data, false};
}

void give_back(MemoryKind kind, void* data) noexcept {
  if (data == nullptr || !runtime().properties.unavailable.empty()) return;
  const std::scoped_lock lock(runtime().listing);
  or_abort([&] { pool_of(kind).give_back(data, runtime().queues); });
}

GpuInstance* enlist(driver::Stream stream, bool owns) {
  auto instance = std::make_unique<GpuInstance>();
  instance->stream = stream;
  instance->owns_stream = owns;
  const std::scoped_lock lock(runtime().listing);
  instance->id = ++runtime().last_id;
  runtime().queues.push_back({instance.get(), stream});
  return instance.release();
}

/// Waits for an instance's work and frees what it holds, unless finalize has done so.
void retire(GpuInstance& instance) {
  if (!runtime().properties.unavailable.empty()) return;
  {
    const std::scoped_lock lock(runtime().listing);
    const auto found = std::ranges::find(runtime().queues, &instance, &Queue::name);
    if (found == runtime().queues.end()) return;
    driver::wait_for_stream({"ending", "an instance"}, instance.stream);
    runtime().queues.erase(found);
  }
  for (GpuBuffer* buffer : {&instance.scratch, &instance.counter, &instance.tagged, &instance.mailbox}) buffer->clear();
  if (instance.owns_stream) driver::destroy_stream(instance.stream);
}

void fence_all() {
  Runtime& state = runtime();
  if (!state.running) return;
  const Call call{"fence", "all instances"};
  require_device(call);
  const std::uint64_t queued = state.queued;
  driver::wait_for_device(call);
  state.awaited = queued;
}

/// A forked child goes on as a process with no device, in which fences and destructors have nothing to do.
void leave_device_to_parent() {
  runtime().running = false;
  runtime().properties.unavailable = "the child of a fork() cannot use its parent's GPU";
  device_hooks = {};
}

void start(const InitializationSettings& settings) {
  Runtime& state = runtime();
  state.properties = driver::open(settings);
  if (!state.properties.unavailable.empty()) return;
  state.default_instance.stream = driver::create_stream({"initialize", "the default instance"});
  state.queues = {{&state.default_instance, state.default_instance.stream}};
  const std::size_t limit = settings.has_cache_mib() ? static_cast<std::size_t>(settings.get_cache_mib()) << 20
                                                     : state.properties.memory_bytes / 32;
  for (GpuPool& pool : state.pools) pool.limit(state.properties.reuses_memory ? limit : 0);
  device_hooks.wait = []() noexcept {
    if (runtime().awaited != runtime().queued) or_abort(fence_all);
  };
  device_hooks.wait_for_all = []() noexcept { or_abort(fence_all); };
  state.running = true;
  if (!state.properties.survives_fork) in_forked_children(leave_device_to_parent);
}

void stop() {
  Runtime& state = runtime();
  if (!state.running.exchange(false)) return;
  while (!state.queues.empty()) retire(*static_cast<GpuInstance*>(const_cast<void*>(state.queues.back().name)));
  for (GpuPool& pool : state.pools) pool.limit(0);
  driver::close();
  device_hooks = {};
}

}  // namespace

const Lifecycle& lifecycle() {
  static constexpr Lifecycle device = {start, stop, fence_all, describe, tools::DeviceType::Cuda};
  return device;
}

const driver::Properties& require_device(const Call& call) {
  require_initialized(call.name, call.label);
  HEDDLE_IF_ON_DEVICE((fail({call.name, " ", call.label, ": this cannot be done inside a kernel on the device"});))
  const driver::Properties& properties = runtime().properties;
  if (!properties.unavailable.empty()) fail({call.name, " ", call.label, ": ", properties.unavailable.c_str()});
  return properties;
}

GpuInstance& require_instance(const Call& call, GpuInstance* instance) {
  require_device(call);
  return resolve(instance);
}

void note_work() { ++runtime().queued; }

MemoryResource resource_for(MemoryKind kind, const char* name) {
  using enum MemoryKind;
  if (kind == device) return {name, try_allocate<device>, [](void* data) { give_back(device, data); }, true};
  if (kind == shared) return {name, try_allocate<shared>, [](void* data) { give_back(shared, data); }, true};
  return {name, try_allocate<pinned>, [](void* data) { give_back(pinned, data); }, true};
}

bool GpuBuffer::reserve(const Call& call, std::size_t wanted, const GpuInstance& user) {
  if (wanted <= bytes) return false;
  wanted = std::max(wanted, std::min<std::size_t>(2 * bytes + 256, 1 << 20));
  clear();
  data = static_cast<char*>(pool_of(kind).take(call, wanted, driver::allocation_alignment, &user));
  if (data == nullptr)
    fail({call.name, " ", call.label, ": the device is out of memory for ", wanted, " bytes of scratch"});
  driver::note_use("scratch", data, wanted, true);
  bytes = wanted;
  return true;
}

void GpuBuffer::clear() {
  give_back(kind, data);
  data = nullptr;
  bytes = 0;
}

GpuInstance* make_instance() {
  const Call call{"making", "an instance"};
  require_device(call);
  return enlist(driver::create_stream(call), true);
}

GpuInstance* adopt_stream(void* stream, bool owns) {
  const Call call{"making", "an instance"};
  require_device(call);
  driver::check_stream(call, stream);
  return enlist(stream, owns);
}

void retain(GpuInstance* instance) noexcept { instance->owners.fetch_add(1, std::memory_order_relaxed); }

void release(GpuInstance* instance) noexcept {
  if (instance->owners.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  or_abort([&] { retire(*instance); });
  delete instance;
}

void* stream_of(GpuInstance* instance) { return require_instance({"asking for", "a stream"}, instance).stream; }
const void* queue_of_instance(GpuInstance* instance) { return &resolve(instance); }
std::uint32_t instance_id(GpuInstance* instance) { return resolve(instance).id; }
std::uint32_t device_word(GpuInstance* instance) {
  return tools::device_word(tools::DeviceType::Cuda, resolve(instance).id);
}

void fence(GpuInstance* instance, Label label) {
  if (!runtime().running) return;  // Nothing can have been queued.
  const Call call{"fence", label};
  const auto wait = [&] { driver::wait_for_stream(call, require_instance(call, instance).stream); };
  if (tools::listening()) return tools::report_fence(label, device_word(instance), wait);
  wait();
}

int concurrency() {
  const driver::Properties& properties = require_device({"asking for", "concurrency"});
  return static_cast<int>(properties.multiprocessors * properties.threads_per_multiprocessor);
}

const char* why_unavailable() { return runtime().properties.unavailable.c_str(); }

void describe(std::ostream& out) { out << "  " << runtime().properties.description << '\n'; }

}  // namespace heddle::detail::gpu

int heddle::device_id() noexcept { return detail::gpu::runtime().properties.device; }
int heddle::num_devices() noexcept { return detail::gpu::runtime().properties.devices; }
