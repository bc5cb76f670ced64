// C-style allocation in a memory space.
#pragma once

#include <cstddef>

#include <heddle/core.hpp>

namespace heddle {

template <class Space = DefaultExecutionSpace::memory_space>
void* kokkos_malloc(detail::Label label, std::size_t bytes) {
  return detail::allocate_raw(detail::Allocator<typename Space::memory_space>::resource(), label, bytes);
}
template <class Space = DefaultExecutionSpace::memory_space>
void* kokkos_malloc(std::size_t bytes) {
  return heddle::kokkos_malloc<Space>("no-label", bytes);
}

/// Waits for a device's kernels, as freeing a View does.
template <class Space = DefaultExecutionSpace::memory_space>
void kokkos_free(void* data) {
  detail::free_raw(data);
}

/// Keeps the label. If it fails, the old memory is left as it was.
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
