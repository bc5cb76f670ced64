// The exception for a failed allocation. It is outside the core header, which does not include `<string>`.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace heddle::Experimental {

/// Thrown when a memory space cannot allocate. Inside a kernel the program aborts instead.
class BadAlloc : public std::runtime_error {
 public:
  BadAlloc(const std::string& memory_space, std::size_t bytes, const std::string& name);

  const std::string& memory_space_name() const noexcept { return space_; }
  /// The bytes that were asked for.
  std::size_t allocation_size() const noexcept { return bytes_; }
  const std::string& label() const noexcept { return label_; }

 private:
  std::string space_, label_;
  std::size_t bytes_;
};

}  // namespace heddle::Experimental

#include <heddle/base/restore_macros.hpp>
