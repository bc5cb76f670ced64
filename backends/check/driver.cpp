// The engine's driver interface, for the emulated device.
#include <heddle/backends/gpu/driver.hpp>

#include <algorithm>
#include <cstdlib>
#include <string>

#include <heddle/backends/check/backend.hpp>
#include <heddle/backends/check/work.hpp>
#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/space/device_hooks.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail {
namespace check {
namespace {

/// For the work that prepares memory, which is on no instance.
constexpr unsigned set_up_instance = ~0U;

gpu::driver::Properties properties_of(int device_number) {
  return {.description = "Check: an emulated GPU, with the seed " + std::to_string(device->seed) +
                         (warp_width == 64 ? " and warps of 64 in lock step" : "") +
                         (device->watch != nullptr ? ", watching every access" : ", watching no access"),
          .unavailable = "",
          .device = device_number,
          .devices = device_count,
          .multiprocessors = multiprocessors,
          .threads_per_multiprocessor = threads_per_multiprocessor,
          .block_threads = most_block_threads,
          .grid_blocks = grid_blocks(),
          .grid_layers = ~0U / grid_blocks(),
          .shared_bytes = most_shared_bytes,
          .memory_bytes = physical_memory_bytes(),
          .team_scratch_bytes = std::size_t{256} << 20,  // All of it is poisoned at each launch.
          .reuses_memory = device->watch == nullptr};
}

void refuse_in_kernel(Message message) {
  if (!on_device()) return;
  const Unwatched unwatched;
  std::string text;
  spell(message, [&](char c) { text += c; });
  running->refuse(text);
}

}  // namespace

Counts counts() {
  gpu::require_device({"asking for", "the counts"});
  const DeviceLock lock;
  return {device->launches, device->blocks, device->machine.atomics(), device->fences};
}

}  // namespace check

const Lifecycle& lifecycle_of(const Check* /*tag*/) { return gpu::lifecycle(); }

