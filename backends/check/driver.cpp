// The engine's driver interface, for the emulated device.
#include <heddle/backends/gpu/driver.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <string>

#include <heddle/backends/check/backend.hpp>
#include <heddle/backends/check/machine.hpp>
#include <heddle/backends/check/queues.hpp>
#include <heddle/backends/gpu/runtime.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/space/device.hpp>
#include <heddle/space/pages.hpp>

namespace heddle::detail {
namespace check {
namespace {

constexpr unsigned multiprocessors = 4, threads_per_multiprocessor = 1024;
/// Far below a GPU's, so that ordinary tests pass it.
constexpr unsigned grid_blocks = 65535;
/// A larger copy from ordinary host memory is made at once, so as not to hold the data twice.
constexpr std::size_t most_staged_bytes = 16 << 20;

struct Device {
  explicit Device(std::uint64_t seed) : dice(seed) {}

  /// Whether the address is in memory that a GPU could read at any later time.
  bool knows(const void* address) const {
    const auto* const byte = static_cast<const char*>(address);
    auto after = allocations.upper_bound(byte);
    if (after == allocations.begin()) return false;
    --after;
    return std::less<>()(byte, after->first + after->second);
  }

  std::mutex mutex;  ///< Guards it all, so one host thread at a time runs the device's work.
  Dice dice;
  Machine machine{dice};
  Queues queues{dice};
  std::map<const char*, std::size_t> allocations;
  std::size_t bytes_left = physical_memory_bytes();
  Counts counts = {};
};

// Never destroyed: a static object may free its memory.
constinit Device* device = nullptr;

struct Event {
  std::shared_ptr<Stream> stream;
  std::uint64_t end;
};

/// A copy of some bytes, aligned for any type.
std::shared_ptr<void> snapshot(gpu::Bytes bytes) {
  static constexpr std::align_val_t alignment{gpu::driver::allocation_alignment};
  void* const copy = std::memcpy(::operator new(bytes.size, alignment), bytes.data, bytes.size);
  return {copy, [](void* memory) { ::operator delete(memory, alignment); }};
}

void enqueue(void* stream, Stream::Work work) {
  const std::scoped_lock lock(device->mutex);
  device->queues.add(*static_cast<Stream*>(stream), std::move(work));
}

}  // namespace

Counts counts() {
  gpu::require_device({"asking for", "the counts"});
  const std::scoped_lock lock(device->mutex);
  device->counts.atomics = device->machine.atomics();
  return device->counts;
}

}  // namespace check

const Lifecycle& lifecycle_of(const Check* /*tag*/) { return gpu::lifecycle(); }

namespace gpu::driver {

using check::device;

Properties open(const InitializationSettings& settings) {
  const int seed = settings.has_check_seed() ? settings.get_check_seed() : 1;
  device = new check::Device(static_cast<std::uint64_t>(seed));
  device_hooks.retire = [](void* record) noexcept {
    const std::scoped_lock lock(device->mutex);
    device->queues.delete_later(record);
  };
  return {.description = "Check: an emulated GPU, with the seed " + std::to_string(seed),
          .unavailable = "",
          .device = 0,
          .devices = 1,
          .multiprocessors = check::multiprocessors,
          .threads_per_multiprocessor = check::threads_per_multiprocessor,
          .block_threads = check::most_block_threads,
          .grid_blocks = check::grid_blocks,
          .shared_bytes = check::most_shared_bytes,
          .memory_bytes = device->bytes_left};
}

void close() {}

void* allocate(const Call& /*call*/, MemoryKind /*kind*/, std::size_t bytes) {
  const std::scoped_lock lock(device->mutex);
  void* const data = bytes > device->bytes_left
                         ? nullptr
                         : std::aligned_alloc(allocation_alignment, round_up(bytes, allocation_alignment));
  if (data == nullptr) return nullptr;
  device->allocations.emplace(static_cast<const char*>(data), bytes);
  device->bytes_left -= bytes;
  return std::memset(data, check::unwritten_byte, bytes);
}

void free(MemoryKind /*kind*/, void* data) noexcept {
  const std::scoped_lock lock(device->mutex);
  device->bytes_left += device->allocations.extract(static_cast<const char*>(data)).mapped();
  std::free(data);
}

Stream create_stream(const Call& /*call*/) {
  const std::scoped_lock lock(device->mutex);
  return device->queues.create();
}

void check_stream(const Call& /*call*/, Stream /*stream*/) {}

void destroy_stream(Stream stream) noexcept {
  const std::scoped_lock lock(device->mutex);
  device->queues.destroy(static_cast<check::Stream*>(stream));
}

void wait_for_stream(const Call& /*call*/, Stream stream) {
  const std::scoped_lock lock(device->mutex);
  auto& queue = *static_cast<check::Stream*>(stream);
  ++device->counts.fences;
  device->queues.run_until(queue, queue.end());
}

void wait_for_device(const Call& /*call*/) {
  const std::scoped_lock lock(device->mutex);
  ++device->counts.fences;
  device->queues.run_all();
}

Event record(const Call& /*call*/, Stream stream) {
  const std::scoped_lock lock(device->mutex);
  auto* const queue = static_cast<check::Stream*>(stream);
  if (queue->waiting.empty()) return nullptr;
  return new check::Event{device->queues.share(queue), queue->end()};
}

bool is_complete(const Call& /*call*/, Event event) {
  const std::scoped_lock lock(device->mutex);
  const auto& mark = *static_cast<const check::Event*>(event);
  return mark.stream->done >= mark.end;
}

void wait_for_event(const Call& /*call*/, Event event) {
  const std::scoped_lock lock(device->mutex);
  const auto& mark = *static_cast<const check::Event*>(event);
  device->queues.run_until(*mark.stream, mark.end);
}

void release(Event event) noexcept { delete static_cast<check::Event*>(event); }

void copy(const Call& /*call*/, Stream stream, void* to, const void* from, std::size_t bytes) {
  const std::scoped_lock lock(device->mutex);
  auto& queue = *static_cast<check::Stream*>(stream);
  if (device->knows(from)) {
    device->queues.add(queue, {[=] { std::memcpy(to, from, bytes); }, 0});
  } else if (bytes <= check::most_staged_bytes) {
    device->queues.add(queue,
                       {[=, staged = check::snapshot({from, bytes})] { std::memcpy(to, staged.get(), bytes); }, bytes});
  } else {
    device->queues.run_until(queue, queue.end());
    std::memcpy(to, from, bytes);
  }
}

void zero(const Call& /*call*/, Stream stream, void* data, std::size_t bytes) {
  check::enqueue(stream, {[=] { std::memset(data, 0, bytes); }, 0});
}

KernelLimits load(const Call& /*call*/, const Kernel& /*kernel*/) {
  return {check::most_block_threads, check::most_shared_bytes};
}

unsigned resident_blocks(const Call& /*call*/, const Kernel& /*kernel*/, unsigned threads, std::size_t shared_bytes) {
  return static_cast<unsigned>(std::min(check::threads_per_multiprocessor / round_up(threads, warp_size),
                                        check::most_shared_bytes / std::max<std::size_t>(shared_bytes, 1)));
}

void launch(const Call& call, Stream stream, const Kernel& kernel, const Grid& grid, const Arguments& arguments) {
  const unsigned threads = grid.threads * grid.lanes;
  if (threads < 1 || threads > (kernel.bound != 0 ? kernel.bound : check::most_block_threads) || grid.blocks < 1 ||
      grid.blocks > check::grid_blocks || grid.shared_bytes > check::most_shared_bytes) {
    fail({call.name, " ", call.label, ": the device cannot launch ", grid.blocks, " blocks of ", threads,
          " threads with ", grid.shared_bytes, " bytes of shared memory"});
  }
  auto run = [name = call.name, label = std::string(call.label.data(), call.label.size()), kernel, grid,
              body = check::snapshot(arguments.body), functor = check::snapshot(arguments.functor),
              bytes = arguments.functor.size] {
    const auto before = check::snapshot({functor.get(), bytes});
    ++device->counts.launches;
    device->counts.blocks += grid.blocks;
    device->machine.run({name, label}, *static_cast<const check::Entry*>(kernel.function), grid, body.get(),
                        functor.get());
    if (std::memcmp(before.get(), functor.get(), bytes) != 0) {
      fail_fatally({name, " ", Label(label),
                    ": the kernel changed a mutable member of its functor, which is read-only on a GPU"});
    }
  };
  check::enqueue(stream, {std::move(run), arguments.body.size + arguments.functor.size});
}

}  // namespace gpu::driver
}  // namespace heddle::detail
