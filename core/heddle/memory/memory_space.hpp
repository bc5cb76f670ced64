// What memory spaces have in common.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/memory/resource.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle::detail {

namespace exposed {
/// Self supplies `name()` and `resource()`.
template <class Self, class Execution, class Size>
struct MemorySpace {
  using memory_space = Self;
  using impl_built_in = Self;  ///< A program's own space may derive from one of ours.
  using execution_space = Execution;
  using device_type = Device<execution_space, memory_space>;
  using size_type = Size;
  using index_type = std::make_signed_t<Size>;

  void* allocate(std::size_t bytes) const { return allocate("[unlabeled]", bytes); }
  void* allocate(const char* label, std::size_t bytes, std::size_t /*logical_bytes*/ = 0) const {
    return Self::resource().allocate_reported(label, bytes);
  }
  /// The memory is ready for every instance, and so for the one given.
  template <ExecutionSpace Space, class... Rest>
  void* allocate(const Space& /*space*/, Rest... rest) const {
    return allocate(rest...);
  }
  void deallocate(void* data, std::size_t bytes) const { deallocate("[unlabeled]", data, bytes); }
  void deallocate(const char* label, void* data, std::size_t bytes, std::size_t /*logical_bytes*/ = 0) const {
    Self::resource().free_reported(label, data, bytes);
  }
};
}  // namespace exposed
using exposed::MemorySpace;

}  // namespace heddle::detail
