// An allocation's record by its address, for frameworks that keep one with no View.
#pragma once

#include <cstddef>

#include <heddle/memory/allocation.hpp>

namespace heddle::detail {

struct RecordAccess {
  /// Null if there is no record.
  static void* address(const Allocation& allocation);

  static void* data(const void* record);
  static std::size_t bytes(const void* record);
  static Label label(const void* record);
  static int use_count(const void* record);

  static void retain(void* record);
  /// Whether that freed the allocation.
  static bool release(void* record);
};

}  // namespace heddle::detail
