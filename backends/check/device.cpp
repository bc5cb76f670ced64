#include <heddle/backends/check/device.hpp>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include <heddle/runtime/runtime.hpp>
#include <heddle/space/watch.hpp>

namespace heddle::detail {
namespace check {

constinit EmulatedDevice* device = nullptr;
constinit thread_local int chosen_device = -1;

namespace {

constinit std::mutex starting_device;

bool asks_to_detect(const InitializationSettings& settings) {
  return !settings.has_check_detect() || settings.get_check_detect();
}

}  // namespace

void start_device(const InitializationSettings& settings) {
  const std::scoped_lock starting(starting_device);
  if (device != nullptr) {
    const DeviceLock lock;
    return device->configure(settings);
  }
  device = new EmulatedDevice(settings);
}

void start_device_early(InitializationSettings (*read_settings)()) {
  const std::scoped_lock starting(starting_device);
  if (device == nullptr) device = new EmulatedDevice(read_settings());
}

int current_device() { return chosen_device >= 0 ? chosen_device : std::max(device_id(), 0); }

DeviceOperation& Watch::begin(DeviceOperation operation) {
  if (history.is_short_of_stamps()) {
    heap.forget_accesses();
    history.restart();
  }
  return history.begin(std::move(operation));
}

EmulatedDevice::EmulatedDevice(const InitializationSettings& settings) : detects(asks_to_detect(settings)) {
  configure(settings);
  if (!detects) return;
  if (!has_instrumented_code) {
    say(std::string("Check is NOT LOOKING for races or bad accesses, because ") +
        (watched ? "the program was compiled without the flags of Heddle::heddle or Kokkos::kokkos, or with -flto"
                 : "Heddle was built with Heddle_CHECK_INSTRUMENT=OFF") +
        ". --heddle-check-detect=no says that this is meant.");
    return;
  }
  watch = std::make_unique<Watch>(reporter);
  detector = &watch->kernels;
}

void EmulatedDevice::configure(const InitializationSettings& settings) {
  if (asks_to_detect(settings) != detects) {
    fail(
        {"the program called CUDA's runtime before initialize, when only HEDDLE_CHECK_DETECT could be read. Use that "
         "in place of the flag"});
  }
  queues.run_all();
  reporter.configure(settings);
  seed = settings.has_check_seed() ? settings.get_check_seed() : 1;
  random = RandomSource(static_cast<std::uint64_t>(seed));
  warp_width = settings.has_check_warp() ? settings.get_check_warp() : 32;
}

void EmulatedDevice::free(void* data, Trace freed_at) {
  bytes_left += allocations.extract(static_cast<const char*>(data)).mapped().bytes;
  if (watch != nullptr) return watch->heap.free(data, std::move(freed_at));
  std::free(data);
}

bool EmulatedDevice::knows(const void* address) const {
  if (watch != nullptr) return arena.memory.holds(address_of(address));
  return allocation_at(address) != nullptr;
}

const EmulatedMemory* EmulatedDevice::allocation_at(const void* address) const {
  const auto* const byte = static_cast<const char*>(address);
  auto after = allocations.upper_bound(byte);
  if (after == allocations.begin()) return nullptr;
  --after;
  return std::less<>()(byte, after->first + after->second.bytes) ? &after->second : nullptr;
}

void on_host_access(Extent extent, Use use, std::uintptr_t code) {
  if (hook_state.busy || extent.bytes == 0) return;
  const Unwatched unwatched;
  HostSide& host = device->watch->host;
  if (hook_state.in_host_node) return host.access_by_node(extent, use, *device->host_node, code);
  // A host node may be waiting for this thread, which must then not wait for the device.
  if (host.is_plainly_lawful(extent) || device->host_node != nullptr) return;
  const DeviceLock lock;
  // Only running the queued work shows what it touches. That is no fence.
  if (arena.memory.holds(extent.start)) device->queues.run_all();
  host.access(extent, use, code);
}

PurposeScope::PurposeScope(Purpose purpose, const void* address, std::size_t bytes)
    : is_outermost_(hook_state.in_kernel && !hook_state.busy && detector->purpose() == Purpose::unknown) {
  if (!is_outermost_) return;
  const Unwatched unwatched;
  detector->set_purpose(purpose);
  if (purpose == Purpose::compare) detector->note_guesses({address_of(address), bytes});
}

PurposeScope::~PurposeScope() {
  if (is_outermost_) detector->set_purpose(Purpose::unknown);
}

WideAtomic::WideAtomic(const void* address, std::size_t bytes, bool writes) : was_busy_(hook_state.busy) {
  running->before_atomic(writes);
  if (running->is_in_lock_step()) running->yield();
  hook_state.busy = true;
  if (detector == nullptr || was_busy_) return;
  detector->atomic({address_of(address), bytes}, false, writes, __ATOMIC_RELAXED, HEDDLE_DETAIL_CALLER);
  kernel_state.read_limit = kernel_state.write_limit = 0;
}

WideAtomic::~WideAtomic() {
  hook_state.busy = was_busy_;
  if (detector != nullptr && !was_busy_) kernel_state.read_limit = kernel_state.write_limit = detector->quick_limit();
}

}  // namespace check

void watch_view(Label label, const volatile void* data, std::size_t element_bytes, const std::size_t* strides,
                std::size_t rank) {
  if (check::detector == nullptr || strides[rank] == 0) return;
  const check::DeviceLock lock;
  check::Region& region = check::device->watch->host.view_at({check::address_of(data), strides[rank] * element_bytes});
  region.label.assign(label.data(), label.size());
  region.element_bytes = element_bytes;
  region.strides.assign(strides, strides + rank);
}

bool watch_wrong_side(const volatile void* element) {
  using namespace check;
  if (detector == nullptr) return false;
  const Extent extent = {address_of(element), 1};
  const std::uintptr_t code = HEDDLE_DETAIL_CALLER;
  if (on_device()) {
    if (arena.memory.holds(extent.start) || element == nullptr) return false;
    const Unwatched unwatched;
    detector->access(extent, Use::touch, code);
    return true;
  }
  const DeviceLock lock;
  const Region* const region = arena.memory.holds(extent.start) ? device->watch->heap.holder(extent) : nullptr;
  if (region == nullptr || region->kind != gpu::MemoryKind::device) return false;
  device->watch->host.access(extent, Use::touch, code);
  return true;
}

void watch_scratch_padding(const void* end, std::size_t padding) {
  if (padding != 0 && check::detector != nullptr && check::on_device())
    check::detector->note_scratch_padding(check::address_of(end), padding);
}

void watch_refused_scratch(std::size_t wanted, std::size_t left) {
  if (check::detector != nullptr && check::on_device()) check::detector->note_refused_scratch(wanted, left);
}

}  // namespace heddle::detail
