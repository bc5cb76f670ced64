// How the library asks a memory space for bytes.
#pragma once

#include <cstddef>

#include <heddle/base/label.hpp>

namespace heddle::detail {

/// Every allocation is aligned to at least this, the size of a cache line.
inline constexpr std::size_t memory_alignment = 64;

struct Memory {
  void* data;      ///< Null if the space has no more.
  bool untouched;  ///< Zero already, though no page of it has been placed yet.

  /// Call before writing every one of its `bytes`. Untouched memory then gets huge pages, which fault far less often.
  void will_fill(std::size_t bytes) const;
};

/// A memory space gives one of these from its static function `resource()`.
struct MemoryResource {
  const char* name;
  /// Gives null data if there is no room. `queue`, unless null, is the device's queue on which the memory is first
  /// used. The memory may then be a freed block that earlier work in that queue is still using.
  Memory (*try_allocate)(Label label, std::size_t bytes, std::size_t alignment, const void* queue);
  void (*free)(void* data);
  /// Whether kernels on a device can touch this memory. `free` then keeps it from reuse until Heddle's own are done.
  bool on_device = false;
  /// Whether this stands for a program's own memory space, which tells the tools itself.
  bool foreign = false;

  /// Waits for the device before a program's memory is freed. Programs rely on freeing being a fence, as in Kokkos.
  void await_users() const noexcept;

  /// Throws BadAlloc, or aborts inside a kernel.
  [[noreturn, gnu::cold]] void refuse(Label label, std::size_t bytes) const;
  /// Calls `refuse` if try_allocate gives null.
  Memory allocate(Label label, std::size_t bytes, std::size_t alignment = memory_alignment,
                  const void* queue = nullptr) const;
  /// For memory that a program asks for itself, which tools are told of. A size of 0 gives null.
  void* allocate_reported(Label label, std::size_t bytes, const void* queue = nullptr) const;
  void free_reported(Label label, void* data, std::size_t bytes) const;
  /// Fails as `allocate` does unless `bytes` could be had once `freed` bytes were given back.
  void require_room(Label label, std::size_t bytes, std::size_t freed) const;
};

struct RawBlock {
  Label label;  ///< Valid until the block is freed.
  std::size_t bytes;
};

/// Memory for callers that keep nothing but the pointer. A pointer that did not come from here is an error.
void* allocate_raw(const MemoryResource& resource, Label label, std::size_t bytes);
RawBlock find_raw(const void* data);
void free_raw(void* data);

}  // namespace heddle::detail
