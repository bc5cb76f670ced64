// The program and the libraries that are loaded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace heddle::detail {

struct ImageSegment {
  bool holds(std::uintptr_t address) const { return address - start < bytes; }

  std::uintptr_t start;
  std::size_t bytes;
  bool is_code;
  std::uintptr_t base;  ///< What the loader added to its addresses.
  std::string file;
};

/// The parts that are never written. Outside Linux none is known.
std::vector<ImageSegment> constant_segments();

}  // namespace heddle::detail
