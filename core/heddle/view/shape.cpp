#include <heddle/view/shape.hpp>

#include <algorithm>
#include <cstdint>

#include <heddle/base/error.hpp>
#include <heddle/memory/resource.hpp>

namespace heddle::detail {
namespace {

/// Arithmetic that sticks at the largest value instead of wrapping.
std::size_t times(std::size_t a, std::size_t b) { return __builtin_mul_overflow(a, b, &a) ? unset : a; }
std::size_t plus(std::size_t a, std::size_t b) { return __builtin_add_overflow(a, b, &a) ? unset : a; }

std::size_t product(const std::size_t* first, const std::size_t* last) {
  std::size_t all = 1;
  for (; first < last; ++first) all = times(all, *first);
  return all;
}

/// Fills in the extents that were not given, which may be the static ones or all.
void check_extents(Label label, const ViewKind& kind, std::size_t* extents) {
  const bool any_given = std::any_of(extents, extents + kind.rank, [](std::size_t given) { return given != unset; });
  for (std::size_t r = 0; r < max_rank; ++r) {
    const std::size_t given = extents[r], fixed = kind.static_extent[r];
    if (given == unset) {
      if (any_given && fixed == dynamic_extent)
        fail({"View ", label, " has rank ", kind.rank, ", but the extent of dimension ", r, " is missing, or is -1"});
      if (r < kind.rank) extents[r] = fixed == dynamic_extent ? 1 : fixed;
    } else if (given > PTRDIFF_MAX) {
      refuse_extent(label, r, given);
    } else if (given > kind.most_offset) {
      refuse_for_index_type(label, given, kind.most_offset);
    } else if (r >= kind.rank) {
      if (given > 1) refuse_surplus_extent(label, r, given, kind.rank);
    } else if (fixed != dynamic_extent && given != fixed) {
      refuse_static_extent(label, r, given, fixed);
    }
  }
}

void check_bytes(Label label, const ViewKind& kind, const std::size_t* extents, std::size_t span) {
  const std::size_t size = product(extents, extents + kind.rank);
  if (size != 0 && times(std::max(size, span), kind.element_bytes) > PTRDIFF_MAX) {
    fail({"View ", label, ": the size of ", Shape{extents, kind.rank}, " elements of ", kind.element_bytes,
          " bytes overflows"});
  }
  if (size != 0 && std::max(size, span) > kind.most_offset)
    refuse_for_index_type(label, std::max(size, span), kind.most_offset);
}

/// A dense layout is `rows` runs of `row` elements, and only the distance between those runs can be padded.
template <class Layout>
Layout checked_dense(Label label, const ViewKind& kind, Layout layout, bool pad) {
  std::size_t* const extents = layout.dimension;
  check_extents(label, kind, extents);
  constexpr bool left = std::is_same_v<Layout, LayoutLeft>;
  const std::size_t split = kind.rank == 0 ? 0 : left ? 1 : kind.rank - 1;
  std::size_t row = product(extents, extents + split), rows = product(extents + split, extents + kind.rank);
  if constexpr (!left) std::swap(row, rows);

  if (layout.stride < row || kind.rank < 2) layout.stride = unset;
  const std::size_t line = memory_alignment / kind.element_bytes;
  if (pad && layout.stride == unset && kind.rank >= 2 && memory_alignment % kind.element_bytes == 0 &&
      row >= 4 * line) {
    layout.stride = plus(row, line - 1) / line * line;
  }
  check_bytes(label, kind, extents, times(rows, layout.stride == unset ? row : layout.stride));
  return layout;
}

}  // namespace

void check_scalars(Label label, std::size_t count, std::size_t width, std::size_t scalar_bytes) {
  if (times(times(count, width), scalar_bytes) > PTRDIFF_MAX)
    fail({"View ", label, ": the size of ", count, " elements of ", width, " x ", scalar_bytes, " bytes overflows"});
}

LayoutLeft checked_layout(Label label, const ViewKind& kind, LayoutLeft layout, bool pad) {
  return checked_dense(label, kind, layout, pad);
}

LayoutRight checked_layout(Label label, const ViewKind& kind, LayoutRight layout, bool pad) {
  return checked_dense(label, kind, layout, pad);
}

LayoutStride checked_layout(Label label, const ViewKind& kind, LayoutStride layout, bool /*pad*/) {
  check_extents(label, kind, layout.dimension);
  std::size_t span = 1;
  for (std::size_t r = 0; r < kind.rank; ++r) span = plus(span, times(layout.dimension[r] - 1, layout.stride[r]));
  check_bytes(label, kind, layout.dimension, span);
  return layout;
}

}  // namespace heddle::detail
