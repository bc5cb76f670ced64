// The exception for memory that cannot be had. It is outside the core header, which has no <string>.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace heddle::Experimental {

class BadAlloc : public std::runtime_error {
 public:
  BadAlloc(const std::string& memory_space, std::size_t bytes, const std::string& name);

  const std::string& memory_space_name() const noexcept { return space_; }
  std::size_t allocation_size() const noexcept { return bytes_; }
  const std::string& label() const noexcept { return label_; }

 private:
  std::string space_, label_;
  std::size_t bytes_;
};

}  // namespace heddle::Experimental

#include <heddle/base/restore_macros.hpp>
