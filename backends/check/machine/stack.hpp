// The stack of one of the emulated device's fibers.
#pragma once

#include <cstddef>

#include <heddle/base/error.hpp>
#include <heddle/memory/pages.hpp>

namespace heddle::detail::check {

/// Only the pages that are used take memory. An overflow is a fault.
class Stack {
 public:
  /// As much as a thread of a GPU can have.
  static constexpr std::size_t bytes = 512 << 10;

  Stack() : mapping_(map_sparse_pages(guard_bytes + bytes)) {
    if (mapping_ == nullptr) fail_fatally({"the host has no room for the stack of another thread of Check"});
    if (!guard_pages(mapping_, guard_bytes)) forbid_pages(mapping_, guard_bytes);
  }
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack() { unmap_pages(mapping_, guard_bytes + bytes); }

  char* start() const { return mapping_ + guard_bytes; }

 private:
  static constexpr std::size_t guard_bytes = 64 << 10;
  char* mapping_;
};

}  // namespace heddle::detail::check
