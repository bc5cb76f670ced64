// What memory spaces have in common.
#pragma once

#include <cstddef>

#include <heddle/space/concepts.hpp>
#include <heddle/space/memory.hpp>

namespace heddle::detail {

/// Self supplies `name()` and `resource()`.
template <class Self, class Execution, class Size>
struct MemorySpace {
  using memory_space = Self;
  using execution_space = Execution;
  using device_type = Device<execution_space, memory_space>;
  using size_type = Size;

  void* allocate(std::size_t bytes) const { return allocate("", bytes); }
  void* allocate(const char* label, std::size_t bytes, std::size_t /*logical_bytes*/ = 0) const {
    return Self::resource().allocate(label, bytes).data;
  }
  /// The memory is ready for every instance, and so for the one given.
  template <ExecutionSpace Space, class... Rest>
  void* allocate(const Space& /*space*/, Rest... rest) const {
    return allocate(rest...);
  }
  void deallocate(void* data, std::size_t /*bytes*/) const { Self::resource().free(data); }
  void deallocate(const char* /*label*/, void* data, std::size_t bytes, std::size_t /*logical_bytes*/ = 0) const {
    deallocate(data, bytes);
  }
};

}  // namespace heddle::detail
