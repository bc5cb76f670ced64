#include <heddle/backends/gpu/device/workspace.hpp>

#include <algorithm>
#include <utility>

#include <heddle/backends/gpu/device/device.hpp>
#include <heddle/backends/gpu/device/release.hpp>
#include <heddle/base/error.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::gpu {
namespace {

/// Null if there is not enough.
char* allocate_scratch(const Call& call, MemoryKind kind, std::size_t bytes, const GpuInstance& user,
                       bool is_replayed) {
  void* const data =
      user.device.allocate(call, kind, bytes, driver::allocation_alignment, is_replayed ? nullptr : &user);
  if (data != nullptr) driver::note_use("scratch", data, bytes, true);
  return static_cast<char*>(data);
}

[[noreturn]] void refuse_scratch(const Call& call, std::size_t bytes) {
  fail({call.name, " ", label_of(call), ": the device is out of memory for ", bytes, " bytes of scratch"});
}

}  // namespace

void GpuBuffer::clear(const GpuInstance& user) noexcept {
  if (data == nullptr) return;
  const MemoryBlock block = {kind, std::exchange(data, nullptr)};
  bytes = 0;
  or_abort([&] {
    if (user.device.has_capture({"freeing", "scratch"}))
      free_later(block);
    else
      user.device.free(block, &user);
  });
}

bool Workspace::reserve(const Call& call, GpuBuffer& buffer, std::size_t wanted, const GpuInstance& user) {
  if (wanted <= buffer.bytes) return false;
  if (!try_reserve(call, buffer, wanted, user)) refuse_scratch(call, wanted);
  return true;
}

bool Workspace::try_reserve(const Call& call, GpuBuffer& buffer, std::size_t wanted, const GpuInstance& user) {
  if (wanted <= buffer.bytes) return true;
  wanted = std::max(wanted, std::min<std::size_t>(2 * buffer.bytes + 256, 1 << 20));
  if (is_replayed && buffer.data != nullptr) {
    kept.push_back({buffer.kind, buffer.data});
    buffer = {buffer.kind};
  }
  buffer.clear(user);
  buffer.data = allocate_scratch(call, buffer.kind, wanted, user, is_replayed);
  if (buffer.data == nullptr) return false;
  buffer.bytes = wanted;
  return true;
}

char* Workspace::set_aside(const Call& call, std::size_t bytes, const GpuInstance& user) {
  char* const data = allocate_scratch(call, MemoryKind::device, bytes, user, is_replayed);
  if (data == nullptr) refuse_scratch(call, bytes);
  kept.push_back({MemoryKind::device, data});
  return data;
}

void Workspace::write(const Call& call, void* to, const void* from, std::size_t bytes, const GpuInstance& user) const {
  if (is_replayed)
    driver::write_now(call, user.device.number(), to, from, bytes);
  else if (from != nullptr)
    driver::copy(call, user.stream, to, from, bytes);
  else
    driver::zero(call, user.stream, to, bytes);
}

std::vector<MemoryBlock> Workspace::take_blocks() {
  for (GpuBuffer* buffer : {&scratch, &counter, &tagged, &mailbox}) {
    if (buffer->data != nullptr) kept.push_back({buffer->kind, buffer->data});
    *buffer = {buffer->kind};
  }
  return std::exchange(kept, {});
}

}  // namespace heddle::detail::gpu
