// The error messages for bad extents, strides, indices and slices. They are in a header because device code cannot call
// the compiled library.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/base/error.hpp>

namespace heddle::detail {

HEDDLE_DETAIL_REFUSAL void refuse_extent(Label label, std::size_t dimension, Number extent) {
  if (extent.negative()) fail({"View ", label, ": the extent ", extent, " of dimension ", dimension, " is negative"});
  fail({"View ", label, ": the extent ", extent, " of dimension ", dimension, " overflows; as a signed number it is ",
        extent.as<std::int64_t>()});
}

HEDDLE_DETAIL_REFUSAL void refuse_static_extent(Label label, std::size_t dimension, std::size_t given,
                                                std::size_t fixed) {
  fail({"View ", label, ": dimension ", dimension, " has the static extent ", fixed, ", but was given ", given});
}

HEDDLE_DETAIL_REFUSAL void refuse_surplus_extent(Label label, std::size_t dimension, std::size_t given,
                                                 std::size_t rank) {
  fail({"View ", label, " has rank ", rank, ", but was given the extent ", given, " for dimension ", dimension});
}

HEDDLE_DETAIL_REFUSAL void refuse_stride(Label label, std::size_t dimension, std::size_t stride, std::size_t needed) {
  fail({"View ", label, " cannot be assigned to a View of this layout: the stride ", stride, " of dimension ",
        dimension, " is not ", needed, "; use LayoutStride, or deep_copy"});
}

HEDDLE_DETAIL_REFUSAL void refuse_for_index_type(Label label, std::size_t count, std::size_t most) {
  fail({"View ", label, " has an extent or span of ", count, ", but its index type counts only to ", most});
}

template <class Index>
HEDDLE_DETAIL_REFUSAL void refuse_index(Label label, std::size_t dimension, Index index, std::size_t extent) {
  fail({"View ", label, ": the index ", Number(index), " is outside dimension ", dimension, ", whose extent is ",
        extent});
}

HEDDLE_DETAIL_REFUSAL void refuse_slice(Label label, std::size_t dimension, Number begin, Number end,
                                        std::size_t extent) {
  fail({"subview of ", label, ": the range [", begin, ", ", end, ") is ", end < begin ? "inverted, in" : "outside",
        " dimension ", dimension, ", whose extent is ", extent});
}

}  // namespace heddle::detail
