// C-style allocation in a memory space.
#pragma once

#include <cstddef>

#include <heddle/core.hpp>

namespace heddle {

/// Allocates uninitialised bytes in `Space`. Gives null for 0 bytes, and throws `Experimental::BadAlloc` if memory runs
/// out.
template <class Space = DefaultExecutionSpace::memory_space>
void* kokkos_malloc(detail::Label label, std::size_t bytes) {
  return detail::allocate_raw(detail::Allocator<typename Space::memory_space>::resource(), label, bytes);
}
template <class Space = DefaultExecutionSpace::memory_space>
void* kokkos_malloc(std::size_t bytes) {
  return heddle::kokkos_malloc<Space>("no-label", bytes);
}

/// Frees what `kokkos_malloc` gave, after waiting for a device's kernels. Null is ignored, and any other pointer
/// throws.
template <class Space = DefaultExecutionSpace::memory_space>
void kokkos_free(void* data) {
  detail::free_raw(data);
}

/// Moves an allocation to a new one of `bytes` bytes, with its label and the contents that fit. If it throws, the old
/// memory is left as it was.
template <class Space = DefaultExecutionSpace::memory_space>
void* kokkos_realloc(void* data, std::size_t bytes) {
  using Bytes = View<unsigned char*, typename Space::memory_space, MemoryUnmanaged>;
  if (data == nullptr) return heddle::kokkos_malloc<Space>(bytes);
  const detail::RawBlock old = detail::find_raw(data);
  const std::size_t kept = min(bytes, old.bytes);
  void* const moved = heddle::kokkos_malloc<Space>(old.label, bytes);
  heddle::deep_copy(Bytes(static_cast<unsigned char*>(moved), kept), Bytes(static_cast<unsigned char*>(data), kept));
  heddle::kokkos_free<Space>(data);
  return moved;
}

}  // namespace heddle
