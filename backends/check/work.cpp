#include <heddle/backends/check/work.hpp>

#include <cstring>
#include <new>
#include <string>
#include <utility>

#include <heddle/base/error.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::check {
namespace {

/// Room for some bytes, aligned for any type.
std::shared_ptr<char> make_room(std::size_t bytes) {
  static constexpr std::align_val_t alignment{gpu::driver::allocation_alignment};
  return {static_cast<char*>(::operator new(bytes, alignment)),
          [](char* memory) { ::operator delete(memory, alignment); }};
}

}  // namespace

// The plain emulator's limit is far below a GPU's, so that ordinary tests pass it. The detector is quickest if no
// thread of a parallel_for has a second iteration.
unsigned grid_blocks() { return device->watch != nullptr ? 0x7FFF'FFFF : 65535; }

std::shared_ptr<char> snapshot(gpu::Bytes bytes) {
  auto copy = make_room(bytes.size);
  std::memcpy(copy.get(), bytes.data, bytes.size);
  return copy;
}

DeviceOperation describe(const Call& call, int on_device) {
  const Label shown = label_of(call);
  const std::string label(shown.data(), shown.size());
  DeviceOperation work = {call.name, label, 0, 0, device->reporter.exempts(label)};
  work.device = on_device;
  if (device->watch != nullptr) work.trace = trace_here();
  return work;
}

void announce(DeviceOperation& operation, const Stream& stream) {
  operation.instance = stream.number;
  if (device->watch == nullptr) return;
  device->watch->host.note_queued();
  operation.queued_at = device->watch->history.now();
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
