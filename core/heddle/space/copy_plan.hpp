// A copy between two strided arrays, reduced to as few and as long runs as it allows.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/forward.hpp>
#include <heddle/base/function_ref.hpp>
#include <heddle/base/label.hpp>
#include <heddle/base/macros.hpp>

namespace heddle::detail {

/// A View without its type.
struct StridedArray {
  Label label;
  const void* data;
  std::size_t element_bytes;
  std::size_t rank;
  std::size_t extent[max_rank];
  std::size_t stride[max_rank];  ///< In elements.
};

/// Dimensions of extent 1 are dropped, neighbours that continue each other are merged, and the rest is sorted so
/// that the first has the destination's smallest stride. Unused entries have extent 1.
struct CopyPlan {
  struct Dimension {
    std::size_t extent = 1, to = 1, from = 1;  ///< The strides, in elements. A fill's `from` is 0.
  };
  Dimension dimension[max_rank];
  std::size_t size = 0;  ///< Elements in all; 0 when there is nothing to do.
};

/// Fails if the extents differ, or if only one array has data.
void check_copy(const StridedArray& to, const StridedArray& from);
/// Whether one array ends before the other starts.
bool are_apart(const StridedArray& a, const StridedArray& b);

/// Fails as check_copy does, and also if an element of one array overlaps an element of the other. A copy of an array
/// onto itself does nothing if the elements have the same type, and otherwise converts each in place.
CopyPlan plan_copy(const StridedArray& to, const StridedArray& from, bool same_type);
/// Copies the corner that both arrays have, between different allocations.
CopyPlan plan_common_corner(const StridedArray& to, const StridedArray& from);
/// Copies one value to every element.
CopyPlan plan_fill(const StridedArray& to);

/// The same elements in the same order, where one side holds them one after the other.
CopyPlan with_packed_destination(CopyPlan plan);
CopyPlan with_packed_source(CopyPlan plan);
/// Whether each element has the same offset on both sides.
bool is_in_step(const CopyPlan& plan);
/// Whether both sides are one run of elements.
inline bool is_one_run(const CopyPlan& plan) {
  return plan.dimension[0].extent == plan.size && plan.dimension[0].to == 1 && plan.dimension[0].from == 1;
}

/// From the first element to just past the last; 0 if there is none.
std::size_t span_in_elements(const StridedArray& array);

/// Calls visit(to, from) with the two offsets of the start of each row, which is a run along the first dimension.
void for_each_row(const CopyPlan& plan, FunctionRef<std::size_t, std::size_t> visit);
/// The same for each element.
void for_each_offset(const CopyPlan& plan, FunctionRef<std::size_t, std::size_t> visit);

template <std::size_t Bytes, std::size_t Alignment>
struct alignas(Alignment) [[gnu::may_alias]] RawBytes {
  unsigned char bytes[Bytes];
};
/// A T that is copied as bytes. Types of one size share the code for that.
template <class T>
using RawElement = RawBytes<sizeof(T), alignof(T)>;

/// What a copy does with one element.
template <class To, class From>
HEDDLE_FORCEINLINE_FUNCTION void assign_element(To& to, const From& from) {
  if constexpr (std::is_arithmetic_v<To> || !std::is_assignable_v<To&, const From&>)
    to = static_cast<To>(from);
  else
    to = from;
}

}  // namespace heddle::detail
