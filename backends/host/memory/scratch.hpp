// Working memory for a launch.
#pragma once

#include <cstddef>

#include <heddle/base/rounding.hpp>
#include <heddle/memory/resource.hpp>

namespace heddle::detail::host {

/// Borrows a buffer from those that the calling thread keeps, so that a launch does not allocate. A thread keeps at
/// most 8 buffers and 32 MiB, until it ends. Leases may end in any order, on the thread that took them.
class Scratch {
 public:
  explicit Scratch(std::size_t bytes, std::size_t alignment = memory_alignment);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  char* data() const { return data_; }

  struct Buffer {
    char* start;
    std::size_t bytes;
  };

 private:
  Buffer buffer_ = {};
  char* data_ = nullptr;
};

/// Throws the error for memory that the running launch cannot get.
[[noreturn]] void refuse_memory(std::size_t bytes, const char* purpose);

}  // namespace heddle::detail::host
