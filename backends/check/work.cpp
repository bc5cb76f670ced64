#include <heddle/backends/check/work.hpp>

#include <cstring>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include <heddle/base/error.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::check {
namespace {

/// A larger copy from ordinary host memory is made at once, so as not to hold the data twice.
constexpr std::size_t most_staged_bytes = 16 << 20;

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

/// `move` carries out the copy or fill, and holds `held` bytes until then.
void enqueue_transfer(const Call& call, Stream& stream, Extent to, Extent from, std::size_t held,
                      std::function<void()> move) {
  DeviceOperation copy = describe(call, -1);
  announce(copy, stream);
  if (!device->knows(reinterpret_cast<const void*>(to.start))) stream.filling_host_until = stream.end() + 1;
  if (device->watch != nullptr) device->watch->host.expect(copy, to, from);
  const std::uint64_t queued_at = copy.queued_at;
  auto run = [=, copy = std::move(copy), move = std::move(move)] {
    if (device->watch == nullptr) return move();
    device->watch->host.copy(device->watch->begin(copy), to, from, move);
  };
  device->queues.add(stream, {std::move(run), held, queued_at});
}

void note_wait(const Frontier* reached) {
  ++device->fences;
  if (device->watch != nullptr) device->watch->host.await(reached, device->queues.oldest());
}

}  // namespace

// The plain emulator's limit is far below a GPU's, so that ordinary tests pass it. The detector is quickest if no
// thread of a parallel_for has a second iteration.
unsigned grid_blocks() { return device->watch != nullptr ? 0x7FFF'FFFF : 65535; }

Stream& queue_of(const Call& call, gpu::driver::GpuStream stream) {
  Stream* const found = device->queues.find(stream.handle, stream.device);
  if (found == nullptr) fail({call.name, " ", label_of(call), ": its stream was destroyed, or never made"});
  return *found;
}

DeviceOperation describe(const Call& call, int on_device) {
  const Label shown = label_of(call);
  const std::string label(shown.data(), shown.size());
  const bool runs_users_functor = std::string_view(call.name).find("parallel_") != std::string_view::npos;
  const void* const kernel_type = runs_users_functor ? call.kernel_type : nullptr;
  DeviceOperation work = {call.name, label, kernel_type, device->reporter.filter_for(label, kernel_type)};
  work.device = on_device;
  if (device->watch != nullptr) work.trace = trace_here();
  return work;
}

void announce(DeviceOperation& operation, Stream& stream) {
  device->queues.follow_by_kind(stream);
  operation.instance = stream.number;
  operation.position = stream.end();
  operation.follows = stream.follows;
  if (device->watch == nullptr) return;
  device->watch->host.note_queued();
  operation.queued_at = device->watch->history.now();
}

void enqueue(Stream& stream, std::function<void()> run) {
  DeviceOperation operation = {"", ""};
  announce(operation, stream);
  device->queues.add(stream, {std::move(run), 0, operation.queued_at});
}

void enqueue_copy(const Call& call, Stream& stream, void* to, const void* from, std::size_t bytes) {
  const bool is_on_host = !device->knows(from), is_staged = is_on_host && bytes <= most_staged_bytes;
  if (is_on_host) device->queues.run_until(stream, stream.filling_host_until);  // An earlier copy may fill the source.
  const auto staged = is_staged ? snapshot({from, bytes}) : nullptr;
  enqueue_transfer(call, stream, {address_of(to), bytes}, {address_of(from), bytes}, is_staged ? bytes : 0,
                   [=] { std::memmove(to, staged != nullptr ? staged.get() : from, bytes); });
  if (is_on_host && !is_staged) device->queues.run_until(stream, stream.end());
}

void enqueue_fill(const Call& call, Stream& stream, void* data, int byte, std::size_t bytes) {
  enqueue_transfer(call, stream, {address_of(data), bytes}, {}, 0, [=] { std::memset(data, byte, bytes); });
}

void wait_for(const Frontier& frontier) {
  device->queues.run_to(frontier);
  note_wait(&frontier);
}

void wait_for(Stream& stream) { wait_for(device->queues.frontier_of(stream)); }

void wait_for_all() {
  device->queues.run_all();
  device->queues.forget_frontiers();
  note_wait(nullptr);
}

KernelWork::KernelWork(const Call& call, int on_device, const gpu::GpuKernel& kernel, const gpu::Grid& grid,
                       const gpu::KernelArguments& arguments)
    : operation(describe(call, on_device)),
      offset(round_up(arguments.body.size, gpu::driver::allocation_alignment)),
      functor_bytes(arguments.functor.size) {
  const unsigned threads = grid.threads * grid.lanes;
  if (threads < 1 || threads > (kernel.bound != 0 ? kernel.bound : most_block_threads) || grid.blocks < 1 ||
      grid.blocks > grid_blocks() || grid.shared_bytes > most_shared_bytes) {
    fail({call.name, " ", label_of(call), ": the device cannot launch ", grid.blocks, " blocks of ", threads,
          " threads with ", grid.shared_bytes, " bytes of shared memory"});
  }
  const auto copies = make_room(offset + functor_bytes);
  std::memcpy(copies.get(), arguments.body.data, arguments.body.size);
  std::memcpy(copies.get() + offset, arguments.functor.data, functor_bytes);
  operation.entry = static_cast<const KernelEntry*>(kernel.function);
  operation.body = copies;
  operation.grid = grid;
  operation.grid.blocks *= std::exchange(operation.grid.layers, 1);
}

void KernelWork::run(DeviceOperation launch) const {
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

}  // namespace heddle::detail::check
