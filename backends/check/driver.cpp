// The engine's driver interface, for the emulated device.
#include <heddle/backends/gpu/driver.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <string>

#include <heddle/backends/check/backend.hpp>
#include <heddle/backends/check/device.hpp>
#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/space/device_hooks.hpp>

namespace heddle::detail {
namespace check {
namespace {

constexpr unsigned multiprocessors = 4, threads_per_multiprocessor = 1024;
/// A larger copy from ordinary host memory is made at once, so as not to hold the data twice.
constexpr std::size_t most_staged_bytes = 16 << 20;

/// The plain emulator's limit is far below a GPU's, so that ordinary tests pass it. The detector is quickest if no
/// thread of a parallel_for has a second iteration.
unsigned grid_blocks() { return device->watch != nullptr ? 0x7FFF'FFFF : 65535; }

struct Event {
  std::shared_ptr<Stream> stream;
  std::uint64_t end;
};

/// Room for some bytes, aligned for any type.
std::shared_ptr<char> make_room(std::size_t bytes) {
  static constexpr std::align_val_t alignment{gpu::driver::allocation_alignment};
  return {static_cast<char*>(::operator new(bytes, alignment)),
          [](char* memory) { ::operator delete(memory, alignment); }};
}

std::shared_ptr<char> snapshot(gpu::Bytes bytes) {
  auto copy = make_room(bytes.size);
  std::memcpy(copy.get(), bytes.data, bytes.size);
  return copy;
}

/// Describes work that is about to be queued.
DeviceOperation announce(const Call& call, const Stream& stream) {
  const std::string label(call.label.data(), call.label.size());
  DeviceOperation work = {call.name, label, stream.number, 0, device->reporter.exempts(label)};
  if (device->watch == nullptr) return work;
  device->watch->host.note_queued();
  work.queued_at = device->watch->history.now();
  work.trace = trace_here();
  return work;
}

void note_wait(unsigned instance) {
  ++device->fences;
  if (device->watch != nullptr) device->watch->host.await(instance, device->queues.oldest());
}

/// Queues a copy, or with no source a fill with zeros. `staged` holds the source if that is the host's.
void enqueue_copy(const Call& call, Stream& stream, void* to, const void* from, std::size_t bytes,
                  std::shared_ptr<char> staged = nullptr) {
  DeviceOperation copy = announce(call, stream);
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

/// Runs a launch whose body is followed, at `offset`, by its functor.
void run_launch(DeviceOperation launch, std::size_t offset, std::size_t functor_bytes) {
  const char* const functor = static_cast<const char*>(launch.body.get()) + offset;
  const Extent arguments = {address_of(launch.body.get()), offset + functor_bytes};
  const auto before = snapshot({functor, functor_bytes});
  ++device->launches;
  device->blocks += launch.grid.blocks;
  DeviceOperation& placed = device->watch != nullptr ? device->watch->begin(launch) : launch;
  if (device->machine.run(placed, functor, arguments) || std::memcmp(before.get(), functor, functor_bytes) != 0) {
    fail_fatally({launch.name, " ", Label(launch.label),
                  ": the kernel changed a mutable member of its functor, which is read-only on a GPU"});
  }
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
  device = new check::EmulatedDevice(static_cast<std::uint64_t>(seed), settings);
  on_kernel_failure = check::refuse_in_kernel;
  device_hooks.retire = [](void* record, const void* data) noexcept {
    const Hold hold;
    if (device->watch != nullptr) device->watch->host.forget_view(data);
    device->queues.delete_later(record);
  };
  return {.description = "Check: an emulated GPU, with the seed " + std::to_string(seed) +
                         (device->watch != nullptr ? ", watching every access" : ", watching no access"),
          .unavailable = "",
          .device = 0,
          .devices = 1,
          .multiprocessors = check::multiprocessors,
          .threads_per_multiprocessor = check::threads_per_multiprocessor,
          .block_threads = check::most_block_threads,
          .grid_blocks = check::grid_blocks(),
          .shared_bytes = check::most_shared_bytes,
          .memory_bytes = device->bytes_left,
          .reuses_memory = device->watch == nullptr};
}

void close() {}

void* allocate(const Call& /*call*/, MemoryKind kind, std::size_t bytes) {
  const Hold hold;
  if (bytes > device->bytes_left) return nullptr;
  void* const data = device->watch != nullptr
                         ? device->watch->heap.allocate(kind, bytes)
                         : std::aligned_alloc(allocation_alignment, round_up(bytes, allocation_alignment));
  if (data == nullptr) return nullptr;
  device->allocations.emplace(static_cast<const char*>(data), bytes);
  device->bytes_left -= bytes;
  if (device->watch == nullptr) check::poison({check::address_of(data), bytes});
  return data;
}

void note_use(Label label, void* data, std::size_t bytes, bool by_engine) {
  if (device->watch == nullptr) return;
  const Hold hold;
  device->watch->heap.open({check::address_of(data), bytes}, by_engine).label.assign(label.data(), label.size());
}

void free(MemoryKind /*kind*/, void* data) noexcept {
  const Hold hold;
  device->bytes_left += device->allocations.extract(static_cast<const char*>(data)).mapped();
  if (device->watch != nullptr) return device->watch->heap.free(data);
  std::free(data);
}

Stream create_stream(const Call& /*call*/) {
  const Hold hold;
  return device->queues.create();
}

void check_stream(const Call& /*call*/, Stream /*stream*/) {}

void destroy_stream(Stream stream) noexcept {
  const Hold hold;
  device->queues.destroy(static_cast<check::Stream*>(stream));
}

void wait_for_stream(const Call& /*call*/, Stream stream) {
  const Hold hold;
  auto& queue = *static_cast<check::Stream*>(stream);
  device->queues.run_until(queue, queue.end());
  check::note_wait(queue.number);
}

void wait_for_device(const Call& /*call*/) {
  const Hold hold;
  device->queues.run_all();
  check::note_wait(0);
}

Event record(const Call& /*call*/, Stream stream) {
  const Hold hold;
  auto* const queue = static_cast<check::Stream*>(stream);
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

void copy(const Call& call, Stream stream, void* to, const void* from, std::size_t bytes) {
  const Hold hold;
  auto& queue = *static_cast<check::Stream*>(stream);
  if (device->knows(from)) return check::enqueue_copy(call, queue, to, from, bytes);

  device->queues.run_until(queue, queue.filling_host_until);  // One of those may fill the source.
  const bool is_staged = bytes <= check::most_staged_bytes;
  check::enqueue_copy(call, queue, to, from, bytes, is_staged ? check::snapshot({from, bytes}) : nullptr);
  if (!is_staged) device->queues.run_until(queue, queue.end());
}

void zero(const Call& call, Stream stream, void* data, std::size_t bytes) {
  const Hold hold;
  check::enqueue_copy(call, *static_cast<check::Stream*>(stream), data, nullptr, bytes);
}

KernelLimits load(const Call& /*call*/, const GpuKernel& /*kernel*/) {
  return {check::most_block_threads, check::most_shared_bytes};
}

unsigned resident_blocks(const Call& /*call*/, const GpuKernel& /*kernel*/, unsigned threads,
                         std::size_t shared_bytes) {
  return static_cast<unsigned>(std::min(check::threads_per_multiprocessor / round_up(threads, warp_size),
                                        check::most_shared_bytes / std::max<std::size_t>(shared_bytes, 1)));
}

void launch(const Call& call, Stream stream, const GpuKernel& kernel, const Grid& grid,
            const KernelArguments& arguments) {
  const unsigned threads = grid.threads * grid.lanes;
  if (threads < 1 || threads > (kernel.bound != 0 ? kernel.bound : check::most_block_threads) || grid.blocks < 1 ||
      grid.blocks > check::grid_blocks() || grid.shared_bytes > check::most_shared_bytes) {
    fail({call.name, " ", call.label, ": the device cannot launch ", grid.blocks, " blocks of ", threads,
          " threads with ", grid.shared_bytes, " bytes of shared memory"});
  }
  const Hold hold;
  const std::size_t offset = round_up(arguments.body.size, allocation_alignment), bytes = arguments.functor.size;
  const auto copies = check::make_room(offset + bytes);
  std::memcpy(copies.get(), arguments.body.data, arguments.body.size);
  std::memcpy(copies.get() + offset, arguments.functor.data, bytes);

  auto& queue = *static_cast<check::Stream*>(stream);
  check::DeviceOperation work = check::announce(call, queue);
  work.entry = static_cast<const check::KernelEntry*>(kernel.function);
  work.body = copies;
  work.grid = grid;
  device->queues.add(queue, {[=] { check::run_launch(work, offset, bytes); }, offset + bytes, work.queued_at});
}

}  // namespace gpu::driver
}  // namespace heddle::detail
