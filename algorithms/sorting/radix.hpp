// The host's stable radix sort. It sees bytes, not types, so it is compiled once, in the library.
#pragma once

#include <cstddef>

#include <heddle/base/function_ref.hpp>

namespace heddle::detail::sorting {

enum class KeyKind { unsigned_integer, signed_integer, floating_point };

/// Keys and their values. Steps are in bytes.
struct RawRows {
  char* keys;
  std::size_t key_step;
  char* values = nullptr;
  std::size_t value_step = 0;

  RawRows operator+(std::size_t i) const {
    return {keys + i * key_step, key_step, values + i * value_step, value_step};
  }
};

struct RowFormat {
  KeyKind kind;
  std::size_t key_bytes, value_bytes;

  constexpr bool radix_sorts() const {
    if (value_bytes == 0) return key_bytes <= 8;
    return (key_bytes == 4 || key_bytes == 8) && (value_bytes == 4 || value_bytes == 8);
  }
};

using Task = FunctionRef<std::size_t>;

/// The threads of an instance.
struct Workers {
  std::size_t count = 1;
  const void* space = nullptr;
  void (*share)(const void* space, std::size_t tasks, Task task) = nullptr;
};

void radix_sort(const Workers& workers, RowFormat format, RawRows rows, std::size_t count);

}  // namespace heddle::detail::sorting
