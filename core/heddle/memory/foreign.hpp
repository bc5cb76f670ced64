// Memory from a program's own allocator, which must be given back with the label and the size that it was asked for.
#pragma once

#include <cstddef>

#include <heddle/memory/resource.hpp>

namespace heddle::detail {

/// Stands for the object that made one allocation.
struct ForeignAllocator {
  virtual ~ForeignAllocator() = default;
  virtual void deallocate(const char* label, void* data, std::size_t bytes) = 0;
};

/// Takes over `data`, which `allocator` made, and deletes the allocator when it is freed. It is an error, and gives
/// the memory back, if `data` lacks the alignment.
Memory adopt_foreign(ForeignAllocator* allocator, const char* space, const char* label, void* data, std::size_t bytes,
                     std::size_t alignment);
void free_foreign(void* data);

}  // namespace heddle::detail
