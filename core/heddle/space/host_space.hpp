// The host's main memory.
#pragma once

#include <cstddef>

#include <heddle/base/forward.hpp>
#include <heddle/base/label.hpp>
#include <heddle/space/concepts.hpp>
#include <heddle/space/memory.hpp>

namespace heddle {

class HostSpace {
 public:
  using memory_space = HostSpace;
  using execution_space = DefaultHostExecutionSpace;
  using device_type = Device<execution_space, memory_space>;
  using size_type = std::size_t;

  static constexpr const char* name() { return "Host"; }
  static const detail::MemoryResource& resource();

  void* allocate(std::size_t bytes) const { return allocate("", bytes); }
  void* allocate(const char* label, std::size_t bytes, std::size_t /*logical_bytes*/ = 0) const {
    return resource().allocate(label, bytes).data;
  }
  void deallocate(void* data, std::size_t /*bytes*/) const { resource().free(data); }
  void deallocate(const char* /*label*/, void* data, std::size_t bytes, std::size_t /*logical_bytes*/ = 0) const {
    deallocate(data, bytes);
  }
};

// With no device back end, the memory that every execution space can reach is the host's.
using SharedSpace = HostSpace;
using SharedHostPinnedSpace = HostSpace;
inline constexpr bool has_shared_space = true;
inline constexpr bool has_shared_host_pinned_space = true;

}  // namespace heddle
