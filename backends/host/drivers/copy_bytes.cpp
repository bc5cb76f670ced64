#include <heddle/backends/host/drivers/copy_bytes.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#if defined(__SSE2__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
#define HEDDLE_DETAIL_STREAMING
#include <emmintrin.h>
#endif

#include <heddle/backends/host/memory/scratch.hpp>

namespace heddle::detail::host {
namespace {

using Dimension = CopyPlan::Dimension;

/// Rows shorter than this many bytes cost less as a loop than as a call.
constexpr std::size_t long_row = 128;
constexpr std::size_t line_bytes = memory_alignment;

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

/// Copies with plain vector moves. For rows that fit in cache, the C library's string instructions are slower on
/// some processors. `step` is a line, or 0 to repeat the first line of the source.
[[gnu::always_inline]] inline void move_lines(char* to, const char* from, std::size_t step, std::size_t bytes) {
  // GCC makes a memcpy of narrower moves than these.
  using Half [[gnu::vector_size(line_bytes / 2), gnu::aligned(1), gnu::may_alias]] = std::uint64_t;
  const std::size_t lines = bytes / line_bytes;
  Half* const out = reinterpret_cast<Half*>(to);
  const Half* const in = reinterpret_cast<const Half*>(from);
  if (step == 0 && lines > 0) {
    const Half low = in[0], high = in[1];
#pragma GCC unroll 8
    for (std::size_t k = 0; k < lines; ++k) out[2 * k] = low, out[2 * k + 1] = high;
  } else {
    for (std::size_t k = 0; k < lines; ++k) {
      const Half low = in[2 * k], high = in[2 * k + 1];
      out[2 * k] = low, out[2 * k + 1] = high;
    }
  }
  if (bytes % line_bytes > 0) std::memcpy(to + lines * line_bytes, from + lines * step, bytes % line_bytes);
}

#if defined(__x86_64__) && !defined(__AVX__) && !defined(HEDDLE_DETAIL_PORTABLE_SYSTEM)
/// A library that was built for any processor would otherwise move half as much at a time as the program does.
[[gnu::target("avx")]] void move_lines_by_avx(char* to, const char* from, std::size_t step, std::size_t bytes) {
  move_lines(to, from, step, bytes);
}
void copy_lines(char* to, const char* from, std::size_t step, std::size_t bytes) {
  if (__builtin_cpu_supports("avx")) return move_lines_by_avx(to, from, step, bytes);
  move_lines(to, from, step, bytes);
}
#else
void copy_lines(char* to, const char* from, std::size_t step, std::size_t bytes) { move_lines(to, from, step, bytes); }
#endif

/// As copy_lines, but it writes whole cache lines without reading them first, where the processor can. A repeated
/// source must hold two lines. end_streaming must follow.
void stream_lines(char* to, const char* from, std::size_t step, std::size_t bytes) {
#ifdef HEDDLE_DETAIL_STREAMING
  const std::size_t head = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % line_bytes);
  copy_lines(to, from, step, head);
  for (to += head, from += head, bytes -= head; bytes >= line_bytes;
       to += line_bytes, from += step, bytes -= line_bytes) {
    for (std::size_t at = 0; at < line_bytes; at += 16) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at)));
    }
  }
#endif
  copy_lines(to, from, step, bytes);
}

void end_streaming() {
#ifdef HEDDLE_DETAIL_STREAMING
  _mm_sfence();
#endif
}

/// Fills a row with an element of any size, by copying what is filled already: twice as much each time, up to a page.
void repeat_element(char* to, const char* element, std::size_t bytes, std::size_t row_bytes) {
  std::memcpy(to, element, bytes);
  for (std::size_t done = bytes, block = bytes; done < row_bytes;) {
    const std::size_t step = std::min(block, row_bytes - done);
    std::memcpy(to + done, to, step);
    done += step;
    if (done <= 4096) block = done;
  }
}

/// Goes through a buffer, so that both arrays are touched in long runs. The buffer's rows are padded, since those
/// of the arrays are often a power of two apart and then share a few cache sets.
template <class Size>
void transpose(char* to, const char* from, Size bytes, Dimension inner, Dimension outer, bool uncached) {
  const std::size_t pitch = round_up(outer.extent * bytes, 2 * line_bytes) + line_bytes;
  const Scratch buffer(inner.extent * (pitch + bytes));
  char* const columns = buffer.data();
  char* const staged_row = columns + inner.extent * pitch;
  for (std::size_t i = 0; i < inner.extent; ++i) {
    std::memcpy(columns + i * pitch, from + i * inner.from * bytes, outer.extent * bytes);
  }
  for (std::size_t row = 0; row < outer.extent; ++row) {
    char* const out = to + row * outer.to * bytes;
    char* const gathered = uncached ? staged_row : out;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < inner.extent; ++i)
      std::memcpy(gathered + i * bytes, columns + i * pitch + row * bytes, bytes);
    if (uncached) stream_lines(out, staged_row, line_bytes, inner.extent * bytes);
  }
  if (uncached) end_streaming();
}

template <class Size>
void copy_sized(char* to, const char* from, Size bytes, Dimension inner, Dimension outer, bool uncached) {
  const std::size_t row_bytes = inner.extent * bytes;
  const bool fills = inner.from == 0 && line_bytes % bytes == 0;
  if (inner.to == 1 && (inner.from == 1 || fills) && row_bytes >= long_row) {
    const bool streamed = uncached && row_bytes >= 16 * line_bytes;
    char pattern[2 * line_bytes];
    for (std::size_t row = 0; row < outer.extent; ++row) {
      const char* const in = from + row * outer.from * bytes;
      if (fills && (row == 0 || outer.from != 0)) {
        for (std::size_t at = 0; at < sizeof(pattern); at += bytes) std::memcpy(pattern + at, in, bytes);
      }
      (streamed ? stream_lines : copy_lines)(to + row * outer.to * bytes, fills ? pattern : in, fills ? 0 : line_bytes,
                                             row_bytes);
    }
    if (streamed) end_streaming();
  } else if (inner.to == 1 && inner.from == 0 && row_bytes >= long_row) {
    for (std::size_t row = 0; row < outer.extent; ++row)
      repeat_element(to + row * outer.to * bytes, from + row * outer.from * bytes, bytes, row_bytes);
  } else if (inner.to == 1 && outer.from == 1 && inner.extent >= 16 && outer.extent * bytes >= long_row) {
    transpose(to, from, bytes, inner, outer, uncached);
  } else if (inner.extent < 8 && outer.extent > inner.extent) {
    copy_strided(to, from, bytes, outer, inner);  // The tile is in cache either way, and long loops run better.
  } else {
    copy_strided(to, from, bytes, inner, outer);
  }
}

}  // namespace

void copy_tile_bytes(char* to, const char* from, std::size_t element_bytes, Dimension inner, Dimension outer,
                     bool uncached) {
  const auto copy_if_size = [&]<std::size_t... Sizes>(std::index_sequence<Sizes...>) {
    return ((element_bytes == Sizes &&
             (copy_sized(to, from, std::integral_constant<std::size_t, Sizes>(), inner, outer, uncached), true)) ||
            ...);
  };
  if (!copy_if_size(std::index_sequence<8, 4, 16, 1, 2>())) copy_sized(to, from, element_bytes, inner, outer, uncached);
}

}  // namespace heddle::detail::host
