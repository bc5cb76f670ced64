// The engine's driver interface, for the emulated device.
#include <heddle/backends/gpu/driver.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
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

constexpr unsigned multiprocessors = 4, threads_per_multiprocessor = 1024;
/// A larger copy from ordinary host memory is made at once, so as not to hold the data twice.
constexpr std::size_t most_staged_bytes = 16 << 20;

/// For the work that prepares memory, which is on no instance.
constexpr unsigned set_up_instance = ~0U;

struct Event {
  std::shared_ptr<Stream> stream;
  std::uint64_t end;
};

void note_wait(unsigned instance) {
  ++device->fences;
  if (device->watch != nullptr) device->watch->host.await(instance, device->queues.oldest());
}

/// Queues a copy, or with no source a fill with zeros. `staged` holds the source if that is the host's.
void enqueue_copy(const Call& call, Stream& stream, void* to, const void* from, std::size_t bytes,
                  std::shared_ptr<char> staged = nullptr) {
  DeviceOperation copy = describe(call, -1);
  announce(copy, stream);
  const Extent source = {address_of(from), from != nullptr ? bytes : 0}, destination = {address_of(to), bytes};
  if (!device->knows(to)) {
    stream.filling_host_until = stream.end() + 1;
  }
  if (device->watch != nullptr) device->watch->host.expect(copy, destination, source);
  const std::uint64_t queued_at = copy.queued_at;
  const std::size_t held = staged != nullptr ? bytes : 0;
  auto run = [=, copy = std::move(copy), staged = std::move(staged)] {
    const auto move = [&] {
      if (from == nullptr)
        std::memset(to, 0, bytes);
      else
        std::memcpy(to, staged != nullptr ? staged.get() : from, bytes);
    };
    if (device->watch == nullptr) return move();
    device->watch->host.copy(device->watch->begin(copy), destination, source, move);
  };
  device->queues.add(stream, {std::move(run), held, queued_at});
}

gpu::driver::Properties properties_of(int device_number) {
  return {.description = "Check: an emulated GPU, with the seed " + std::to_string(device->seed) +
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
  const Hold hold;
  return {device->launches, device->blocks, device->machine.atomics(), device->fences};
}

}  // namespace check

const Lifecycle& lifecycle_of(const Check* /*tag*/) { return gpu::lifecycle(); }

