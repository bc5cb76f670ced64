#include <heddle/backends/gpu/device/device.hpp>

#include <algorithm>
#include <exception>
#include <utility>

#include <heddle/base/error.hpp>

namespace heddle::detail::gpu {

void or_abort(FunctionRef<> action) noexcept {
  try {
    action();
  } catch (const std::exception& error) {
    heddle::abort(error.what());
  }
}

bool GpuBuffer::reserve(const Call& call, std::size_t wanted, const GpuInstance& user) {
  if (wanted <= bytes) return false;
  wanted = std::max(wanted, std::min<std::size_t>(2 * bytes + 256, 1 << 20));
  clear(user.device);
  data = static_cast<char*>(user.device.allocate(call, kind, wanted, driver::allocation_alignment, &user));
  if (data == nullptr)
    fail({call.name, " ", call.label, ": the device is out of memory for ", wanted, " bytes of scratch"});
  driver::note_use("scratch", data, wanted, true);
  bytes = wanted;
  return true;
}

void GpuBuffer::clear(GpuDevice& device) noexcept {
  if (data != nullptr) device.free(kind, data);
  data = nullptr;
  bytes = 0;
}

void Workspace::clear(GpuDevice& device) noexcept {
  for (GpuBuffer* buffer : {&scratch, &counter, &tagged, &mailbox}) buffer->clear(device);
}

void GpuDevice::start(driver::Properties properties, std::size_t cache_bytes) {
  properties_ = std::move(properties);
  if (!properties_.unavailable.empty()) return;
  default_instance_.stream = driver::create_stream({"initialize", "the default instance"});
  queues_ = {{&default_instance_, default_instance_.stream}};
  for (GpuPool& pool : pools_) pool.limit(properties_.reuses_memory ? cache_bytes : 0);
  running_ = true;
}

void GpuDevice::stop() {
  if (!running_.exchange(false)) return;
  while (!queues_.empty()) retire(*static_cast<GpuInstance*>(const_cast<void*>(queues_.back().name)));
  for (GpuPool& pool : pools_) pool.limit(0);
}

void GpuDevice::abandon(const char* why) {
  running_ = false;
  properties_.unavailable = why;
}

void GpuDevice::require(const Call& call) const {
  require_initialized(call.name, call.label);
  HEDDLE_IF_ON_DEVICE((fail({call.name, " ", call.label, ": this cannot be done inside a kernel on the device"});))
  if (!properties_.unavailable.empty()) fail({call.name, " ", call.label, ": ", properties_.unavailable.c_str()});
}

GpuInstance* GpuDevice::add_instance(driver::Stream stream, bool owns_stream) {
  const std::scoped_lock lock(listing_);
  queues_.reserve(queues_.size() + 1);
  auto* const instance = new GpuInstance{*this, stream, owns_stream, ++last_id_};
  queues_.push_back({instance, stream});
  return instance;
}

void GpuDevice::retire(GpuInstance& instance) {
  if (!properties_.unavailable.empty()) return;
  {
    const std::scoped_lock lock(listing_);
    const auto found = std::ranges::find(queues_, &instance, &Queue::name);
    if (found == queues_.end()) return;
    driver::wait_for_stream({"ending", "an instance"}, instance.stream);
    queues_.erase(found);
  }
  instance.workspace.clear(*this);
  if (instance.owns_stream) driver::destroy_stream(instance.stream);
}

void* GpuDevice::allocate(const Call& call, MemoryKind kind, std::size_t bytes, std::size_t alignment,
                          const GpuInstance* first_user) {
  return pools_[static_cast<std::size_t>(kind)].take(call, bytes, alignment, first_user);
}

bool GpuDevice::free(MemoryKind kind, void* data) noexcept {
  if (!properties_.unavailable.empty()) return true;
  const std::scoped_lock lock(listing_);
  bool was_in_use = false;
  or_abort([&] { was_in_use = pools_[static_cast<std::size_t>(kind)].give_back(data, queues_); });
  return was_in_use;
}

void GpuDevice::fence() {
  if (!running_) return;
  const Call call{"fence", "all instances"};
  require(call);
  const std::uint64_t queued = queued_;
  driver::wait_for_device(call);
  awaited_ = queued;
}

}  // namespace heddle::detail::gpu
