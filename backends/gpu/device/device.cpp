#include <heddle/backends/gpu/device/device.hpp>

#include <algorithm>
#include <exception>
#include <utility>

#include <heddle/backends/gpu/device/release.hpp>
#include <heddle/base/error.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::gpu {
namespace {

constinit std::atomic<std::uint32_t> last_instance_id{1};

}  // namespace

constinit thread_local bool in_host_node = false;

void or_abort(FunctionRef<> action) noexcept {
  try {
    action();
  } catch (const std::exception& error) {
    heddle::abort(error.what());
  }
}

void GpuDevice::start(driver::Properties properties, std::size_t cache_bytes) {
  properties_ = std::move(properties);
  if (!properties_.unavailable.empty()) return;
  default_instance_.stream = driver::create_stream({"initialize", "the default instance"}, number());
  if (this != &devices().front()) default_instance_.id = ++last_instance_id;
  instances_ = {&default_instance_};
  for (GpuPool& pool : pools_) pool.limit(number(), properties_.reuses_memory ? cache_bytes : 0);
  running_ = true;
}

void GpuDevice::stop() {
  if (!running_.exchange(false)) return;
  while (!instances_.empty()) retire(*instances_.back());
  for (GpuPool& pool : pools_) pool.limit(number(), 0);
}

void GpuDevice::abandon(const char* why) {
  running_ = false;
  properties_.unavailable = why;
}

void GpuDevice::require(const Call& call) const {
  require_initialized(call.name, call.label);
  HEDDLE_IF_ON_DEVICE((fail({call.name, " ", label_of(call), ": this cannot be done inside a kernel on the device"});))
  if (in_host_node) fail({call.name, " ", label_of(call), ": a host node of a device's graph cannot use the device"});
  if (!properties_.unavailable.empty()) fail({call.name, " ", label_of(call), ": ", properties_.unavailable.c_str()});
}

GpuInstance* GpuDevice::add_instance(driver::GpuStream stream, bool is_adopted, bool owns_stream) {
  const std::scoped_lock lock(listing_);
  instances_.reserve(instances_.size() + 1);
  return instances_.emplace_back(new GpuInstance{*this, stream, is_adopted, owns_stream, ++last_instance_id});
}

void GpuDevice::retire(GpuInstance& instance) {
  if (!properties_.unavailable.empty()) return;
  if (const std::scoped_lock lock(listing_); std::ranges::find(instances_, &instance) == instances_.end()) return;
  const Call call{"ending", "an instance"};
  const bool can_wait = !in_host_node && !instance.capture(call).is_on;
  if (can_wait) driver::wait_for_stream(call, instance.stream);
  if (const std::vector<MemoryBlock> blocks = instance.workspace.take_blocks(); !blocks.empty()) {
    const bool can_free = can_wait && !has_capture(call);
    for (const MemoryBlock block : blocks) {
      if (can_free)
        free(block);
      else
        free_later(block);
    }
  }
  {
    const std::scoped_lock lock(listing_);
    std::erase(instances_, &instance);
  }
  if (!instance.owns_stream) return;
  if (can_wait) return driver::destroy_stream(instance.stream);
  destroy_later({instance.stream.handle, [stream = instance.stream](void*) { driver::destroy_stream(stream); }});
}

void* GpuDevice::allocate(const Call& call, MemoryKind kind, std::size_t bytes, std::size_t alignment,
                          const GpuInstance* first_user) {
  GpuPool& pool = pools_[static_cast<std::size_t>(kind)];
  if (void* const data = pool.take(call, bytes, alignment, first_user)) return data;
  if (!reclaim_memory(call)) return nullptr;
  pool.empty(call);
  return pool.take(call, bytes, alignment, first_user);
}

bool GpuDevice::free(MemoryBlock block, const GpuInstance* user) noexcept {
  if (!properties_.unavailable.empty()) return true;
  const Queue queue = {user, user != nullptr ? user->stream : driver::GpuStream()};
  GpuPool& pool = pools_[static_cast<std::size_t>(block.kind)];
  bool was_in_use = false;
  or_abort([&] { was_in_use = pool.give_back(block.data, user != nullptr ? &queue : nullptr); });
  return was_in_use;
}

bool GpuDevice::wait(const Call& call) {
  if (!running_) return true;
  require(call);
  const std::uint64_t queued = queued_;
  if (!has_capture(call) && driver::wait_for_device(call, number())) {
    awaited_ = queued;
    return true;
  }
  const std::scoped_lock lock(listing_);
  for (const GpuInstance* instance : instances_) {
    const bool was_used = instance->last_thread.load(std::memory_order_relaxed) != std::thread::id();
    if (was_used && !instance->capture(call).is_on) driver::wait_for_stream(call, instance->stream);
  }
  return false;
}

}  // namespace heddle::detail::gpu