namespace gpu::driver {

using check::device;
using check::Hold;

Properties open(const InitializationSettings& settings) {
  const int seed = settings.has_check_seed() ? settings.get_check_seed() : 1;
  device = new check::EmulatedDevice(seed, settings);
  on_kernel_failure = check::refuse_in_kernel;
  device_hooks.retire = [](void* record, const void* data) noexcept {
    const Hold hold;
    if (device->watch != nullptr) device->watch->host.forget_view(data);
    device->queues.delete_later(record, device->host_node == nullptr);
  };
  // A job script that is written for a larger machine still runs.
  return check::properties_of(settings.has_device_id() ? std::max(settings.get_device_id(), 0) % check::device_count
                                                       : 0);
}

Properties open_device(const Call& /*call*/, int device_number) {
  const Hold hold;
  if (device->watch != nullptr) device->watch->host.names_devices = true;
  return check::properties_of(device_number);
}

void close() {}

void* allocate(const Call& /*call*/, int device_number, MemoryKind kind, std::size_t bytes) {
  const Hold hold;
  if (bytes > device->bytes_left) return nullptr;
  const int home = kind == MemoryKind::device ? device_number : -1;
  void* const data = device->watch != nullptr
                         ? device->watch->heap.allocate(kind, bytes, home)
                         : std::aligned_alloc(allocation_alignment, round_up(bytes, allocation_alignment));
  if (data == nullptr) return nullptr;
  device->allocations.emplace(static_cast<const char*>(data), check::EmulatedMemory{bytes, home});
  device->bytes_left -= bytes;
  if (device->watch == nullptr) check::poison({check::address_of(data), bytes});
  return data;
}

void note_use(Label label, void* data, std::size_t bytes, bool by_engine) {
  if (device->watch == nullptr) return;
  const Hold hold;
  device->watch->heap.open({check::address_of(data), bytes}, by_engine).label.assign(label.data(), label.size());
}

void free(int /*device*/, MemoryKind /*kind*/, void* data) noexcept {
  const Hold hold;
  device->bytes_left += device->allocations.extract(static_cast<const char*>(data)).mapped().bytes;
  if (device->watch != nullptr) return device->watch->heap.free(data);
  std::free(data);
}

int device_of(const Call& /*call*/, const void* data) {
  const Hold hold;
  const check::EmulatedMemory* const memory = device->allocation_at(data);
  return memory != nullptr ? memory->device : -1;
}

void write_now(const Call& call, int /*device*/, void* to, const void* from, std::size_t bytes) {
  const Hold hold;
  check::Stream own = {.number = check::set_up_instance};
  check::enqueue_copy(call, own, to, from, bytes);
  device->queues.run_until(own, own.end());
  if (device->watch != nullptr) device->watch->host.await(own.number, device->queues.oldest());
}

GpuStream create_stream(const Call& /*call*/, int device_number) {
  const Hold hold;
  return {device->queues.create(), device_number};
}

GpuStream identify_stream(const Call& call, void* /*handle*/) {
  fail({call.name, " ", label_of(call), ": a program has no streams of its own on Check"});
}

void destroy_stream(GpuStream stream) noexcept {
  const Hold hold;
  device->queues.destroy(&check::queue_of(stream));
}

void wait_for_stream(const Call& /*call*/, GpuStream stream) {
  const Hold hold;
  auto& queue = check::queue_of(stream);
  device->queues.run_until(queue, queue.end());
  check::note_wait(queue.number);
}

// The engine waits for no device without the others.
bool wait_for_device(const Call& /*call*/, int /*device*/) {
  const Hold hold;
  device->queues.run_all();
  check::note_wait(0);
  return true;
}

Event record(const Call& /*call*/, GpuStream stream) {
  const Hold hold;
  auto* const queue = &check::queue_of(stream);
  if (queue->waiting.empty()) return nullptr;
  return new check::Event{device->queues.share(queue), queue->end()};
}

bool is_complete(const Call& /*call*/, Event event) {
  const Hold hold;
  const auto& mark = *static_cast<const check::Event*>(event);
  return mark.stream->done >= mark.end;
}

void wait_for_event(const Call& /*call*/, Event event) {
  const Hold hold;
  const auto& mark = *static_cast<const check::Event*>(event);
  device->queues.run_until(*mark.stream, mark.end);
}

void release(Event event) noexcept { delete static_cast<check::Event*>(event); }

void copy(const Call& call, GpuStream stream, void* to, const void* from, std::size_t bytes) {
  const Hold hold;
  auto& queue = check::queue_of(stream);
  if (device->knows(from)) return check::enqueue_copy(call, queue, to, from, bytes);

  device->queues.run_until(queue, queue.filling_host_until);  // One of those may fill the source.
  const bool is_staged = bytes <= check::most_staged_bytes;
  check::enqueue_copy(call, queue, to, from, bytes, is_staged ? check::snapshot({from, bytes}) : nullptr);
  if (!is_staged) device->queues.run_until(queue, queue.end());
}

void zero(const Call& call, GpuStream stream, void* data, std::size_t bytes) {
  const Hold hold;
  check::enqueue_copy(call, check::queue_of(stream), data, nullptr, bytes);
}

KernelLimits load(const Call& /*call*/, int /*device*/, const GpuKernel& /*kernel*/) {
  return {check::most_block_threads, check::most_shared_bytes};
}

unsigned resident_blocks(const Call& /*call*/, int /*device*/, const GpuKernel& /*kernel*/, unsigned threads,
                         std::size_t shared_bytes) {
  return static_cast<unsigned>(std::min(check::threads_per_multiprocessor / round_up(threads, warp_size),
                                        check::most_shared_bytes / std::max<std::size_t>(shared_bytes, 1)));
}

void launch(const Call& call, GpuStream stream, const GpuKernel& kernel, const Grid& grid,
            const KernelArguments& arguments) {
  const Hold hold;
  check::KernelWork work(call, stream.device, kernel, grid, arguments);
  check::Stream& queue = check::queue_of(stream);
  check::announce(work.operation, queue);
  device->queues.add(
      queue, {[work] { work.run(work.operation); }, work.offset + work.functor_bytes, work.operation.queued_at});
}

}  // namespace gpu::driver
}  // namespace heddle::detail