namespace gpu::driver {

using check::device;
using check::DeviceLock;

Properties open(const InitializationSettings& settings) {
  check::start_device(settings);
  check::chosen_device = -1;
  on_kernel_failure = check::refuse_in_kernel;
  device_hooks.retire = [](void* record, const void* data) noexcept {
    const DeviceLock lock;
    if (device->watch != nullptr) device->watch->host.forget_view(data);
    device->queues.delete_later(record, device->host_node == nullptr);
  };
  // A job script that is written for a larger machine still runs.
  return check::properties_of(settings.has_device_id() ? std::max(settings.get_device_id(), 0) % check::device_count
                                                       : 0);
}

Properties open_device(const Call& /*call*/, int device_number) {
  const DeviceLock lock;
  if (device->watch != nullptr) device->watch->host.names_devices = true;
  return check::properties_of(device_number);
}

void close() {}

void* allocate(const Call& /*call*/, int device_number, MemoryKind kind, std::size_t bytes) {
  const DeviceLock lock;
  if (bytes > device->bytes_left) return nullptr;
  const int home = kind == MemoryKind::device ? device_number : -1;
  void* const data = device->watch != nullptr
                         ? device->watch->heap.allocate(kind, bytes, home)
                         : std::aligned_alloc(allocation_alignment, round_up(bytes, allocation_alignment));
  if (data == nullptr) return nullptr;
  device->allocations.emplace(static_cast<const char*>(data), check::EmulatedMemory{bytes, home, kind});
  device->bytes_left -= bytes;
  if (device->watch == nullptr) check::poison({check::address_of(data), bytes});
  return data;
}

void note_use(Label label, void* data, std::size_t bytes, bool by_engine) {
  if (device->watch == nullptr) return;
  const DeviceLock lock;
  device->watch->heap.open({check::address_of(data), bytes}, by_engine).label.assign(label.data(), label.size());
}

void free(int /*device*/, MemoryKind /*kind*/, void* data) noexcept {
  const DeviceLock lock;
  device->free(data, device->watch != nullptr ? check::trace_here() : check::Trace());
}

int device_of(const Call& /*call*/, const void* data) {
  const DeviceLock lock;
  const check::EmulatedMemory* const memory = device->allocation_at(data);
  return memory != nullptr ? memory->device : -1;
}

void write_now(const Call& call, int /*device*/, void* to, const void* from, std::size_t bytes) {
  const DeviceLock lock;
  check::Stream own = {.number = check::set_up_instance};
  if (from != nullptr)
    check::enqueue_copy(call, own, to, from, bytes);
  else
    check::enqueue_fill(call, own, to, 0, bytes);
  device->queues.run_until(own, own.end());
  const check::Frontier done = device->queues.frontier_of(own);
  if (device->watch != nullptr) device->watch->host.await(&done, device->queues.oldest());
}

GpuStream create_stream(const Call& /*call*/, int device_number) {
  const DeviceLock lock;
  return {device->queues.create(device_number, check::StreamKind::blocking).handle(), device_number};
}

GpuStream identify_stream(const Call& call, void* handle) {
  const DeviceLock lock;
  return {handle, check::queue_of(call, {handle, check::current_device()}).device};
}

void destroy_stream(GpuStream stream) noexcept {
  const DeviceLock lock;
  if (check::Stream* const queue = device->queues.find(stream.handle, stream.device)) device->queues.destroy(*queue);
}

void wait_for_stream(const Call& call, GpuStream stream) {
  const DeviceLock lock;
  check::wait_for(check::queue_of(call, stream));
}

// The engine only ever waits for all devices together, so one wait serves for all.
bool wait_for_device(const Call& /*call*/, int /*device*/) {
  const DeviceLock lock;
  check::wait_for_all();
  return true;
}

Event record(const Call& call, GpuStream stream) {
  const DeviceLock lock;
  check::Stream& queue = check::queue_of(call, stream);
  return queue.waiting.empty() ? nullptr : new check::Frontier(device->queues.frontier_of(queue));
}

bool is_complete(const Call& /*call*/, Event event) {
  const DeviceLock lock;
  return device->queues.has_reached(*static_cast<const check::Frontier*>(event));
}

// The program cannot rely on this wait, so the detector is not told of it.
void wait_for_event(const Call& /*call*/, Event event) {
  const DeviceLock lock;
  device->queues.run_to(*static_cast<const check::Frontier*>(event));
}

void release(Event event) noexcept { delete static_cast<check::Frontier*>(event); }

void copy(const Call& call, GpuStream stream, void* to, const void* from, std::size_t bytes) {
  const DeviceLock lock;
  check::enqueue_copy(call, check::queue_of(call, stream), to, from, bytes);
}

void zero(const Call& call, GpuStream stream, void* data, std::size_t bytes) {
  const DeviceLock lock;
  check::enqueue_fill(call, check::queue_of(call, stream), data, 0, bytes);
}

KernelLimits load(const Call& /*call*/, int /*device*/, const GpuKernel& /*kernel*/) {
  return {check::most_block_threads, check::most_shared_bytes};
}

unsigned resident_blocks(const Call& /*call*/, int /*device*/, const GpuKernel& /*kernel*/, unsigned threads,
                         std::size_t shared_bytes) {
  return static_cast<unsigned>(std::min(check::threads_per_multiprocessor / round_up(threads, warp_size()),
                                        check::most_shared_bytes / std::max<std::size_t>(shared_bytes, 1)));
}

void launch(const Call& call, GpuStream stream, const GpuKernel& kernel, const Grid& grid,
            const KernelArguments& arguments) {
  const DeviceLock lock;
  check::KernelWork work(call, stream.device, kernel, grid, arguments);
  check::Stream& queue = check::queue_of(call, stream);
  check::announce(work.operation, queue);
  device->queues.add(
      queue, {[work] { work.run(work.operation); }, work.offset + work.functor_bytes, work.operation.queued_at});
}

}  // namespace gpu::driver
}  // namespace heddle::detail
