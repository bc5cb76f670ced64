#include <heddle/backends/host/memory/scratch.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

#include <heddle/backends/host/thread_exit.hpp>
#include <heddle/base/call.hpp>
#include <heddle/base/error.hpp>
#include <heddle/base/worker.hpp>
#include <heddle/memory/host_space.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::host {
namespace {

/// Faulting a wide result's pages in again would take several times as long as its reduction.
constexpr std::size_t most_kept_bytes = std::size_t{32} << 20;

struct Kept {
  std::array<Scratch::Buffer, 8> buffers;
  std::size_t count, bytes;
  bool closed;

  Scratch::Buffer take() {
    const Scratch::Buffer buffer = buffers[--count];
    bytes -= buffer.bytes;
    return buffer;
  }
};
constinit thread_local Kept kept = {};

void close_kept() {
  while (kept.count > 0) HostSpace::resource().free(kept.take().start);
  kept.closed = true;
}

[[gnu::cold]] Scratch::Buffer replace(Scratch::Buffer small, std::size_t bytes) {
  at_thread_exit<close_kept>();
  HostSpace::resource().free(small.start);
  bytes = round_up(bytes, 4096);
  void* const start = HostSpace::resource().try_allocate({}, bytes, memory_alignment, nullptr).data;
  if (start == nullptr) refuse_memory(bytes, "scratch memory");
  return {static_cast<char*>(start), bytes};
}

}  // namespace

void refuse_memory(std::size_t bytes, const char* purpose) {
  const Call call = this_worker.call != nullptr ? *this_worker.call : Call{"a launch", {}};
  fail_by_throwing({call.name, " ", label_of(call), ": cannot allocate ", bytes, " bytes of ", purpose});
}

Scratch::Scratch(std::size_t bytes, std::size_t alignment) {
  if (bytes == 0) return;
  if (alignment > memory_alignment) bytes += alignment;
  if (kept.count > 0) buffer_ = kept.take();
  if (buffer_.bytes < bytes) buffer_ = replace(buffer_, bytes);
  data_ = buffer_.start + (-reinterpret_cast<std::uintptr_t>(buffer_.start) & (alignment - 1));
}

Scratch::~Scratch() {
  if (buffer_.start == nullptr) return;
  if (kept.closed || kept.count == kept.buffers.size() || kept.bytes + buffer_.bytes > most_kept_bytes) {
    HostSpace::resource().free(buffer_.start);
    return;
  }
  kept.buffers[kept.count++] = buffer_;
  kept.bytes += buffer_.bytes;
}

}  // namespace heddle::detail::host
