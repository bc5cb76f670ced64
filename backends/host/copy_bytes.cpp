#include <heddle/backends/host/copy_bytes.hpp>

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

namespace heddle::detail::host {
namespace {

using Dimension = CopyPlan::Dimension;

/// Rows shorter than this many bytes cost less as a loop than as a call.
constexpr std::size_t long_row = 128;

/// Size is std::size_t, or a constant that turns each element's memcpy into one move.
template <class Size>
void copy_strided(char* to, const char* from, Size bytes, Dimension inner, Dimension outer) {
  for (std::size_t row = 0; row < outer.extent; ++row) {
    char* const out = to + row * outer.to * bytes;
    const char* const in = from + row * outer.from * bytes;
    for (std::size_t i = 0; i < inner.extent; ++i)
      std::memcpy(out + i * inner.to * bytes, in + i * inner.from * bytes, bytes);
  }
}

/// Fills from a stretch that it has written already, and that is still in cache.
void fill_row(char* to, const char* value, std::size_t element_bytes, std::size_t bytes) {
  if (std::all_of(value, value + element_bytes, [&](char byte) { return byte == *value; })) {
    std::memset(to, *value, bytes);
    return;
  }
  std::memcpy(to, value, element_bytes);
  for (std::size_t done = element_bytes, stretch = done; done < bytes; done += stretch) {
    if (done <= 4096) stretch = done;
    std::memcpy(to + done, to, std::min(stretch, bytes - done));
  }
}

template <class Size>
void copy_sized(char* to, const char* from, Size bytes, Dimension inner, Dimension outer) {
  const std::size_t row_bytes = inner.extent * bytes;
  if (inner.to == 1 && inner.from <= 1 && row_bytes >= long_row) {
    for (std::size_t row = 0; row < outer.extent; ++row) {
      char* const out = to + row * outer.to * bytes;
      if (inner.from == 1) {
        std::memcpy(out, from + row * outer.from * bytes, row_bytes);
      } else if (row == 0 || outer.from != 0) {
        fill_row(out, from + row * outer.from * bytes, bytes, row_bytes);
      } else {
        std::memcpy(out, to, row_bytes);
      }
    }
  } else if (inner.extent < 8 && outer.extent > inner.extent) {
    copy_strided(to, from, bytes, outer, inner);  // The tile is in cache either way, and long loops run better.
  } else {
    copy_strided(to, from, bytes, inner, outer);
  }
}

}  // namespace

void copy_tile_bytes(char* to, const char* from, std::size_t element_bytes, Dimension inner, Dimension outer) {
  const auto copy_if_size = [&]<std::size_t... Sizes>(std::index_sequence<Sizes...>) {
    return ((element_bytes == Sizes &&
             (copy_sized(to, from, std::integral_constant<std::size_t, Sizes>(), inner, outer), true)) ||
            ...);
  };
  if (!copy_if_size(std::index_sequence<8, 4, 16, 1, 2>())) copy_sized(to, from, element_bytes, inner, outer);
}

}  // namespace heddle::detail::host
